import type { JobEvent } from "@evenkeel/core";
import type { HistoryRateLimit, HistorySpan, Indexed, Violation } from "./records.js";

// An event's time is in whole milliseconds.
const roundingMs = 1;

/** No start takes its window past the limit, or comes while a throttle or a pause is in force. */
export function* checkRateLimits({ rateLimits = [], pauses = [], events }: Indexed): Iterable<Violation> {
  for (const rateLimit of rateLimits) {
    const fault = firstFault(rateLimit, events);
    if (fault) yield { kind: "limit_passed", message: `${rateLimit.name} ${fault}.` };
  }
  for (const pause of pauses) {
    const bound = new Set(pause.jobIds);
    const start = events.find(
      ({ jobId, state, at }) => state === "running" && bound.has(jobId) && isWithin(pause, at.getTime()),
    );
    if (start)
      yield { kind: "limit_passed", message: `${pause.name} was in force as ${nameOf(start)} started.` };
  }
}

function firstFault(rateLimit: HistoryRateLimit, events: readonly JobEvent[]): string | undefined {
  const { limit, perMs, uses, overrides = [] } = rateLimit;
  const useOf = new Map(uses.map((use) => [use.jobId, use]));
  const window = new Map<string, { atMs: number; units: number }>();
  let closedUntilMs = -Infinity;
  for (const event of events) {
    const use = useOf.get(event.jobId);
    if (!use) continue;
    const { units, spent = units, throttleMs = 0 } = use;
    const [name, atMs] = [nameOf(event), event.at.getTime()];
    if (event.state === "running") {
      if (atMs + roundingMs < closedUntilMs) return `was throttled as ${name} started`;
      let total = units;
      for (const [earlier, start] of window) {
        if (start.atMs <= atMs - perMs + roundingMs) window.delete(earlier);
        else total += start.units;
      }
      const allowed = overrides.find((span) => isWithin(span, atMs))?.limit ?? limit;
      // A job may be larger than an override, and a sum of fractions may be off in its last digits.
      if (total > Math.max(allowed, units) * (1 + 1e-9))
        return `allows ${allowed} units in ${perMs} ms, and had ${total} once ${name} had started`;
      // A heartbeat may bring the correction at any time, so until the attempt ends the lesser number is all that is sure.
      window.set(name, { atMs, units: Math.min(units, spent) });
    } else if (event.ended && cameFromHandler.includes(event.ended.outcome)) {
      const start = window.get(name);
      if (start) start.units = spent;
      if (event.ended.outcome === "snoozed") closedUntilMs = Math.max(closedUntilMs, atMs + throttleMs);
    }
  }
  return undefined;
}

/** After any other end, the store may never have heard what the handler spent. */
const cameFromHandler = ["succeeded", "snoozed"];

const nameOf = ({ jobId, attempt }: JobEvent) => `attempt ${attempt} of job ${jobId}`;
const isWithin = ({ fromMs, toMs }: HistorySpan, atMs: number) => atMs > fromMs && atMs < toMs;
