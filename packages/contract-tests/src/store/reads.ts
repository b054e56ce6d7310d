import type { JobQuery, JobState, ProcessIdentity } from "@evenkeel/core";
import { jobStates } from "@evenkeel/core/kit";
import { expect } from "vitest";
import { failure, type Harness, type StoreTest } from "./harness.js";

const lock = { key: "k", scope: "tenant", mode: "ordered" } as const;
const worker: ProcessIdentity = {
  id: "w",
  kind: "worker",
  host: "h",
  pid: 1,
  size: "md",
  queues: ["default"],
  slots: 4,
};

async function listAll(
  h: Harness,
  query: JobQuery,
  order: "oldest" | "newest",
  limit: number,
): Promise<string[]> {
  const ids: string[] = [];
  let after: string | undefined;
  do {
    const page = await h.store.jobs.list(query, { after, limit, order });
    expect(page.jobs.length).toBeLessThanOrEqual(limit);
    ids.push(...page.jobs.map(({ id }) => id));
    after = page.next ?? undefined;
  } while (after);
  return ids;
}

/** One job in each state, and two that intake has yet to see. */
async function addEveryState(h: Harness, tenant: string, queue: string): Promise<string[]> {
  const base = { tenant, queue, name: `${tenant} job` };
  const start = () => h.start(9, { queues: [queue] });
  const ids = [await h.add(base)];
  await h.finish(await start());
  ids.push(await h.add({ ...base, maxAttempts: 1 }));
  await h.finish(await start(), failure("Disk 100% FULL"));
  ids.push(await h.add(base));
  await h.store.changes.cancel(ids.slice(-1));
  ids.push(...(await h.addMany(2, { ...base, lock })));
  await start();
  ids.push(...(await h.addAll([base, { ...base, delayMs: 3_600_000 }])));
  await h.intake();
  return ids;
}

