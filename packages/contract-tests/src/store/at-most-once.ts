import type { Outcome } from "@evenkeel/core";
import { expect } from "vitest";
import {
  credit,
  failure,
  type Harness,
  idsOf,
  leaseMs,
  only,
  type Started,
  type StoreTest,
} from "./harness.js";

const once = { atMostOnce: true, backoff: { initialMs: 0, factor: 2, maxMs: 0 } };

const reporting = (outcome: Outcome) => (h: Harness, job: Started) => h.finish([job], outcome, 5);

const reconnectWithout = (h: Harness, { workerId }: Started) =>
  h.store.rounds.run({ leaseMs, resumes: [{ workerId, session: 2, held: [] }] });

type End = (h: Harness, job: Started) => Promise<unknown>;

const afterItsStart: Record<string, End> = {
  "an error": reporting(failure()),
  "a timeout": reporting({ type: "failed", kind: "timeout", name: "Timeout", message: "" }),
  "running out of memory": reporting({ type: "failed", kind: "oom", name: "OutOfMemory", message: "" }),
  "a snooze": reporting({ type: "snoozed", delayMs: 0 }),
  "a hand-back at shutdown": reporting({ type: "returned" }),
  "a lost lease": (h) => h.store.advanceClock(leaseMs + 1).then(() => h.store.rounds.reap()),
  "a reconnect that no longer holds it": (h, job) =>
    h.report([job], { slotMs: 5 }).then(() => reconnectWithout(h, job)),
};

const beforeItsStart: Record<string, End> = {
  "an Assign that never reached its worker": reconnectWithout,
  "an Assign that its worker declined": (h, job) => h.finish([job], { type: "returned" }, 0),
  "a worker with no handler for it": reporting({ type: "unknown_handler" }),
};

export function atMostOnceCases(test: StoreTest): void {
  for (const [what, end] of Object.entries(afterItsStart)) {
    test(`after ${what}, only a manual retry runs the job again`, async (h) => {
      const id = await h.add(once);
      await end(h, only(await h.start()));
      expect(await h.status(id)).toMatchObject({ state: "failed", reason: { code: "at_most_once" } });
      expect(await h.start()).toEqual([]);
      await h.store.changes.retry([id]);
      await end(h, only(await h.start()));
      expect(await h.status(id)).toMatchObject({ state: "failed", attempt: 2 });
    });
  }

  for (const [what, end] of Object.entries(beforeItsStart)) {
    test(`${what} leaves the job its one run`, async (h) => {
      const id = await h.add(once);
      await end(h, only(await h.start()));
      await h.store.advanceClock(60_000);
      await h.finish([only(await h.start())]);
      expect(await h.status(id)).toMatchObject({ state: "succeeded", failures: 0 });
    });
  }

  test("such a job waits for a free slot, and is never prefetched", async (h) => {
    const id = await h.add(once);
    await h.intake();
    if (h.store.rounds.canPrefetch) {
      const { assignments } = await h.store.rounds.run({ leaseMs, credits: [credit(5, { prefetch: true })] });
      expect(assignments).toEqual([]);
    }
    expect(idsOf(await h.start())).toEqual([id]);
  });
}
