import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, postgresUrl, until } from "@evenkeel/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import { credit, failure, idsOf, leaseMs, openHarness, reportOf, session } from "../../fixtures/sessions.js";
import { connect } from "../../options.js";
import { createScheduler } from "../scheduler.js";

async function open() {
  const h = await openHarness();
  const client = await session(`set search_path = ${h.schema}`);
  const sql = (text, ...values) => client.query(text, values);
  return {
    ...h,
    sql,
    /** A change to the schema, which is undone before another test is given it. */
    async refuse(table, check) {
      await sql(`alter table ${table} add constraint picky check (${check}) not valid`);
      onTestFinished(() => sql(`alter table ${table} drop constraint if exists picky`));
    },
    remove: async (id, tables) => {
      for (const table of tables) await sql(`delete from ${table} where id = $1`, id);
    },
    counts: async () => (await h.store.insight.diagnose()).find(({ check }) => check === "counts"),
    /** Runs all that can run, a few at a time. */
    async drain() {
      const ran = [];
      for (let started = await h.start(3); started.length > 0; started = await h.start(3)) {
        ran.push(...idsOf(started));
        await h.finish(started);
      }
      return ran;
    },
  };
}

const recounted = expect.stringContaining("have been recounted");
const bothTables = ["job_states", "jobs"];
const without = (ids, id) => ids.filter((each) => each !== id);

describe.each([
  { tables: bothTables, isWarm: true },
  { tables: bothTables, isWarm: false },
  { tables: ["jobs"], isWarm: true },
  { tables: ["jobs"], isWarm: false },
  { tables: ["job_states"], isWarm: true },
])("with rows deleted from $tables (warm: $isWarm)", ({ tables, isWarm }) => {
  const cool = (h) => (isWarm ? undefined : h.store.tenants.set("anyone", {}));

  it.each([1, 5])("G8: the deletion of a ready job, among %i, costs only that job", async (count) => {
    const h = await open();
    const own = await h.addMany(count);
    const others = await h.addMany(20, { tenant: "other" });
    await h.intake();
    await h.remove(own[count >> 1], tables);
    await cool(h);
    expect((await h.drain()).sort()).toEqual([...without(own, own[count >> 1]), ...others].sort());
    expect(h.logged).toEqual([recounted]);
    expect(await h.store.queues.list()).toMatchObject([{ ready: 0, running: 0 }]);
  });

  it("G8: the deletion of a job that a pause holds costs only that job", async () => {
    const h = await open();
    await h.store.jobTypes.setPaused("report", true);
    const ids = await h.addMany(5);
    await h.intake();
    await h.remove(ids[2], tables);
    await h.store.jobTypes.setPaused("report", false);
    expect(await h.drain()).toEqual(without(ids, ids[2]));
    expect(h.logged).toEqual([recounted]);
    expect(await h.store.queues.list()).toMatchObject([{ ready: 0, blocked: 0 }]);
  });

  it("G8: the deletion of a running job gives back its tenant's cap and its lock", async () => {
    const h = await open();
    await h.store.tenants.set("acme", { cap: 1 });
    const ids = await h.addMany(3, { lock: { key: "k", scope: "tenant", mode: "mutex" } });
    await h.start();
    await h.remove(ids[0], tables);
    await cool(h);
    await h.store.advanceClock(leaseMs + 1);
    await h.store.rounds.reap();
    expect(await h.drain()).toEqual(ids.slice(1));
  });

  it.each(["ordered", "mutex"])(
    "G8: the deletion of a job that waits for a lock that is %s holds up nobody behind it",
    async (mode) => {
      const h = await open();
      const ids = await h.addMany(4, { lock: { key: "k", scope: "global", mode } });
      const holder = await h.start();
      await h.remove(ids[1], tables);
      await cool(h);
      await h.finish(holder);
      expect(await h.drain()).toEqual(ids.slice(2));
    },
  );
});

