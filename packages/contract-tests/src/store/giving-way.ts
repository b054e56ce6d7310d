import type { Credit, GiveWayRequest, NewJob, Offer } from "@evenkeel/core";
import { expect } from "vitest";
import { type Harness, idsOf, only, type Started, type StoreTest } from "./harness.js";

const afterMs = 5_000;
const preemptible = { tenant: "hog", preemptible: true };
const stepped = { atOnce: false, atStep: true };

type Worker = Partial<Pick<Credit, "workerId" | "size" | "queues">>;

/** Plays dispatchers whose workers are full of long jobs. */
function playing(h: Harness) {
  const { givingWay, processes } = h.store;
  if (!givingWay) throw new Error("The store has no givingWay.");
  const running = new Map<string, Started & { worker: Worker }>();

  async function take(count: number, worker: Worker = {}, offer: Partial<Offer> = {}) {
    const { workerId = "worker", size = "lg", queues = ["default"] } = worker;
    const identity = { id: workerId, host: "", pid: 1, size, queues: [...queues], slots: count };
    await processes.beat([{ ...identity, kind: "worker" }], 86_400_000);
    const started = await h.start(count, worker);
    for (const each of started) running.set(each.jobId, { ...each, worker });
    const offers = started.map((each) => ({
      ...each,
      atOnce: each.preemptible === true,
      atStep: false,
      ...offer,
    }));
    await givingWay?.offer([{ workerId, session: 1, weighsQueues: false, offers, isClosed: false }]);
    return started;
  }

  async function askedAfter(ms: number): Promise<GiveWayRequest[]> {
    await h.intake();
    await h.store.advanceClock(ms);
    return (await givingWay?.review(afterMs))?.requests ?? [];
  }

  const attemptOf = ({ jobId }: GiveWayRequest) =>
    only([...running.values()].filter((each) => each.jobId === jobId));

  async function giveWay(requests: readonly GiveWayRequest[]): Promise<void> {
    await h.finish(requests.map(attemptOf), { type: "returned", preempted: true }, 1e9);
  }

  return {
    givingWay,
    take,
    askedAfter,
    giveWay,
    tenantsOf: (requests: readonly GiveWayRequest[]) => requests.map((each) => attemptOf(each).tenant).sort(),
    async fill(
      count: number,
      job: Partial<NewJob> = preemptible,
      worker: Worker = {},
      offer: Partial<Offer> = {},
    ) {
      await h.addMany(count, job);
      return take(count, worker, offer);
    },
  };
}

