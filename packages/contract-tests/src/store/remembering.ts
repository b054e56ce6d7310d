import type { Service, Store } from "@evenkeel/core";
import { usageService } from "@evenkeel/core/internal";
import type { StoreUnderTest } from "./harness.js";

export const dayMs = 86_400_000;

export const readerOf = (store: Store): Pick<Service, "usage" | "history"> =>
  usageService(store.usage, "store");

/** Moves the clock on to an instant, which must be in the future. */
export async function goTo(store: StoreUnderTest["store"], instant: string): Promise<void> {
  await store.advanceClock(Date.parse(instant) - ((await store.usage?.nowMs()) ?? 0));
}

/** Lets `ms` pass, and then runs the upkeep of usage until nothing is due. */
export async function recordAfter(store: StoreUnderTest["store"], ms: number): Promise<void> {
  await store.advanceClock(ms);
  while ((await store.usage?.record())?.nextDueMs === 0);
}

/** Removes the finished jobs, and keeps usage for `usageMs`. */
export async function retainUsage(store: Store, usageMs = 400 * dayMs): Promise<void> {
  while (
    (await store.upkeep.retain({ succeeded: 0, cancelled: 0, failed: 0, events: 0, usage: usageMs })).more
  );
}
