import type { KeyRef, KeyStore, NewJob, RateLimit } from "@evenkeel/core";
import { credit, type Harness, leaseMs, reportOf, type Started } from "./harness.js";

export const minuteMs = 60_000;
/** A store may count a start for a little longer than its period. */
export const reopenMs = 62_000;

export function rateOf(limit: number, fields: Partial<RateLimit> = {}): RateLimit {
  return { key: "api", scope: "global", perMs: minuteMs, units: 1, limit, ...fields };
}

export function rated(limit: number, fields: Partial<RateLimit> = {}): Partial<NewJob> {
  return { rateLimits: [rateOf(limit, fields)] };
}

export function seatsOf(limit: number, key = "api") {
  return { key, limit, scope: "global", onConflict: "block" } as const;
}

export const apiRate: KeyRef = { kind: "rate", key: "api", tenant: null };

export function keysOf({ store }: Harness): KeyStore {
  if (!store.keys) throw new Error("The store has no keys.");
  return store.keys;
}

/** Moves the clock until every window is empty, and runs what may start then. */
export async function nextWindow(h: Harness, slots = 1_000): Promise<Started[]> {
  await h.store.advanceClock(reopenMs);
  const started = await h.start(slots);
  await h.finish(started);
  return started;
}

/** Ends these attempts in a round that has free slots, as a dispatcher does, and returns all that then starts. */
export async function replace(h: Harness, ended: readonly Started[], slotMs = 0): Promise<Started[]> {
  const reports = ended.map((attempt) => reportOf(attempt, { outcome: { type: "succeeded" }, slotMs }));
  const { assignments, more } = await h.store.rounds.run({ leaseMs, reports, credits: [credit(20)] });
  const started = assignments.map(({ job, workerId }) => ({ ...job, workerId }));
  return more ? [...started, ...(await h.start(20))] : started;
}

export function countOf(started: readonly Started[], tenant: string): number {
  return started.filter((attempt) => attempt.tenant === tenant).length;
}
