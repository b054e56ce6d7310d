import type { NewJob } from "@evenkeel/core";
import { expect } from "vitest";
import {
  credit,
  failure,
  type Harness,
  idsOf,
  leaseMs,
  only,
  reportOf,
  type Started,
  type StoreTest,
} from "./harness.js";

type Lock = NonNullable<NewJob["lock"]>;
type Limit = Exclude<NewJob["concurrency"], unknown[] | undefined>;

const lockOf = (fields: Partial<Lock> = {}): Lock => ({
  key: "k",
  scope: "tenant",
  mode: "ordered",
  ...fields,
});
const limitOf = (limit: number, fields: Partial<Limit> = {}): Limit => ({
  key: "k",
  scope: "tenant",
  onConflict: "block",
  limit,
  ...fields,
});
const backoff = { initialMs: 60_000, factor: 1, maxMs: 60_000 };

export function lockCases(test: StoreTest): void {
  for (const mode of ["ordered", "mutex"] as const) {
    test(`G4: behind a held ${mode} lock, jobs go by priority, each in the round that frees it`, async (h) => {
      const lock = lockOf({ mode });
      await h.add({ lock });
      const a = await h.start();
      const b = await h.add({ lock, priority: 5 });
      const c = await h.add({ lock, priority: 0 });
      expect(await h.start()).toEqual([]);
      expect(await h.status(b)).toMatchObject({
        state: "blocked",
        reason: { code: "lock_held", key: "k", jobId: a[0]?.jobId },
      });
      expect(await relay(h, a)).toEqual([c, b]);
    });

    test(`a free job starts in the first round behind a thousand that wait for one ${mode} lock`, async (h) => {
      await h.addMany(1_500, { lock: lockOf({ mode }) });
      await h.intake();
      const free = await h.add();
      const { assignments, more } = await h.store.rounds.run({ leaseMs, credits: [credit(5)] });
      expect([assignments.length, assignments[1]?.job.jobId, more]).toEqual([2, free, false]);
    });

    test(`a global ${mode} lock is not held up by a tenant that cannot run`, async (h) => {
      const lock = lockOf({ mode, scope: "global" });
      await h.store.tenants.set("paused", { paused: true });
      await h.addMany(3, { lock, tenant: "paused" });
      const free = await h.add({ lock });
      expect(idsOf(await h.start())).toEqual([free]);
    });

    test(`cancelling the job that a ${mode} lock has woken passes the wake-up on`, async (h) => {
      const [first = "", second] = await h.addMany(2, { lock: lockOf({ mode }) });
      await h.intake();
      await h.store.changes.cancel([first]);
      expect(idsOf(await h.start())).toEqual([second]);
    });
  }

  test("a job that passes a free lock has no blocked event", async (h) => {
    const id = await h.add({ lock: lockOf() });
    await h.start();
    expect((await h.events(id)).map(({ seq, state }) => [seq, state])).toEqual([
      [1, "ready"],
      [2, "running"],
    ]);
  });

  test("a retry keeps its place at an ordered lock, though a higher priority may pass it", async (h) => {
    const [first, second] = await h.addMany(2, { lock: lockOf(), backoff });
    await h.finish(await h.start(), failure());
    expect(await h.start()).toEqual([]);
    const urgent = await h.add({ lock: lockOf(), priority: -1 });
    const started = await h.start();
    expect([idsOf(started), await relay(h, started)]).toEqual([[urgent], []]);
    await h.store.advanceClock(60_000);
    const retried = await h.start();
    expect([...idsOf(retried), ...(await relay(h, retried))]).toEqual([first, second]);
  });

  test("a retry does not keep a mutex", async (h) => {
    const [, second] = await h.addMany(2, { lock: lockOf({ mode: "mutex" }), backoff });
    await h.finish(await h.start(), failure());
    expect(idsOf(await h.start())).toEqual([second]);
  });

  test("an ordered lock keeps its order across queues, where a mutex lets the job that can run go", async (h) => {
    await h.addAll([{ lock: lockOf(), queue: "unserved" }, { lock: lockOf() }]);
    const lock = lockOf({ key: "m", mode: "mutex" });
    const [, free] = await h.addAll([{ lock, queue: "unserved" }, { lock }]);
    expect(idsOf(await h.start())).toEqual([free]);
  });

  test("a key is its tenant's own unless it is global, and a global key ignores priority across tenants", async (h) => {
    await h.addAll(["a", "b"].map((tenant) => ({ tenant, lock: lockOf() })));
    expect(await h.start()).toHaveLength(2);
    const lock = lockOf({ scope: "global" });
    const ids = await h.addAll(
      [
        ["a", 0],
        ["b", 9],
        ["c", -9],
        ["a", 0],
      ].map(([tenant, priority]) => ({ lock, tenant: String(tenant), priority: Number(priority) })),
    );
    const first = await h.start();
    expect([...idsOf(first), ...(await relay(h, first))]).toEqual(ids);
  });

  test("G4: a job starts only while fewer than its own limit hold the key", async (h) => {
    await h.addMany(5, { concurrency: limitOf(2) });
    const started = await h.start();
    expect(started).toHaveLength(2);
    const roomier = await h.add({ concurrency: limitOf(3) });
    expect(idsOf(await h.start())).toEqual([roomier]);
    await h.finish(started.slice(0, 1));
    expect(await h.start()).toEqual([]);
    await h.finish(started.slice(1));
    expect(await h.start()).toHaveLength(1);
  });

  test("tenants take turns at a global limit", async (h) => {
    const concurrency = limitOf(1, { scope: "global" });
    await h.addMany(20, { concurrency, tenant: "flood" });
    const first = await h.start();
    const quiet = await h.add({ concurrency, tenant: "quiet" });
    expect((await relay(h, first)).indexOf(quiet)).toBeLessThan(2);
  });

  test("a job that asks to be discarded at a full limit ends cancelled", async (h) => {
    const concurrency = limitOf(1, { onConflict: "discard" });
    const [first, beside = ""] = await h.addMany(2, { concurrency });
    expect(idsOf(await h.start())).toEqual([first]);
    const later = await h.add({ concurrency });
    await h.intake();
    for (const id of [beside, later]) {
      expect(await h.status(id)).toMatchObject({
        state: "cancelled",
        reason: { code: "discarded", key: "k" },
      });
    }
  });

  test("a job that is handed back or retried at once is not discarded for its own permit", async (h) => {
    const concurrency = limitOf(1, { onConflict: "discard" });
    const id = await h.add({ concurrency, backoff: { ...backoff, initialMs: 0 } });
    for (const outcome of [{ type: "returned" }, { type: "snoozed", delayMs: 0 }, failure()] as const) {
      await h.finish([only(await h.start())], outcome);
      expect(await h.stateOf(id)).toBe("ready");
    }
  });

  test("G8: a tenant with a long run of jobs to discard keeps no other tenant from its slots", async (h) => {
    await h.addMany(1_200, { tenant: "flood", concurrency: limitOf(1, { onConflict: "discard" }) });
    await h.addMany(10);
    await h.intake();
    const { assignments } = await h.store.rounds.run({ leaseMs, credits: [credit(11)] });
    expect(assignments).toHaveLength(11);
    expect(await h.start()).toEqual([]);
    expect(await h.store.jobs.count({ states: ["cancelled"] })).toBe(1_199);
  });

  test("a global lock is not held up by a paused tenant's job that waits for a permit or a retry", async (h) => {
    const lock = lockOf({ scope: "global" });
    await h.add({ tenant: "retrying", lock, backoff });
    await h.finish(await h.start(), failure());
    await h.store.tenants.set("retrying", { paused: true });
    await h.add({ tenant: "limited", concurrency: limitOf(1) });
    expect(await h.start()).toHaveLength(1);
    await h.add({ tenant: "limited", concurrency: limitOf(1), lock });
    expect(await h.start()).toEqual([]);
    await h.store.tenants.set("limited", { paused: true });
    const free = await h.add({ lock });
    expect(idsOf(await h.start())).toEqual([free]);
  });

  test("a job in line for a key that nobody holds says what keeps the line from moving", async (h) => {
    const [, second = ""] = await h.addMany(2, { concurrency: limitOf(1) });
    await h.intake();
    expect(await h.status(second)).toMatchObject({ state: "blocked", reason: { code: "no_worker" } });
    await h.store.queues.setPaused("default", true);
    expect((await h.status(second)).reason?.code).toBe("queue_paused");
  });

  test("two jobs with the same lock and limit both finish, though the first has to retry", async (h) => {
    const ids = await h.addMany(2, { lock: lockOf(), concurrency: limitOf(1), backoff });
    await h.finish([only(await h.start())], failure());
    await h.store.advanceClock(60_000);
    await relay(h, await h.start());
    expect(await Promise.all(ids.map(h.stateOf))).toEqual(["succeeded", "succeeded"]);
  });

  test("permits are taken all or nothing, and expire with the lease", async (h) => {
    await h.add({ concurrency: limitOf(1), maxAttempts: 1 });
    await h.start();
    const lock = lockOf({ mode: "mutex" });
    const [both, lockOnly] = await h.addAll([{ lock, concurrency: limitOf(1) }, { lock }]);
    const started = await h.start();
    expect(idsOf(started)).toEqual([lockOnly]);
    await h.finish(started);
    await h.store.advanceClock(leaseMs);
    await h.store.rounds.reap();
    expect(idsOf(await h.start())).toEqual([both]);
  });
}

/** Finishes each job in a round that offers plenty of slots, and lists the one job that each round starts. */
async function relay(h: Harness, running: readonly Started[]): Promise<string[]> {
  const reports = [reportOf(only(running), { outcome: { type: "succeeded" } })];
  const { assignments } = await h.store.rounds.run({ leaseMs, reports, credits: [credit(10)] });
  const next = assignments.map(({ job, workerId }) => ({ ...job, workerId }));
  return next.length === 0 ? [] : [...idsOf(next), ...(await relay(h, next))];
}
