import { limits, type NewJob } from "@evenkeel/core";
import { expect } from "vitest";
import { failure, idsOf, leaseMs, only, type Started } from "../harness.js";
import { counts, discard, join, spawnOf, type Trees, type TreeTest, waitOf } from "./tree-harness.js";

type End = [
  child: Partial<NewJob>,
  end: (h: Trees, id: string) => Promise<unknown>,
  as: "failed" | "cancelled",
];

const limit = { key: "a", limit: 1, scope: "tenant", onConflict: "discard" } as const;

const unusualEnds: Record<string, End> = {
  "is cancelled before intake": [{}, (h, id) => h.store.changes.cancel([id]), "cancelled"],
  "is discarded": [{}, async (h) => h.finish(await h.start(), discard), "failed"],
  "times out": [
    { maxAttempts: 1 },
    async (h) => h.finish(await h.start(), { type: "failed", kind: "timeout", name: "Timeout", message: "" }),
    "failed",
  ],
  "is lost": [
    { maxAttempts: 1 },
    async (h) => {
      await h.start();
      await h.store.advanceClock(leaseMs + 1);
      await h.store.rounds.reap();
    },
    "failed",
  ],
  "is refused by onConflict": [
    { concurrency: limit },
    async (h) => {
      await h.add({ concurrency: limit, priority: -1 });
      await h.start(1);
    },
    "cancelled",
  ],
  "has no handler": [
    {},
    async (h) => {
      await h.finish(await h.start(), { type: "unknown_handler" });
      await h.store.advanceClock(limits.unknownHandlerMs + 1);
      await h.finish(await h.start(), { type: "unknown_handler" });
    },
    "failed",
  ],
  "is cancelled and deleted": [
    {},
    async (h, id) => {
      await h.store.changes.cancel([id]);
      expect(await h.store.changes.delete([id])).toEqual([id]);
    },
    "cancelled",
  ],
};

/** Plays handlers that each spawn `width` children, down to `levels`, until nothing starts. Returns the starts in order. */
async function runTrees(h: Trees, slots: number, levels: number, width: number, child: Partial<NewJob> = {}) {
  const starts: Started[] = [];
  for (let started = await h.start(slots); started.length > 0; started = await h.start(slots)) {
    starts.push(...started);
    const done: Started[] = [];
    for (const job of started) {
      const depth = Number(job.input ?? 0);
      const spawned =
        depth < levels && (await h.steps.put(job, spawnOf(width, { ...child, input: `${depth + 1}` })));
      const answer = spawned && (spawned.type === "waiting" ? spawned : await h.steps.put(job, join));
      if (answer && answer.type === "waiting")
        await h.finish([job], { type: "waiting", waits: [answer.wait] });
      else done.push(job);
    }
    await h.finish(done);
  }
  return starts;
}

