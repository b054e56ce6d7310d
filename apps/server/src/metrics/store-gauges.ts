import type { Store } from "@evenkeel/core";
import { Gauge, type Registry } from "prom-client";

const readTimeoutMs = 3_000;

/** Gauges of the whole deployment, which every replica reports alike. The function that it gives reads them anew. */
export function storeGauges(registry: Registry, store: Store, queueLabel: (queue: string) => string) {
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name: `evenkeel_${name}`, help, labelNames, registers: [registry] });
  const lane = ["queue", "size"];
  const up = gauge("database_up", "Whether this scrape could read the database.");
  const gauges = {
    jobs: gauge("lane_jobs", "Unfinished jobs.", ...lane, "state"),
    runnable: gauge(
      "lane_runnable_jobs",
      "Ready jobs that could start now, after caps, rates and pauses.",
      ...lane,
    ),
    workers: gauge("lane_workers", "Live workers that can take the lane's jobs.", ...lane),
    slots: gauge("lane_slots", "The slots of those workers.", ...lane),
    paused: gauge("lane_paused", "Whether the lane's queue is paused.", ...lane),
    lagEvents: gauge("sink_lag_events", "Events that the sink has yet to take.", "sink"),
    lagSeconds: gauge("sink_lag_seconds", "The age of the sink's oldest undelivered event.", "sink"),
    failing: gauge("sink_failing", "Whether the sink's last delivery failed.", "sink"),
  };

  async function read() {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(resolve, readTimeoutMs, undefined);
    });
    const reading = Promise.all([store.insight.lanes(), store.sinks.list()]).catch(() => undefined);
    return Promise.race([reading, late]).finally(() => clearTimeout(timer));
  }

  return async function refresh(): Promise<void> {
    const reading = await read();
    // In an outage the series go missing: a stale or zero demand would mislead an autoscaler.
    for (const each of Object.values(gauges)) each.reset();
    up.set(reading ? 1 : 0);
    const [lanes = [], sinks = []] = reading ?? [];
    for (const status of lanes) {
      const labels = { queue: queueLabel(status.queue), size: status.size };
      for (const state of ["scheduled", "ready", "blocked", "running"] as const) {
        gauges.jobs.inc({ ...labels, state }, status[state]);
      }
      gauges.runnable.inc(labels, status.runnable);
      gauges.workers.inc(labels, status.workers);
      gauges.slots.inc(labels, status.slots);
      gauges.paused.inc(labels, Number(status.paused));
    }
    for (const { name: sink, lagEvents, lagMs, lastError } of sinks) {
      gauges.lagEvents.set({ sink }, lagEvents);
      gauges.lagSeconds.set({ sink }, lagMs / 1_000);
      gauges.failing.set({ sink }, Number(lastError !== null));
    }
  };
}
