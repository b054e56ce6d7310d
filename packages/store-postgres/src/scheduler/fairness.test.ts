import { describe, expect, it } from "vitest";
import { credit, idsOf, leaseMs, newJob, only, openHarness, session } from "../fixtures/sessions.js";

const [minute, hour] = [60_000, 3_600_000];
const succeeded = { type: "succeeded" };

it("how far a share's estimates are trusted outlasts the ledger, and a lost job still costs its own", async () => {
  const h = await openHarness();
  await h.add({ tenant: "over", estCostMs: 10_000 });
  await h.add({ tenant: "right", estCostMs: 100 });
  const first = await h.start();
  await h.store.advanceClock(1_000);
  await h.finish(first, succeeded, 100);
  await h.store.tenants.set("anyone", {});
  await h.addMany(10, { tenant: "over", estCostMs: 10_000 });
  await h.addMany(10, { tenant: "right", estCostMs: 100 });
  await h.intake();
  const over = (await h.start(10)).filter(({ tenant }) => tenant === "over");
  expect(over).toHaveLength(5);
  await h.store.advanceClock(leaseMs);
  await h.store.rounds.reap();
  expect((await h.status(over[0].jobId)).costMs).toBe(10_000);
});

describe("a tier's totalCap", () => {
  it("G4: holds when replicas run rounds at once", async () => {
    const h = await openHarness();
    const other = await openHarness({ schema: h.schema });
    await h.store.tiers.set("free", { totalCap: 5 });
    await h.addAll(Array.from({ length: 60 }, (_, index) => ({ tenant: `t${index % 6}` })));
    await h.intake();
    for (let pass = 0; pass < 4; pass++) {
      const started = (await Promise.all([h.start(3), other.start(3), h.start(3), other.start(3)])).flat();
      expect(started).toHaveLength(5);
      await (pass % 2 ? h : other).finish(started);
    }
  });

  it("is recounted when its count and the jobs disagree", async () => {
    const h = await openHarness();
    await h.store.tiers.set("free", { totalCap: 2 });
    await h.addMany(5);
    await h.start(1);
    await session(`update ${h.schema}.tier_totals set running = 2`);
    const fresh = await openHarness({ schema: h.schema });
    await fresh.store.repairs.repair();
    expect(await fresh.start()).toHaveLength(1);
  });

  it("leaves a round nothing to write while the tier is full", async () => {
    const h = await openHarness();
    await h.store.tiers.set("free", { totalCap: 2 });
    await h.addAll(Array.from({ length: 600 }, (_, index) => ({ tenant: `t${index}` })));
    expect(await h.start(10)).toHaveLength(2);
    const sql = await session(`set search_path = ${h.schema}`);
    const look = async () =>
      (
        await sql.query(
          "select version, (select count(*)::int from shares where runnable) as runnable from scheduler_state",
        )
      ).rows;
    const before = await look();
    expect(await h.store.rounds.run({ leaseMs, credits: [credit(10)] })).toMatchObject({ more: false });
    expect(await look()).toEqual([{ ...before[0], runnable: 0 }]);
  });
});

describe("G8: a queueing job that open transactions keep pinned", () => {
  const replacing = (input) =>
    newJob({ input: `${input}`, queueingLock: { key: "q", onConflict: "replace", maxWaitMs: minute } });
  const submitIn = async (h, tx, input) => only(await h.store.submits.submit([replacing(input)], { tx }));

  it("runs after maxWait, and a later job waits for those transactions with the last input", async () => {
    const h = await openHarness();
    const { id } = await submitIn(h, undefined, 1);
    const [early, late] = [await session("begin"), await session("begin")];
    await submitIn(h, early, 2);
    expect(await h.start()).toEqual([]);
    expect(await submitIn(h, late, 3)).toEqual({ id, outcome: "replaced" });
    await early.query("commit");
    await h.store.advanceClock(minute);
    expect(await h.start()).toEqual([]);

    const next = await submitIn(h, undefined, 4);
    expect(next.outcome).toBe("created");
    expect(await h.start()).toMatchObject([{ jobId: id, input: "2" }]);
    expect(await submitIn(h, undefined, 5)).toEqual({ id: next.id, outcome: "replaced" });
    await late.query("commit");
    await h.store.advanceClock(1_000);
    expect(await h.start()).toMatchObject([{ jobId: next.id, input: "5" }]);
  });

  it("is not replaced from a snapshot that is older than its start", async () => {
    const h = await openHarness();
    await submitIn(h, undefined, 1);
    const stale = await session("begin isolation level repeatable read");
    expect((await submitIn(h, stale, 2)).outcome).toBe("replaced");
    await h.store.advanceClock(minute);
    await h.start();
    await submitIn(h, undefined, 3);
    expect(await h.start()).toHaveLength(1);
    await expect(submitIn(h, stale, 4)).rejects.toThrow(/serialize/);
  });
});

describe("upkeep", () => {
  const retain = (h) =>
    h.store.upkeep.retain({ succeeded: 99 * hour, cancelled: hour, failed: 99 * hour, events: hour });
  const queuesOf = async (h) => (await h.store.queues.list()).map(({ name }) => name);

  it("removes the lanes and shares of long idle queues, whose jobs can still be retried", async () => {
    const h = await openHarness();
    const id = await h.add({ queue: "once" });
    await h.add({ queue: "waiting" });
    await h.finish(await h.start(1, { queues: ["once"] }), { type: "discarded", message: "No." });
    await h.store.advanceClock(hour - minute);
    await retain(h);
    expect(await queuesOf(h)).toEqual(["once", "waiting"]);
    await h.store.advanceClock(2 * minute);
    expect(await retain(h)).toMatchObject({ more: false });
    expect(await queuesOf(h)).toEqual(["waiting"]);
    await h.store.changes.retry([id]);
    expect(idsOf(await h.start(1, { queues: ["once"] }))).toEqual([id]);
  });

  it("keeps an idle share's debt while its lane is in use", async () => {
    const h = await openHarness();
    await h.addAll([{ tenant: "debtor" }, { tenant: "square" }]);
    const started = await h.start();
    await h.store.advanceClock(20_000);
    for (const job of started) await h.finish([job], succeeded, job.tenant === "debtor" ? 20_000 : 0);
    await h.add({ tenant: "waiting" });
    await h.intake();
    await h.store.advanceClock(2 * hour);
    await retain(h);
    const { rows } = await (await session()).query(`select tenant from ${h.schema}.shares order by tenant`);
    expect(rows).toEqual([{ tenant: "debtor" }, { tenant: "waiting" }]);
  });
});