export function childCases(test: TreeTest): void {
  test("children belong to their parent's tenant and tags, and it reads them in the order of its spawns", async (h) => {
    const job = await h.startOne({ tenant: "globex", tags: ["import"] });
    const { jobId } = job;
    expect(await h.status(jobId)).toMatchObject({ parentId: null, children: null });
    expect(await h.put(job, spawnOf(3, { tags: ["file"] }, "z"))).toEqual({ count: 3 });
    await h.put(job, { ...spawnOf(2), name: "others" });
    await h.put(job, spawnOf(0, {}, "empty"));
    await h.put(job, spawnOf(2, {}, "a"));
    await h.park(job, join);
    expect(await h.status(jobId)).toMatchObject({
      state: "blocked",
      reason: { code: "waiting_for_children", key: "kids" },
      children: counts(7),
    });
    const kids = await h.childrenOf(jobId);
    expect(kids.map(({ input }) => input)).toEqual([0, 1, 2, 0, 1]);
    expect(kids[0]).toMatchObject({ tenant: "globex", parentId: jobId, tags: ["import", "file"] });
    const page = await h.steps.results(jobId, "kids", { limit: 2 });
    const rest = await h.steps.results(jobId, "kids", { limit: 3, after: page.next ?? "" });
    expect([[...page.jobs, ...rest.jobs].map(({ id }) => id), rest.next]).toEqual([
      kids.map(({ id }) => id),
      null,
    ]);

    const started = await h.start();
    await h.finish(started.filter((each) => kids.some(({ id }) => id === each.jobId)).slice(1));
    expect(await h.start()).toEqual([]);
    await h.finish(started.slice(0, 1), discard);
    expect(await h.put(only(await h.start()), join)).toEqual(counts(5, 4, 1));
    expect((await h.status(jobId)).children).toEqual(counts(7, 4, 1));
  });

  test("G6: a part exists once, however often and however close together it is sent", async (h) => {
    const job = await h.startOne();
    await Promise.all([1, 2, 3].map(() => h.put(job, spawnOf(4, {}, "1"))));
    await h.store.rounds.run({ leaseMs, resumes: [{ workerId: job.workerId, session: 2, held: [] }] });
    expect(await h.steps.put(job, spawnOf(4, {}, "2"))).toEqual({ type: "stale" });
    const again = only((await h.start()).filter(({ jobId }) => jobId === job.jobId));
    expect(await h.put(again, spawnOf(9, {}, "1"))).toEqual({ count: 4 });
    await h.put(again, spawnOf(4, {}, "2"));
    expect(await h.store.jobs.count({ name: "child" })).toBe(8);
    expect((await h.status(job.jobId)).children).toEqual(counts(8));
  });

  test("a join is answered when its group is empty, and when the last child ends just before the wait", async (h) => {
    const job = await h.startOne();
    expect(await h.put(job, { kind: "join", name: "nobody" })).toEqual(counts(0));
    await h.put(job, spawnOf(1));
    const waits = [waitOf(await h.steps.put(job, join))];
    await h.finish(await h.start());
    await h.finish([job], { type: "waiting", waits });
    expect(await h.put(only(await h.start()), join)).toEqual(counts(1, 1));
  });

  for (const [how, [child, end, as]] of Object.entries(unusualEnds)) {
    test(`a child that ${how} counts towards the join`, async (h) => {
      const id = await h.family(1, child);
      await end(h, only(await h.childrenOf(id)).id);
      const parent = only(await h.start());
      expect(await h.put(parent, join)).toEqual({ ...counts(1), [as]: 1 });
    });
  }

  test("G2: a child's result counts once, though it is repeated or comes from a stale attempt", async (h) => {
    const id = await h.family(2, { backoff: { initialMs: 0, factor: 2, maxMs: 0 } });
    const stale = await h.start(1);
    await h.finish(stale, failure());
    const first = (await h.start()).filter(({ attempt }) => attempt === 2);
    expect(await h.finish([...stale, ...first, ...first])).toEqual(["stale", "applied", "stale"]);
    await h.finish(first, discard);
    expect(await h.start()).toEqual([]);
    expect(await h.status(id)).toMatchObject({ state: "blocked", children: counts(2, 1) });
  });

  test("a join with failFast ends at the first failure, and its job goes before the other children", async (h) => {
    const job = await h.startOne();
    await h.put(job, spawnOf(5, { onFailure: { name: "alert", queue: "alerts" } }));
    await h.park(job, { ...join, failFast: true });
    await h.finish(await h.start(1));
    await h.finish(await h.start(1), discard);
    await h.intake();
    expect(await h.put(only(await h.start(1)), { ...join, failFast: true })).toEqual(counts(5, 1, 1));
    const alert = only((await h.store.jobs.list({ name: "alert" }, { limit: 5, order: "oldest" })).jobs);
    expect(alert.parentId).toBeNull();
  });

  test("a cancelled child ends a join with failFast too", async (h) => {
    const job = await h.startOne();
    await h.put(job, spawnOf(2, { queue: "other" }));
    await h.park(job, { ...join, failFast: true });
    await h.store.changes.cancel((await h.childrenOf(job.jobId)).slice(1).map(({ id }) => id));
    expect(await h.put(only(await h.start()), { ...join, failFast: true })).toEqual(counts(2, 0, 0, 1));
  });

  test("a spawn that can never succeed is refused by its name, and adds nothing", async (h) => {
    await h.store.tenants.set("acme", { maxBacklog: 5 });
    const job = await h.startOne({ tags: ["a"] });
    const refuses = (step: Parameters<Trees["put"]>[1], code: string, text: string) =>
      expect(h.put(job, step)).rejects.toMatchObject({
        code,
        message: expect.stringMatching(`"kids".*${text}`),
      });
    await refuses(spawnOf(1, { idempotencyKey: "k" }), "invalid_input", "idempotencyKey");
    await refuses(
      spawnOf(1, { queueingLock: { key: "k", onConflict: "keep" } }),
      "invalid_input",
      "queueingLock",
    );
    await refuses(
      spawnOf(1, { tags: Array.from({ length: 16 }, (_, n) => `${n}`) }),
      "invalid_input",
      "tags",
    );
    await refuses(spawnOf(limits.batchJobs + 1), "too_large", "10000");
    await refuses(spawnOf(6), "too_large", "maxBacklog of 5");
    await h.put(job, join);
    await refuses(spawnOf(1), "conflict", "joined");
    expect(await h.store.jobs.count({})).toBe(1);
  });

  test("a tree has at most its limit of levels", async (h) => {
    let job = await h.startOne();
    for (let level = 0; level < limits.treeLevels; level++) {
      await h.put(job, spawnOf(1));
      job = only(await h.start());
    }
    await expect(h.put(job, spawnOf(1))).rejects.toMatchObject({ code: "too_large" });
  });

  test("a spawn over maxBacklog waits until jobs have left it, or the limit is raised", async (h) => {
    await h.store.tiers.set("free", { maxBacklog: 5 });
    const job = await h.startOne();
    await h.addMany(4, { queue: "other" });
    await h.park(job, spawnOf(3));
    expect((await h.status(job.jobId)).reason).toMatchObject({ code: "waiting_for_room", key: "kids" });
    await h.start(1, { queues: ["other"] });
    expect(await h.start()).toEqual([]);
    await h.start(1, { queues: ["other"] });
    const second = only(await h.start());
    await h.put(second, spawnOf(3, { queue: "other" }));
    await h.park(second, spawnOf(3, {}, "2"));
    expect(await h.start()).toEqual([]);
    await h.store.tiers.set("free", { maxBacklog: null });
    await h.put(only(await h.start()), spawnOf(3, {}, "2"));
  });

  test("parents that fill the backlog themselves still finish their trees", async (h) => {
    await h.store.tenants.set("acme", { maxBacklog: 3 });
    await h.addMany(3);
    await runTrees(h, 2, 2, 3);
    expect(await h.store.jobs.count({ states: ["succeeded"] })).toBe(3 * 13);
  });

  test("a tree of three levels finishes on one slot, under a cap of 1 and under one lock", async (h) => {
    await h.store.tenants.set("acme", { cap: 1 });
    const lock = { key: "a", scope: "tenant", mode: "ordered" } as const;
    await h.add({ lock });
    await runTrees(h, 1, 3, 2, { lock });
    expect(await h.store.jobs.count({ states: ["succeeded"] })).toBe(15);
  });

  test("early trees finish before late ones start, and fan-out buys no share", async (h) => {
    const parents = await h.addMany(12);
    await h.addMany(60, { tenant: "globex", input: "1" });
    const starts = await runTrees(h, 4, 1, 10);
    const placeOf = (index: number, attempt: number) =>
      starts.findIndex((job) => job.jobId === parents[index] && job.attempt === attempt);
    for (let index = 0; index < 6; index++) expect(placeOf(index, 2)).toBeLessThan(placeOf(index + 6, 1));
    expect(starts.slice(0, 100).filter(({ tenant }) => tenant === "globex").length).toBeGreaterThan(35);
    expect(new Set(idsOf(starts)).size).toBe(12 * 11 + 60);
  });

  test("a filter finds a job's own children, in either order", async (h) => {
    const job = await h.startOne();
    const parent = job.jobId;
    await h.put(job, spawnOf(3));
    const child = only(await h.start(1));
    await h.put(child, spawnOf(2));
    await h.add();
    await h.put(job, { ...spawnOf(2), name: "others" });
    await h.finish([child], discard);
    const ids = [...(await h.childrenOf(parent)), ...(await h.childrenOf(parent, "others"))].map(
      ({ id }) => id,
    );
    for (const order of ["oldest", "newest"] as const) {
      const listed: string[] = [];
      for (let after: string | undefined, more = true; more; ) {
        const { jobs, next } = await h.store.jobs.list({ parent }, { order, limit: 2, after });
        listed.push(...jobs.map(({ id }) => id));
        [after, more] = [next ?? undefined, next !== null];
      }
      expect(listed).toEqual(order === "oldest" ? ids : ids.toReversed());
    }
    expect(await h.store.jobs.ids({ parent, states: ["failed"] }, { limit: 9 })).toMatchObject({
      ids: [child.jobId],
    });
    const queries = [
      { parent },
      { parent, states: ["ready"] },
      { parent, tenants: ["globex"] },
      { parent: "none" },
    ] as const;
    expect(await Promise.all(queries.map((query) => h.store.jobs.count(query)))).toEqual([5, 4, 0, 0]);
    expect(await h.store.jobs.ids({ parent: "none" }, { limit: 9 })).toEqual({ ids: [], next: null });
  });
}