it.each([
  "delete from shares where tenant = 'acme'",
  "delete from tenants where id = 'acme'",
  "delete from shares; delete from tenants",
  "delete from lanes",
  "update shares set ready = 1, backlog = 1 where tenant = 'acme'",
  "update lanes set ready = 1",
  "update job_states set state = 'cancelled', finished_at = 1 where intake_seq = (select max(intake_seq) from job_states)",
])("after `%s`, doctor names the drift, and a repair mends it", async (damage) => {
  const h = await open();
  const ids = [...(await h.addMany(4)), ...(await h.addMany(4, { tenant: "other" }))];
  await h.intake();
  expect(await h.counts()).toMatchObject({ level: "ok" });
  await h.sql(damage);
  expect(await h.counts()).toMatchObject({
    level: "fail",
    message: expect.stringContaining("doctor --repair"),
  });
  expect((await h.store.repairs.repair()).message).toMatch(/^Mended/);
  expect(await h.counts()).toMatchObject({ level: "ok" });
  expect((await h.store.repairs.repair()).message).toBe("Nothing needed repair.");
  expect(await h.drain()).toHaveLength(ids.length - (damage.includes("cancelled") ? 1 : 0));
});

it.each(["shares", "tenants", "lanes"])(
  "with its row in %s deleted, a tenant's next submit brings all its jobs back",
  async (table) => {
    const h = await open();
    const ids = await h.addMany(4);
    await h.intake();
    await h.sql(`delete from ${table}`);
    await h.store.tenants.set("anyone", {});
    ids.push(await h.add());
    expect(await h.drain()).toEqual(ids);
  },
);

it.each([
  "update job_states set run_at = 0",
  "update tenants set due_at = null",
  "update tenants set wake_at = null",
])(
  "after `%s`, doctor sees that no timer leads to a scheduled job, and a repair sets one",
  async (damage) => {
    const h = await open();
    const id = await h.add({ delayMs: 60_000 });
    await h.intake();
    expect(await h.counts()).toMatchObject({ level: "ok" });
    await h.sql(damage);
    expect(await h.counts()).toMatchObject({ level: "fail" });
    await h.store.repairs.repair();
    await h.store.advanceClock(60_000);
    expect(await h.drain()).toEqual([id]);
  },
);

it("G8: more deleted jobs than a round takes do not hold up the one that is scheduled behind them", async () => {
  const h = await open();
  await h.addMany(600, { delayMs: 60_000 });
  const id = await h.add({ delayMs: 60_000 });
  await h.intake();
  await h.sql("delete from jobs where id <> $1", id);
  await h.store.advanceClock(60_000);
  expect(await h.drain()).toEqual([id]);
});

it.each(["ordered", "mutex"])("a repair brings back the deleted line of a lock that is %s", async (mode) => {
  const h = await open();
  const ids = await h.addMany(3, { lock: { key: "k", scope: "tenant", mode } });
  const holder = await h.start();
  await h.sql(`delete from ${mode === "ordered" ? "lines" : "claims"}`);
  expect(await h.counts()).toMatchObject({ level: "fail" });
  await h.store.repairs.repair();
  await h.finish(holder);
  expect(await h.drain()).toEqual(ids.slice(1));
});

it.each([
  "delete from claims",
  "delete from permits",
  "delete from job_states where state = 'ready'",
  "delete from jobs where id = (select job_id from waiters order by intake_seq limit 1)",
])("after `%s`, a repair gets the jobs at a rate limit going again, and leaves no row", async (change) => {
  const h = await open();
  await h.addMany(4, { rateLimits: [{ key: "k", scope: "global", limit: 2, perMs: 60_000, units: 1 }] });
  await h.intake();
  await h.sql(change);
  expect(await h.counts()).toMatchObject({ level: "fail" });
  await h.store.repairs.repair();
  expect(await h.counts()).toMatchObject({ level: "ok" });
  for (let window = 0; window < 3; window++) {
    await h.drain();
    await h.store.advanceClock(62_000);
  }
  await h.intake();
  expect(await h.store.jobs.count({ states: ["ready", "blocked"] })).toBe(0);
  expect((await h.sql("select key from permits union all select key from claims")).rows).toEqual([]);
});

it("the estimate of a running job that is deleted does not stay on its tenant's claim at a global key", async () => {
  const h = await open();
  const concurrency = { key: "k", scope: "global", limit: 1, onConflict: "block" };
  const lost = await h.add({ concurrency, estCostMs: 100_000 });
  await h.start();
  await h.addMany(10, { concurrency, tenant: "rival" });
  await h.intake();
  await h.remove(lost, bothTables);
  await h.store.repairs.repair();

  const next = await h.add({ concurrency });
  expect((await h.drain()).indexOf(next)).toBeOneOf([0, 1, 2]);
});

