import { expect } from "vitest";
import { credit, failure, type Harness, idsOf, leaseMs, type StoreTest } from "./harness.js";

const bad = { name: "bad" };
const pause = (h: Harness) => h.store.jobTypes?.setPaused("bad", true);
const resume = (h: Harness) => h.store.jobTypes?.setPaused("bad", false);
const reasonOf = async (h: Harness, id: string) => (await h.status(id)).reason?.code;

export function jobTypeCases(test: StoreTest): void {
  test("a paused type's jobs wait, whether they were ready, arrive, come due or are retried", async (h) => {
    const backoff = { initialMs: 0, factor: 1, maxMs: 0 };
    const [finishing, failing, ready] = [
      await h.add(bad),
      await h.add({ ...bad, backoff }),
      await h.add(bad),
    ];
    const delayed = await h.add({ ...bad, delayMs: 10_000 });
    const running = await h.start(2);
    expect(await pause(h)).toEqual({ name: "bad", paused: true, running: 2 });
    expect(await reasonOf(h, ready)).toBe("job_type_paused");
    const [arrived, cancelled, other] = [await h.add(bad), await h.add(bad), await h.add()];
    expect(idsOf(await h.start())).toEqual([other]);
    await h.store.changes.cancel([cancelled]);
    await h.finish(running.slice(0, 1));
    await h.finish(running.slice(1), failure());
    await h.store.advanceClock(10_000);
    await h.intake();
    await h.store.changes.retry([cancelled]);

    expect(await h.start()).toEqual([]);
    expect(await h.stateOf(finishing)).toBe("succeeded");
    const held = [ready, arrived, failing, delayed, cancelled];
    for (const id of held)
      expect(await h.status(id)).toMatchObject({ state: "blocked", reason: { code: "job_type_paused" } });
    expect(await h.store.insight.lanes()).toMatchObject([{ ready: 0, runnable: 0, blocked: 5 }]);

    await resume(h);
    expect(await reasonOf(h, ready)).toBe("no_worker");
    expect(idsOf(await h.start())).toEqual(held);
  });

  test("a backlog is set aside and brought back in batches, each job in its place", async (h) => {
    const first = await h.add();
    const backlog = await h.addMany(1_100, bad);
    const last = await h.add();
    await h.intake();
    await pause(h);
    const urgent = await h.add({ ...bad, priority: -1 });
    await h.intake();
    expect(await h.store.queues.list()).toMatchObject([{ ready: 2, blocked: 1_101 }]);

    await resume(h);
    const late = await h.add(bad);
    const { assignments, more } = await h.store.rounds.run({ leaseMs, credits: [credit(2)] });
    expect(assignments.map(({ job }) => job.jobId)).toEqual([urgent, first]);
    expect([more, await h.stateOf(late)]).toEqual([true, "blocked"]);
    expect(idsOf(await h.start(2_000))).toEqual([...backlog, last, late]);
  });

  test("no job of the type starts in the round after its pause, however deep in the backlog it is", async (h) => {
    await h.addMany(1_000, { queue: "other" });
    await h.intake();
    const [, other] = [await h.add(bad), await h.add()];
    await h.intake();
    await pause(h);
    expect(idsOf(await h.start())).toEqual([other]);
  });

  test("other jobs start at once, and in their order, while a deep backlog is still being set aside", async (h) => {
    const tenants = ["a", "b", "c", "d", "e"];
    for (const tenant of tenants) await h.addMany(1_000, { ...bad, tenant });
    const [late, early] = [await h.add({ tenant: "e", priority: 1 }), await h.add({ tenant: "e" })];
    const bystander = await h.add({ tenant: "f" });
    await h.intake();
    await pause(h);
    const round = async (count: number) =>
      (await h.store.rounds.run({ leaseMs, credits: [credit(count)] })).assignments.map(
        ({ job }) => job.jobId,
      );
    expect((await round(2)).sort()).toEqual([early, bystander].sort());
    expect(await round(2)).toEqual([late]);
    const arrived = await h.add({ tenant: "e" });
    expect([...(await round(2)), ...(await round(2))]).toEqual([arrived]);
    await h.intake();
    expect(await h.store.queues.list()).toMatchObject([{ ready: 0, blocked: 5_000 }]);
  });

  const scope = "tenant";
  for (const [kind, key] of Object.entries({
    mutex: { lock: { key: "k", scope, mode: "mutex" } },
    "concurrency key": { concurrency: { key: "k", scope, limit: 1, onConflict: "block" } },
  } as const)) {
    test(`paused jobs hold up nobody at a ${kind}, and wait for it again afterwards`, async (h) => {
      const held = await h.addMany(3, { ...bad, ...key });
      const other = await h.add(key);
      await h.intake();
      await pause(h);
      const running = await h.start();
      expect(idsOf(running)).toEqual([other]);
      for (const id of held) expect(await reasonOf(h, id)).toBe("job_type_paused");
      await resume(h);
      expect(await h.start()).toEqual([]);
      await h.finish(running);
      for (const id of held) {
        const started = await h.start();
        expect(idsOf(started)).toEqual([id]);
        await h.finish(started);
      }
    });
  }

  test("at an ordered lock a paused job keeps its place in its tenant's line, and other tenants pass", async (h) => {
    const lock = { key: "k", scope: "global", mode: "ordered" } as const;
    const [held, behind] = [await h.add({ ...bad, lock }), await h.add({ lock })];
    await h.intake();
    const other = await h.add({ tenant: "other", lock });
    await h.intake();
    await pause(h);
    const running = await h.start();
    expect(idsOf(running)).toEqual([other]);
    await h.finish(running);
    expect(await h.start()).toEqual([]);
    expect((await h.status(behind)).reason).toMatchObject({ code: "lock_held", jobId: held });
    await resume(h);
    const resumed = await h.start();
    await h.finish(resumed);
    expect(idsOf([...resumed, ...(await h.start())])).toEqual([held, behind]);
  });
}