export function readCases(test: StoreTest): void {
  test("a job reads the same before and after intake, and any other id reads as null", async (h) => {
    const ids = await h.addAll([{ input: "null", priority: -3, size: "md" }, { delayMs: 60_000 }]);
    const before = await Promise.all(ids.map(h.status));
    expect(before[0]).toMatchObject({
      state: "ready",
      input: null,
      priority: -3,
      size: "md",
      attempt: 0,
      errors: [],
      output: null,
    });
    expect(before[1]).toMatchObject({
      state: "scheduled",
      input: undefined,
      reason: { code: "delayed", until: before[1]?.runAt },
    });
    await h.intake();
    expect(await Promise.all(ids.map(h.status))).toEqual(before);
    for (const id of ["", "nonsense", "0".repeat(32), "01234567-89ab-cdef-0123-456789abcdef"]) {
      expect(await h.store.jobs.get(id)).toBeNull();
    }
  });

  test("list, ids and count agree with the jobs' statuses, for every kind of filter", async (h) => {
    const ids = [...(await addEveryState(h, "a", "mail")), ...(await addEveryState(h, "b", "video"))];
    ids.push(
      ...(await h.addAll([
        { tenant: "a", queue: "mail" },
        { tenant: "c", delayMs: 3_600_000 },
      ])),
    );
    const jobs = await Promise.all(ids.map(h.status));
    expect(new Set(jobs.map(({ state }) => state))).toEqual(new Set(jobStates));
    const middleMs = jobs[7]?.createdAt.getTime() ?? 0;

    const stateSets: JobState[][] = [
      ...jobStates.map((state) => [state]),
      ["scheduled", "blocked", "running"],
      ["ready", "succeeded"],
    ];
    const scopes: JobQuery[] = [{}, { tenants: ["a", "c"] }, { queue: "video" }];
    const queries: JobQuery[] = [
      ...scopes.flatMap((scope) => [scope, ...stateSets.map((states) => ({ ...scope, states }))]),
      ...[{ name: "a job" }, { tenants: [] }, { error: "100% full" }, { error: "typeerror" }, { error: "_" }],
      ...[
        { createdAfterMs: middleMs },
        { createdBeforeMs: middleMs },
        { finishedAfterMs: middleMs },
        { finishedBeforeMs: middleMs },
      ],
    ];
    for (const query of queries) {
      const {
        createdAfterMs = 0,
        createdBeforeMs = Infinity,
        finishedAfterMs,
        finishedBeforeMs,
        error,
      } = query;
      const expected = jobs
        .filter(
          (job) =>
            (query.tenants?.includes(job.tenant) ?? true) && (query.states?.includes(job.state) ?? true),
        )
        .filter((job) => (query.queue ?? job.queue) === job.queue && (query.name ?? job.name) === job.name)
        .filter(({ createdAt }) => +createdAt > createdAfterMs && +createdAt < createdBeforeMs)
        .filter(({ finishedAt }) => !finishedAfterMs || (finishedAt && +finishedAt > finishedAfterMs))
        .filter(({ finishedAt }) => !finishedBeforeMs || (finishedAt && +finishedAt < finishedBeforeMs))
        .filter(
          ({ errors }) =>
            !error || errors.some((e) => `${e.name}\n${e.message}`.toLowerCase().includes(error)),
        )
        .map(({ id }) => id);
      const label = JSON.stringify(query);
      expect(await h.store.jobs.ids(query, { limit: 100 }), label).toEqual({ ids: expected, next: null });
      expect(await listAll(h, query, "newest", 5), label).toEqual(expected.toReversed());
      expect(await h.store.jobs.count(query), label).toBe(expected.length);
    }
  });

  test("rare matches are found in one page, however many other jobs lie around them", async (h) => {
    const crowd = { queue: "crowd", delayMs: 3_600_000 };
    await h.addMany(600, crowd);
    const ids = await addEveryState(h, "acme", "mail");
    await h.addMany(600, crowd);
    const [succeeded, failed, cancelled, running, blocked, ready, scheduled] = ids;
    const late = await h.add();
    const cases: [JobQuery, unknown[]][] = [
      [{ states: ["succeeded"] }, [succeeded]],
      [{ states: ["failed", "cancelled", "blocked"], tenants: ["acme"] }, [failed, cancelled, blocked]],
      [{ states: ["running", "ready"] }, [running, ready, late]],
      [{ states: ["scheduled"], queue: "mail" }, [scheduled]],
      [{ name: "acme job", tenants: ["acme", "other"] }, ids],
    ];
    for (const [query, expected] of cases) {
      expect(await h.store.jobs.ids(query, { limit: 10 })).toEqual({ ids: expected, next: null });
      expect(await listAll(h, query, "newest", 2)).toEqual(expected.toReversed());
    }
  });

  test("a page of large jobs is cut short and goes on, and a bad cursor is refused", async (h) => {
    const ids = await h.addMany(6, { input: JSON.stringify("x".repeat(800_000)) });
    const { jobs } = await h.store.jobs.list({}, { limit: 100, order: "oldest" });
    expect(JSON.stringify(jobs).length).toBeLessThan(4 * 1024 * 1024);
    expect(await listAll(h, {}, "oldest", 100)).toEqual(ids);
    await expect(h.store.jobs.ids({}, { after: "x", limit: 1 })).rejects.toMatchObject({
      code: "invalid_input",
      field: "after",
    });
  });

  test("a ready job's reason is what stops it now", async (h) => {
    const { tenants, queues, processes } = h.store;
    await tenants.set("acme", { rate: { limit: 1, per: 600_000 }, cap: 1 });
    await h.add();
    await h.start();
    const id = await h.add({ size: "md" });
    const reason = async () => (await h.status(id)).reason;
    await tenants.set("acme", { paused: true });
    await queues.setPaused("default", true);
    expect(await reason()).toMatchObject({ code: "queue_paused" });
    await queues.setPaused("default", false);
    expect(await reason()).toMatchObject({ code: "tenant_paused" });
    await tenants.set("acme", { paused: false });
    expect(await reason()).toMatchObject({ code: "tenant_cap" });
    await tenants.set("acme", { cap: null });
    expect(await reason()).toMatchObject({ code: "tenant_rate", until: expect.any(Date) });
    await tenants.set("acme", { rate: null });
    await processes.beat(
      [
        { ...worker, size: "sm" },
        { ...worker, id: "x", queues: ["mail"] },
      ],
      20_000,
    );
    expect(await reason()).toMatchObject({ code: "no_worker" });
    await processes.beat([worker], 20_000);
    expect(await reason()).toMatchObject({ code: "waiting_turn" });
    await h.store.advanceClock(20_000);
    expect(await reason()).toMatchObject({ code: "no_worker" });
  });

  test("a job behind a lock names whoever holds it now, or is ahead in line", async (h) => {
    const backoff = { initialMs: 600_000, factor: 1, maxMs: 600_000 };
    const [first, second, third = ""] = await h.addMany(3, { lock, backoff });
    const behind = (jobId?: string) => ({ code: "lock_held", key: "k", jobId });
    const running = await h.start(1);
    expect((await h.status(third)).reason).toMatchObject(behind(first));
    await h.start();
    await h.finish(running);
    const next = await h.start();
    expect(await h.status(third)).toMatchObject({ state: "blocked", reason: behind(second) });
    await h.finish(next, failure());
    await h.start();
    expect(await h.status(third)).toMatchObject({ state: "blocked", reason: behind(second) });
  });

  test("a running job has a reason only once it is asked to stop", async (h) => {
    const id = await h.add();
    await h.start();
    expect((await h.status(id)).reason).toBeNull();
    await h.store.changes.cancel([id]);
    expect(await h.status(id)).toMatchObject({ state: "running", reason: { code: "requested" } });
  });
}