export function givingWayCases(test: StoreTest): void {
  test("G5: one long job gives way to a newcomer's one, with no failure, keeps its place and pays for its time", async (h) => {
    const { fill, askedAfter, giveWay, take } = playing(h);
    await fill(4);
    await h.addMany(3, preemptible);
    expect(await askedAfter(60_000)).toEqual([]);
    const newcomer = await h.add();
    expect(await askedAfter(afterMs - 2_000)).toEqual([]);
    const asked = await askedAfter(2_000);
    expect(asked).toMatchObject([{ mode: "at_once", attempt: 1, workerId: "worker" }]);
    expect(await askedAfter(afterMs)).toEqual(asked);

    await giveWay(asked);
    const { jobId } = only(asked);
    expect(await h.status(jobId)).toMatchObject({ state: "ready", failures: 0, errors: [] });
    expect((await h.status(jobId)).costMs).toBeGreaterThan(60_000);
    expect((await h.events(jobId)).at(-1)).toMatchObject({ state: "ready", ended: { outcome: "preempted" } });
    // The worker has yet to offer the slot again.
    expect(await askedAfter(1_000)).toEqual([]);
    const started = await take(1);
    expect(idsOf(started)).toEqual([newcomer]);
    await h.finish(started);
    expect(idsOf(await take(1))).toEqual([jobId]);
  });

  test("an attempt first runs for preemptAfter", async (h) => {
    const { take, askedAfter } = playing(h);
    await h.add(preemptible);
    await h.add();
    await h.store.tenants.set("acme", { paused: true });
    await askedAfter(60_000);
    await take(1);
    await h.store.tenants.set("acme", { paused: false });
    expect(await askedAfter(afterMs - 2_000)).toEqual([]);
    expect(await askedAfter(2_000)).toHaveLength(1);
  });

  test("a wait counts only from when the tenant could run", async (h) => {
    const { fill, askedAfter } = playing(h);
    await fill(2);
    await h.store.tenants.set("acme", { paused: true });
    await h.add();
    expect(await askedAfter(60_000)).toEqual([]);
    await h.store.tenants.set("acme", { paused: false });
    expect(await askedAfter(1_000)).toEqual([]);
    expect(await askedAfter(afterMs)).toHaveLength(1);
  });

  test("the tenant furthest over its share gives way, and only until the newcomer has its own", async (h) => {
    const { fill, askedAfter, tenantsOf, giveWay, take } = playing(h);
    await fill(6);
    await fill(3, { ...preemptible, tenant: "modest" });
    await h.addMany(50);
    const asked = await askedAfter(afterMs);
    expect(tenantsOf(asked)).toEqual(["hog", "hog", "hog"]);
    await giveWay(asked);
    expect((await take(3)).map(({ tenant }) => tenant)).toEqual(["acme", "acme", "acme"]);
    for (const ms of [afterMs, 60_000]) expect(await askedAfter(ms)).toEqual([]);
  });

  test("a tenant that is owed time, and would take the first slot, does not keep the newcomer waiting", async (h) => {
    const { fill, askedAfter, giveWay, take } = playing(h);
    const started = [...(await fill(1, { tenant: "owed" })), ...(await fill(4))];
    await h.store.advanceClock(600_000);
    await h.add({ tenant: "owed" });
    await h.intake();
    await h.report(started, { slotMs: 600_000 });
    await h.store.tenants.set("acme", { tier: "diamond" });
    await h.addMany(2);
    await giveWay(await askedAfter(afterMs));
    expect((await take(2)).map(({ tenant }) => tenant)).toEqual(["owed", "acme"]);
  });

  test("of many replicas that decide at once, one is heard", async (h) => {
    const { fill, askedAfter, givingWay } = playing(h);
    await fill(8);
    await h.addMany(2);
    await askedAfter(0);
    await h.store.advanceClock(afterMs);
    await Promise.all(Array.from({ length: 5 }, () => givingWay.review(afterMs)));
    expect(await askedAfter(0)).toHaveLength(2);
  });

  const bounds: Record<string, (h: Harness) => Promise<unknown>> = {
    cap: (h) => h.store.tenants.set("acme", { cap: 1 }).then(() => h.addMany(4)),
    rate: (h) => h.store.tenants.set("acme", { rate: { limit: 1, per: 3_600_000 } }).then(() => h.addMany(4)),
    lock: (h) => h.addMany(4, { lock: { key: "k", scope: "tenant", mode: "mutex" } }),
    "ordered lock": (h) => h.addMany(4, { lock: { key: "k", scope: "tenant", mode: "ordered" } }),
    "rate limit": (h) =>
      h.addMany(4, { rateLimits: [{ key: "k", limit: 1, perMs: 3_600_000, scope: "tenant", units: 1 }] }),
    "limit that discards": (h) =>
      h.addMany(4, { concurrency: { key: "k", limit: 1, scope: "tenant", onConflict: "discard" } }),
  };
  for (const [what, add] of Object.entries(bounds)) {
    test(`no more give way than the newcomer's ${what} lets it start`, async (h) => {
      const { fill, askedAfter } = playing(h);
      await fill(8);
      await add(h);
      expect(await askedAfter(afterMs)).toHaveLength(1);
    });
  }

  test("nobody gives way to its own tenant, or to a paused queue", async (h) => {
    const { fill, askedAfter } = playing(h);
    await fill(2, preemptible, { queues: ["mail", "default"] });
    await h.add({ tenant: "hog", priority: -1 });
    await h.store.queues.setPaused("mail", true);
    await h.add({ queue: "mail" });
    expect(await askedAfter(60_000)).toEqual([]);
  });

  test("only a worker whose slot would go to the waiter is asked", async (h) => {
    const { fill, askedAfter } = playing(h);
    await fill(2, preemptible, { workerId: "too small", size: "sm", queues: ["mail", "default"] });
    await fill(2, preemptible, { workerId: "other queue" });
    await fill(2, preemptible, { workerId: "takes it back", queues: ["default", "mail"] });
    await h.add({ queue: "mail", size: "md" });
    expect(await askedAfter(60_000)).toEqual([]);
    await h.store.queues.setPaused("mail", true);
    await fill(1, preemptible, { workerId: "fits", queues: ["mail", "default"] });
    await h.store.queues.setPaused("mail", false);
    expect(await askedAfter(afterMs)).toMatchObject([{ workerId: "fits" }]);
  });

  test("a job that has lost its work three times is left to finish, or to give way at a step", async (h) => {
    const { fill, askedAfter, giveWay, take, givingWay } = playing(h);
    let attempt = only(await fill(1));
    for (const tenant of ["first", "second", "third"]) {
      await h.add({ tenant });
      const asked = await askedAfter(afterMs);
      expect(asked).toHaveLength(1);
      await giveWay(asked);
      await h.finish(await take(1));
      attempt = only(await take(1));
      await askedAfter(60_000);
    }
    await h.add();
    expect(await askedAfter(60_000)).toEqual([]);
    const offers = [{ ...attempt, atOnce: true, atStep: true }];
    await givingWay.offer([{ workerId: "worker", session: 1, weighsQueues: false, offers, isClosed: false }]);
    expect(await askedAfter(0)).toMatchObject([{ mode: "at_step", attempt: 4 }]);
  });

  test("a stepped job is asked before one that would lose its work, and is let off when the waiter goes", async (h) => {
    const { fill, askedAfter } = playing(h);
    const { jobId } = only(await fill(1, { tenant: "hog" }, {}, stepped));
    await fill(3);
    const newcomer = await h.add();
    expect(await askedAfter(afterMs)).toMatchObject([{ jobId, mode: "at_step" }]);
    await h.store.changes.cancel([newcomer]);
    expect(await askedAfter(0)).toEqual([]);
  });

  test("when an attempt has ignored the request for 30 s, another is asked", async (h) => {
    const { fill, askedAfter } = playing(h);
    await fill(4);
    await h.add();
    expect(await askedAfter(afterMs)).toHaveLength(1);
    expect(await askedAfter(30_000)).toHaveLength(2);
  });

  const limit = { key: "k", limit: 5, scope: "tenant", onConflict: "block" } as const;
  const neverAsked: Record<string, [Partial<NewJob>, Partial<Offer>]> = {
    "is not preemptible, whatever its worker says": [{}, { atOnce: true }],
    "has not been offered": [{ preemptible: true }, { atOnce: false }],
    "has steps and a lock": [{ lock: { key: "k", scope: "tenant", mode: "mutex" } }, stepped],
    "has steps and a concurrency key": [{ concurrency: limit }, stepped],
    "has steps and runs at most once": [{ atMostOnce: true }, stepped],
  };
  for (const [what, [job, offer]] of Object.entries(neverAsked)) {
    test(`a job that ${what} is never asked`, async (h) => {
      const { fill, askedAfter } = playing(h);
      await fill(1, { tenant: "hog", ...job }, {}, offer);
      await h.add();
      expect(await askedAfter(60_000)).toEqual([]);
    });
  }

  test("on its way back, a job is not superseded by its twin, nor discarded for its key", async (h) => {
    const { fill, askedAfter, giveWay, take } = playing(h);
    const concurrency = { ...limit, limit: 1, scope: "global", onConflict: "discard" } as const;
    const queueingLock = { key: "k", onConflict: "keep" } as const;
    const { jobId } = only(await fill(1, { ...preemptible, concurrency, queueingLock }));
    await h.add({ tenant: "hog", queueingLock });
    await h.add();
    await giveWay(await askedAfter(afterMs));
    await h.add({ concurrency });
    await h.store.tenants.set("hog", { paused: true });
    const newcomers = await take(2);
    await h.store.tenants.set("hog", { paused: false });
    expect(await take(2)).toHaveLength(1);
    await h.finish(newcomers);
    expect(idsOf(await take(2))).toEqual([jobId]);
  });

  test("a closed stream's offers are void, as are those of attempts that a worker does not hold", async (h) => {
    const { fill, askedAfter, givingWay } = playing(h);
    const offer = { ...only(await fill(1)), atOnce: true, atStep: false };
    const stream = { workerId: "worker", session: 1, weighsQueues: false, offers: [], isClosed: false };
    await givingWay.offer([
      { ...stream, isClosed: true },
      { ...stream, workerId: "another", offers: [offer, { ...offer, jobId: "no id" }] },
    ]);
    await h.add();
    expect(await askedAfter(60_000)).toEqual([]);
    // The old stream's end may be heard of after the new stream's offer.
    await givingWay.offer([{ ...stream, session: 2, offers: [offer] }]);
    await givingWay.offer([{ ...stream, isClosed: true }]);
    expect(await askedAfter(0)).toHaveLength(1);
  });

  test("it comes to rest once the offered attempts have ended", async (h) => {
    const { fill, givingWay } = playing(h);
    const started = await fill(2);
    expect(await givingWay.review(afterMs)).toMatchObject({ isAtRest: false });
    await h.finish(started);
    await givingWay.review(afterMs);
    expect(await givingWay.review(afterMs)).toMatchObject({ isAtRest: true });
  });
}
