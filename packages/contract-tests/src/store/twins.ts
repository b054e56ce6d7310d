import { expect } from "vitest";
import { failure, idsOf, leaseMs, newJob, only, type StoreTest } from "./harness.js";

const queueingLock = { key: "q", onConflict: "keep" } as const;
const replacing = { key: "q", onConflict: "replace" } as const;
const lock = { key: "q", scope: "tenant", mode: "ordered" } as const;
const backoff = { initialMs: 600_000, factor: 1, maxMs: 600_000 };

export function twinCases(test: StoreTest): void {
  test("with a queueing lock alone several may run; with a lock too, one runs and one waits", async (h) => {
    for (let count = 0; count < 2; count++) {
      await h.add({ queueingLock });
      expect(await h.start()).toHaveLength(1);
    }
    const both = { name: "both", queueingLock, lock };
    await h.add(both);
    expect(await h.start()).toHaveLength(1);
    const waiting = await h.add(both);
    expect(await h.start()).toEqual([]);
    expect(await h.add(both)).toBe(waiting);
  });

  for (const end of ["fails", "loses its worker"]) {
    test(`a job that ${end} beside its waiting twin is superseded, and the twin inherits its delay`, async (h) => {
      const a = await h.add({ queueingLock, lock, backoff });
      const running = await h.start();
      const b = await h.add({ queueingLock, lock, backoff });
      await h.intake();
      if (end === "fails") await h.finish(running, failure());
      else {
        await h.store.advanceClock(leaseMs);
        await h.store.rounds.reap();
      }
      expect(await h.status(a)).toMatchObject({
        state: "cancelled",
        reason: { code: "superseded", jobId: b },
      });
      expect(await h.start()).toEqual([]);
      await h.store.advanceClock(600_000);
      expect(idsOf(await h.start())).toEqual([b]);
    });
  }

  test("a submit supersedes a snoozing twin, and does not shorten the snooze", async (h) => {
    const a = await h.add({ queueingLock: replacing });
    await h.finish(await h.start(), { type: "snoozed", delayMs: 600_000 });
    const b = await h.add({ queueingLock: replacing });
    expect(await h.start()).toEqual([]);
    expect(await h.add({ queueingLock: replacing })).toBe(b);
    expect(await h.start()).toEqual([]);
    expect(await h.status(a)).toMatchObject({ state: "cancelled", reason: { code: "superseded", jobId: b } });
    await h.store.advanceClock(600_000);
    expect(idsOf(await h.start())).toEqual([b]);
  });

  test("of two twins that both ran and failed, one waits", async (h) => {
    const running = [];
    for (let count = 0; count < 2; count++) {
      await h.add({ queueingLock, backoff });
      running.push(only(await h.start()));
    }
    await h.finish(running, failure());
    expect(await Promise.all(idsOf(running).map(h.stateOf))).toEqual(["cancelled", "scheduled"]);
  });

  test("a key submitted 100 times with replace while it runs gives one follow-up, with the last input", async (h) => {
    const fields = { queueingLock: replacing, lock };
    await h.add(fields);
    const running = await h.start();
    for (let count = 1; count <= 100; count++) {
      await h.add({ ...fields, input: `${count}` });
      if (count % 30 === 0) await h.intake();
    }
    await h.finish(running);
    expect(only(await h.start()).input).toBe("100");
    expect(await h.store.jobs.count({})).toBe(2);
  });

  test("replacements put a job off, up to maxWait after its first submit", async (h) => {
    const debounced = newJob({ queueingLock: { ...replacing, maxWaitMs: 250_000 }, delayMs: 100_000 });
    const id = await h.add(debounced);
    for (let count = 0; count < 3; count++) {
      await h.store.advanceClock(70_000);
      expect(await h.start()).toEqual([]);
      expect(await h.store.submits.submit([debounced])).toEqual([{ id, outcome: "replaced" }]);
    }
    expect(await h.start()).toEqual([]);
    await h.store.advanceClock(40_000);
    expect(idsOf(await h.start())).toEqual([id]);
  });

  test("cancelling the waiting job frees its queueing key", async (h) => {
    const first = await h.add({ queueingLock });
    await h.store.changes.cancel([first]);
    const second = await h.add({ queueingLock });
    expect([second === first, idsOf(await h.start())]).toEqual([false, [second]]);
  });
}