it("a repair queues a job again whose arrival was deleted", async () => {
  const h = await open();
  const id = await h.add();
  await h.sql("delete from arrivals");
  expect((await h.counts()).message).toContain(id);
  await h.store.repairs.repair();
  expect(await h.drain()).toEqual([id]);
});

describe("under a constraint of the database's owner", () => {
  async function reportAll(h, fieldsOf) {
    const ids = await h.addMany(9);
    const started = await h.start(6);
    const reports = started.map((attempt, index) =>
      reportOf(attempt, fieldsOf(index === 1 || index === 4 ? "poison" : "fine")),
    );
    const { verdicts, assignments } = await h.store.rounds.run({
      leaseMs,
      maxLagMs: 60_000,
      reports,
      credits: [credit(3)],
    });
    expect([verdicts, assignments.length]).toEqual([Array(6).fill("applied"), 3]);
    expect(h.logged).toEqual(Array(2).fill(expect.stringContaining("refused")));
    return Promise.all(ids.slice(0, 6).map(h.status));
  }
  const statesOf = (jobs) => jobs.map(({ state }) => state);
  const expectStates = (jobs, usual, poisoned) =>
    expect(statesOf(jobs)).toEqual([usual, poisoned, usual, usual, poisoned, usual]);

  it("G8: a refused output fails its job once, with the reason, and no other", async () => {
    const h = await open();
    await h.refuse("job_states", "output not like '%poison%'");
    const jobs = await reportAll(h, (text) => ({ outcome: { type: "succeeded", output: `"${text}"` } }));
    expectStates(jobs, "succeeded", "failed");
    expect(jobs[1].errors).toMatchObject([
      { name: "RefusedByDatabase", message: expect.stringContaining('"picky"') },
    ]);
  });

  it("G8: refused progress costs only the progress", async () => {
    const h = await open();
    await h.refuse("job_states", "progress not like '%poison%'");
    const jobs = await reportAll(h, (text) => ({ progress: `"${text}"`, outcome: { type: "succeeded" } }));
    expectStates(jobs, "succeeded", "succeeded");
    expect(jobs.slice(0, 2).map(({ progress }) => progress)).toEqual(["fine", null]);
  });

  it.each([2, 3, 8])("G8: the search among %i jobs for the refused one blames no other", async (count) => {
    const h = await open();
    await h.refuse("job_states", "progress not like '%poison%'");
    const ids = await h.addMany(count);
    const reports = (await h.start()).map((attempt, index) =>
      reportOf(attempt, { progress: index === 1 ? '"poison"' : undefined, outcome: { type: "succeeded" } }),
    );
    await h.store.rounds.run({ leaseMs, reports });
    expect(await Promise.all(ids.map(h.stateOf))).toEqual(Array(count).fill("succeeded"));
  });

  it("G8: a job that another replica starts during that search is not blamed", async () => {
    const h = await open();
    await h.refuse("job_states", "output not like '%poison%'");
    const [poisoned, other] = await h.addMany(2);
    const [attempt] = await h.start(1);
    const { driver } = connect({ connectionString: postgresUrl(), schema: h.schema });
    atTestEnd(() => driver.close());
    // The round fails once as it is, and once more with a journal. The search follows that.
    let failures = 0;
    const transaction = (work, options) =>
      driver.transaction(work, options).catch(async (error) => {
        if (++failures === 2) expect(idsOf(await h.start(1))).toEqual([other]);
        throw error;
      });
    const wakeups = { publish() {}, subscribe: () => () => {} };
    const { rounds } = createScheduler({
      database: { ...driver, transaction },
      wakeups,
      logger: silentLogger,
    });
    const reports = [reportOf(attempt, { outcome: { type: "succeeded", output: '"poison"' } })];
    await rounds.run({ leaseMs, reports, credits: [credit(1, { workerId: "second" })] });
    expect([await h.stateOf(poisoned), await h.stateOf(other)]).toEqual(["failed", "running"]);
  });

  it("G8: of two outputs that are refused only together, the later fails its job", async () => {
    const h = await open();
    await h.sql("create unique index picky on job_states (output)");
    onTestFinished(() => h.sql("drop index picky"));
    const ids = await h.addMany(4);
    const reports = (await h.start()).map((attempt, index) =>
      reportOf(attempt, { outcome: { type: "succeeded", output: `${index % 3}` } }),
    );
    await h.store.rounds.run({ leaseMs, reports });
    expect(await Promise.all(ids.map(h.stateOf))).toEqual(["succeeded", "succeeded", "succeeded", "failed"]);
  });

  it("G8: a refused error costs only its text", async () => {
    const h = await open();
    await h.refuse("job_states", "errors::text not like '%poison%'");
    const jobs = await reportAll(h, (text) => ({ outcome: failure(text) }));
    expectStates(jobs, "scheduled", "scheduled");
    expect(jobs.slice(0, 2).map(({ errors }) => errors[0].name)).toEqual(["TypeError", "RefusedByDatabase"]);
  });

  it("G8: a refused event costs only its message", async () => {
    const h = await open();
    await h.refuse("outbox", "events not like '%poison%'");
    expectStates(
      await reportAll(h, (message) => ({ outcome: { type: "discarded", message } })),
      "failed",
      "failed",
    );
  });

  it.each([
    ["its intake", "state <> 'ready'", "failed"],
    ["its start", "state <> 'running'", "failed"],
    ["every state", "false", "ready"],
  ])("G8: a job that is refused in %s lets the others run", async (_, check, state) => {
    const h = await open();
    const ids = await h.addMany(5);
    await h.refuse("job_states", `id <> '${ids[2]}' or ${check}`);
    await h.intake();
    expect(await h.drain()).toEqual(without(ids, ids[2]));
    expect(await h.stateOf(ids[2])).toBe(state);
    expect(h.logged).toEqual([expect.stringContaining("refuse")]);
  });

  const rate = { key: "odd", scope: "global", limit: 9, perMs: 1_000, units: 1 };
  it.each([
    ["tenants", "id <> 'odd'", { tenant: "odd" }, "ready"],
    ["tenants", "id <> 'odd' or backlog = 0", { tenant: "odd" }, "failed"],
    ["shares", "queue <> 'odd'", { queue: "odd" }, "ready"],
    ["lanes", "queue <> 'odd'", { queue: "odd" }, "ready"],
    ["permits", "key not like '%odd%'", { lock: { key: "odd", scope: "tenant", mode: "mutex" } }, "failed"],
    ["permits", "key not like '%odd%'", { lock: { key: "odd", scope: "global", mode: "ordered" } }, "failed"],
    [
      "permits",
      "key not like '%odd%' or held = 0",
      { lock: { key: "odd", scope: "tenant", mode: "mutex" } },
      "failed",
    ],
    ["permits", "key not like '%odd%'", { rateLimits: [rate] }, "failed"],
  ])("G8: a rule on %s, that %s, costs only the jobs with %j", async (table, check, fields, state) => {
    const h = await open();
    await h.refuse(table, check);
    const before = await h.addMany(3);
    const refused = await h.addMany(3, fields);
    const after = await h.addMany(3, { tenant: "other", lock: { key: "k", scope: "tenant", mode: "mutex" } });
    expect((await h.drain()).sort()).toEqual([...before, ...after].sort());
    expect(await Promise.all(refused.map(h.stateOf))).toEqual(Array(3).fill(state));
    expect(h.logged).toContainEqual(expect.stringContaining("refuse"));

    await h.sql(`alter table ${table} drop constraint picky`);
    await h.store.repairs.repair();
    const credits = [credit(3, { queues: ["default", "odd"] })];
    const { assignments } = await h.store.rounds.run({ leaseMs, credits });
    expect(assignments.map(({ job }) => job.jobId)).toEqual(state === "ready" ? refused : []);
  });

  it("G8: a flood from a tenant whose row is refused lets another's jobs finish and start", async () => {
    const h = await open();
    const ids = await h.addMany(2);
    const started = await h.start(1);
    await h.refuse("tenants", "id <> 'odd'");
    await h.addMany(2_000, { tenant: "odd" });
    await h.finish(started);
    expect(await h.drain()).toEqual([ids[1]]);
  });

  it("G8: of a tenant's jobs that are refused only together, the later fail", async () => {
    const h = await open();
    await h.refuse("tenants", "backlog <= 3");
    const ids = [...(await h.addMany(2)), ...(await h.addMany(2, { queue: "second" }))];
    await h.intake();
    expect(await Promise.all(ids.map(h.stateOf))).toEqual(["ready", "ready", "failed", "failed"]);
  });

  it("G8: a new rule that an idle tenant's rows also break costs only the new jobs", async () => {
    const h = await open();
    await h.add({ tenant: "odd-1" });
    await h.drain();
    await h.refuse("tenants", "id not like 'odd%'");
    await h.add({ tenant: "odd-2" });
    const id = await h.add();
    expect(await h.drain()).toEqual([id]);
  });

  it("G1: a refusal of every tenant's row costs no job", async () => {
    const h = await open();
    const ids = [await h.add({ tenant: "other" })];
    await h.intake();
    await h.refuse("tenants", "false");
    ids.push(await h.add());
    await expect(h.intake()).rejects.toMatchObject({ message: expect.stringContaining('"picky"') });
    await h.sql("alter table tenants drop constraint picky");
    expect((await h.drain()).sort()).toEqual(ids.sort());
  });

  it("G8: an expired lease whose end is refused lets the reaper end the others", async () => {
    const h = await open();
    const ids = await h.addMany(3);
    await h.start();
    await h.refuse("job_states", `id <> '${ids[1]}' or errors is null`);
    await h.store.advanceClock(leaseMs + 1);
    await h.store.rounds.reap();
    expect(await Promise.all(ids.map(h.stateOf))).toEqual(["scheduled", "failed", "scheduled"]);
  });

  it("G8: a refused output fails its job under a second rule that no made-up job could meet", async () => {
    const h = await open();
    await h.refuse("job_states", "output not like '%poison%'");
    await h.sql("alter table job_states add constraint known check (tenant = 'acme')");
    onTestFinished(() => h.sql("alter table job_states drop constraint known"));
    const jobs = await reportAll(h, (text) => ({ outcome: { type: "succeeded", output: `"${text}"` } }));
    expectStates(jobs, "succeeded", "failed");
  });

  it("G1: a refusal of every job fails none of them", async () => {
    const h = await open();
    const ids = await h.addMany(3);
    const started = await h.start(2);
    await h.refuse("job_states", "state <> 'succeeded'");
    await expect(h.finish(started)).rejects.toMatchObject({ message: expect.stringContaining('"picky"') });
    await h.sql("alter table job_states drop constraint picky");
    await h.finish(started);
    await h.drain();
    expect(await Promise.all(ids.map(h.stateOf))).toEqual(Array(3).fill("succeeded"));
  });

  it("a refused cancel is the caller's error, not an outage, and fails no job", async () => {
    const h = await open();
    const id = await h.add();
    await h.refuse("job_states", "state <> 'cancelled'");
    await expect(h.store.changes.cancel([id])).rejects.toMatchObject({ code: "invalid_input" });
    expect(await h.drain()).toEqual([id]);
  });
});

describe("an arrival with another server's transaction id", () => {
  async function strand() {
    const h = await open();
    await h.add();
    await h.drain();
    const id = await h.add();
    await h.sql("update arrivals set xid = '3'");
    expect(await h.start()).toEqual([]);
    return { h, id };
  }

  it("G8: is taken in within 30 s", async () => {
    const { h, id } = await strand();
    await h.store.advanceClock(30_000);
    expect(await h.drain()).toEqual([id]);
  });

  it("G8: is taken in at once on a new connection", async () => {
    const { h, id } = await strand();
    const gate = await session("begin");
    await gate.query(`select from ${h.schema}.scheduler_state for update`);
    const round = h.start().catch(() => []);
    await until(async () => {
      const ended = await h.sql(
        "select pg_terminate_backend(pid) from pg_stat_activity where $1 = any(pg_blocking_pids(pid))",
        gate.processID,
      );
      return ended.rowCount > 0;
    });
    await gate.query("rollback");
    expect([...idsOf(await round), ...(await h.drain())]).toEqual([id]);
  });
});
