import { newRequestId } from "@evenkeel/core/kit";
import { until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { blocksAnother, idsOf, newJob, only, openHarness, session } from "../fixtures/sessions.js";

const queueingLock = { key: "q", onConflict: "keep" };

it("G8: an open transaction with a submit keeps nothing else waiting, not even its own tenant", async () => {
  const h = await openHarness();
  await h.store.tenants.set("acme", { maxBacklog: 100 });
  const old = await h.add({ queueingLock });
  const tx = await session("begin");
  const jobs = [newJob({ idempotencyKey: "k" }), newJob({ queueingLock })];
  const [held, duplicate] = await h.store.submits.submit(jobs, { tx });
  expect(duplicate).toEqual({ id: old, outcome: "duplicate" });

  await h.store.changes.cancel([old]);
  const other = await h.add({ idempotencyKey: "other" });
  const started = await h.start();
  expect(idsOf(started)).toEqual([other]);
  await h.finish(started);
  await h.store.tenants.set("acme", { cap: 5 });
  expect(await h.store.upkeep.retain({ succeeded: 0, cancelled: 0, failed: 0, events: 0 })).toMatchObject({
    jobs: 2,
  });
  // The cancelled job's key is still pinned. A new job takes it over, and with it the wait for the commit.
  const successor = await h.add({ queueingLock });
  expect(await h.start()).toEqual([]);

  await tx.query("commit");
  await h.store.advanceClock(1_000);
  expect(idsOf(await h.start()).sort()).toEqual([held.id, successor].sort());
});

it("a refusal leaves the caller's transaction usable, and its settings as they were", async () => {
  const h = await openHarness();
  await h.store.tenants.set("acme", { maxBacklog: 1 });
  const tx = await session("begin");
  const settings = async () => (await tx.query("select name, setting from pg_settings order by name")).rows;
  await tx.query("do $$ begin end $$");
  const before = await settings();
  const { id } = only(await h.store.submits.submit([newJob()], { tx }));
  const refused = h.store.submits.submit([newJob({ idempotencyKey: "k" })], { tx });
  await expect(refused).rejects.toMatchObject({ code: "backlog_full" });
  expect(await settings()).toEqual(before);
  await tx.query("commit");
  expect(idsOf(await h.start())).toEqual([id]);
  expect(only(await h.store.submits.submit([newJob({ idempotencyKey: "k" })])).outcome).toBe("created");
});

it.each([
  ["commit", "duplicate"],
  ["rollback", "created"],
])("G6: a submit whose key an open transaction holds waits for its %s", async (end, outcome) => {
  const h = await openHarness();
  const tx = await session("begin");
  const job = newJob({ idempotencyKey: "k" });
  await h.store.submits.submit([job], { tx });
  const second = h.store.submits.submit([job]);
  await until(() => blocksAnother(tx));
  await tx.query(end);
  expect(await second).toEqual([{ id: only(await h.start()).jobId, outcome }]);
});

it("that wait has an end, after which nothing is stored, and it does not keep the pool from others", async () => {
  const h = await openHarness({ poolSize: 3 });
  const tx = await session("begin");
  await h.store.submits.submit([newJob({ queueingLock })], { tx });
  const waiting = h.addAll([{}, { queueingLock }]).catch((error) => error);
  await until(() => blocksAnother(tx));
  expect(await Promise.race([waiting, h.add()])).toBeTypeOf("string");
  expect(await waiting).toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("open transaction"),
  });
  expect(await h.store.jobs.count({})).toBe(1);
});

it.each([{}, { idempotencyKey: "k" }])(
  "G6: a repeat of %j waits for a first try that is still under way",
  async (fields) => {
    const h = await openHarness();
    const tx = await session("begin");
    const [jobs, requestId] = [[newJob(), newJob(fields)], newRequestId()];
    const first = await h.store.submits.submit(jobs, { tx, requestId });
    const repeat = h.store.submits.submit(jobs, { requestId });
    await until(() => blocksAnother(tx));
    await tx.query("commit");
    expect(await repeat).toEqual(first);
    expect(await h.start()).toHaveLength(2);
  },
);

it("a job that commits after its tenant was deleted is removed, and never starts", async () => {
  const h = await openHarness();
  await h.add();
  const tx = await session("begin");
  await h.store.submits.submit([newJob()], { tx });
  await h.store.tenants.delete("acme");
  await tx.query("commit");
  expect(await h.start()).toEqual([]);
  while ((await h.store.upkeep.purge()).more);
  expect(await h.store.jobs.count({})).toBe(0);
  expect(await h.events()).toEqual([]);
});

it("a tenant that is set again loses no job to a queueing twin that its deletion has yet to remove", async () => {
  const h = await openHarness();
  const old = await h.add({ queueingLock, delayMs: 600_000 });
  await h.intake();
  const timing = { key: "k", cron: "0 0 1 1 *", timeZone: "UTC", missed: "once", overlap: "allow" };
  await h.store.schedules.set({ ...timing, job: newJob() });
  // Holds the removal at its first step, as a large backlog would.
  const tx = await session("begin");
  await tx.query(`select from "${h.schema}".schedules for update`);
  const deleting = h.store.tenants.delete("acme");
  await until(() => blocksAnother(tx));

  await h.store.tenants.set("acme", {});
  const fresh = await h.add({ queueingLock });
  const started = idsOf(await h.start());
  await tx.query("rollback");
  await deleting;
  expect([started, await h.store.jobs.get(old)]).toEqual([[fresh], null]);
});

it.each([
  ["repeatable read", { idempotencyKey: "k" }],
  ["repeatable read", { queueingLock }],
  ["serializable", { idempotencyKey: "k" }],
])("at %s, a twin with %j from after the snapshot is a 40001, and a retry finds it", async (level, key) => {
  const h = await openHarness();
  const begin = `begin isolation level ${level}; select 1`;
  const tx = await session(begin);
  const id = await h.add(key);
  await expect(h.store.submits.submit([newJob(key)], { tx })).rejects.toMatchObject({ code: "40001" });
  await tx.query(`rollback; ${begin}`);
  expect(await h.store.submits.submit([newJob(key)], { tx })).toEqual([{ id, outcome: "duplicate" }]);
});
