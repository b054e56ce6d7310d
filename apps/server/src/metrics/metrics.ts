import type { RoundResult, Store } from "@evenkeel/core";
import type { Dispatcher } from "@evenkeel/dispatcher";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { boundedLabels } from "./bounded-labels.js";
import { storeGauges } from "./store-gauges.js";

const maxQueueLabels = 100;
const maxTierLabels = 20;
const jobBuckets = [0.005, 0.025, 0.1, 0.5, 1, 5, 30, 120, 600, 3_600];

export interface Metrics {
  onRound(round: { durationMs: number; result: RoundResult }): void;
  /** In Prometheus's text format. */
  render(): Promise<string>;
}

/** No label is ever a tenant or a job's name, of which there may be any number. */
export function createMetrics(store: Store, stats: Dispatcher["stats"]): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const queueLabel = boundedLabels(maxQueueLabels);
  const tierLabel = boundedLabels(maxTierLabels);
  const refresh = storeGauges(registry, store, queueLabel);

  const named = (name: string, help: string, ...labelNames: string[]) => ({
    name: `evenkeel_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const share = ["tier", "queue", "size"];
  const rounds = new Histogram({
    ...named("round_duration_seconds", "The time that this replica's rounds take."),
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
  });
  const waits = new Histogram({
    ...named("job_wait_seconds", "The time from ready to dispatch.", ...share),
    buckets: jobBuckets,
  });
  const durations = new Histogram({
    ...named("attempt_duration_seconds", "The slot time of attempts that ended.", ...share),
    buckets: jobBuckets,
  });
  const ended = new Counter(
    named("attempts_total", "Attempts that ended in this replica's rounds.", ...share, "outcome"),
  );
  const preemptions = new Counter(
    named(
      "preemptions_total",
      "Attempts that gave way to another tenant, in this replica's rounds.",
      ...share,
    ),
  );
  const workers = new Gauge(named("connected_workers", "Worker streams on this replica."));
  const credits = new Gauge(named("idle_slots", "Slots of those workers that wait for a job."));
  const role = new Gauge(named("replica_role", "1 for the part that this replica plays in rounds.", "role"));

  return {
    onRound({ durationMs, result }) {
      rounds.observe(durationMs / 1_000);
      for (const { job, tier, waitedMs } of result.assignments) {
        waits.observe(
          { tier: tierLabel(tier), queue: queueLabel(job.queue), size: job.size },
          waitedMs / 1_000,
        );
      }
      for (const { tier, queue, size, outcome, slotMs } of result.ended) {
        const labels = { tier: tierLabel(tier), queue: queueLabel(queue), size };
        durations.observe(labels, slotMs / 1_000);
        ended.inc({ ...labels, outcome });
        if (outcome === "preempted") preemptions.inc(labels);
      }
    },
    async render() {
      await refresh();
      workers.set(stats().workers);
      credits.set(stats().credits);
      for (const name of ["leader", "follower", "independent"])
        role.set({ role: name }, Number(stats().role === name));
      return registry.metrics();
    },
  };
}
