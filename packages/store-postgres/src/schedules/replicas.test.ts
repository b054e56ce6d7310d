import { openStore } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { newJob, only, openHarness, session } from "../fixtures/sessions.js";

const timing = { key: "k", cron: "0 0 1 1 *", timeZone: "UTC", missed: "once", overlap: "allow" };
const yearMs = 366 * 86_400_000;

async function openReplicas() {
  const h = await openHarness();
  const stores = [h.store, await openStore({ schema: h.schema }), await openStore({ schema: h.schema })];
  async function fireAll() {
    let fired = 0;
    await Promise.all(
      stores.map(async (store) => {
        for (let more = true; more; ) {
          const result = await store.schedules.fire();
          fired += result.fired;
          more = result.more;
        }
      }),
    );
    return fired;
  }
  return { ...h, fireAll, sql: await session(`set search_path = "${h.schema}"`) };
}

it.each([
  ["30 2 * * *", "2027-03-14T05:00Z", "2027-03-14T07:00Z"],
  ["30 1 * * *", "2027-11-07T04:00Z", "2027-11-07T05:30Z"],
])("in New York, %s fires once on three replicas in the night from %s", async (cron, from, tick) => {
  const h = await openReplicas();
  await h.sql.query("update clock set offset_ms = $1::float8 - now_ms()", [Date.parse(from)]);
  await h.store.schedules.set({ ...timing, cron, timeZone: "America/New_York", job: newJob() });
  for (let step = 0; step < 16; step++) {
    await h.store.advanceClock(15 * 60_000);
    await h.fireAll();
  }
  expect(only(await h.start()).scheduledForMs).toBe(Date.parse(tick));
});

it("10,000 tenants' schedules that are due in the same second all fire once", async () => {
  const h = await openReplicas();
  await h.store.schedules.set({ ...timing, job: newJob() });
  await h.sql.query(`
    insert into schedules (tenant, key, cron, time_zone, missed, overlap, job, next_at, due_at)
    select 't' || n, key, cron, time_zone, missed, overlap, replace(job, 'acme', 't' || n), next_at, due_at
    from schedules, generate_series(2, 10000) n`);
  await h.store.advanceClock(yearMs);
  expect(await h.fireAll()).toBe(10_000);
  const { rows } = await h.sql.query(
    "select count(*)::int as jobs, count(distinct tenant)::int as tenants from jobs",
  );
  expect(rows).toEqual([{ jobs: 10_000, tenants: 10_000 }]);
});

it("a tick does not fire again when the clock steps back, even for a re-created schedule", async () => {
  const h = await openReplicas();
  await h.store.schedules.set({ ...timing, job: newJob() });
  await h.store.advanceClock(yearMs);
  expect(await h.fireAll()).toBe(1);
  await h.store.schedules.delete("acme", "k");
  await h.sql.query("update clock set offset_ms = 0");
  await h.store.schedules.set({ ...timing, job: newJob() });
  await h.store.advanceClock(yearMs);
  expect(await h.fireAll()).toBe(0);
});

it("G8: schedules that are broken, or whose key an open transaction holds, harm no other", async () => {
  const h = await openHarness();
  const queueingLock = { key: "q", onConflict: "keep" };
  for (const tenant of ["a", "held", "unreadable", "unstorable", "z"]) {
    await h.store.schedules.set({ ...timing, job: newJob({ tenant, queueingLock }) });
  }
  const tx = await session(`
    update "${h.schema}".schedules set time_zone = 'Mars/Olympus' where tenant = 'unreadable';
    update "${h.schema}".schedules set job = replace(job, '"sm"', '"xl"') where tenant = 'unstorable'`);
  await tx.query("begin");
  await h.store.submits.submit([newJob({ tenant: "held", queueingLock })], { tx });
  await h.store.advanceClock(yearMs);
  expect(await h.store.schedules.fire()).toMatchObject({ fired: 2 });
  expect((await h.start()).map(({ tenant }) => tenant).sort()).toEqual(["a", "z"]);
  expect(h.logged.join()).toContain("A schedule cannot fire");

  await tx.query("rollback");
  await h.store.advanceClock(1_000);
  await h.store.schedules.fire();
  expect(only(await h.start()).tenant).toBe("held");
});
