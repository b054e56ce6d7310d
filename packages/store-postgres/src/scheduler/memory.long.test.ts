import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, postgresUrl, startProxy, uniqueName, until } from "@evenkeel/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { join, spawnOf } from "../../../contract-tests/src/store/trees/tree-harness.js";
import {
  credit,
  failure,
  idsOf,
  leaseMs,
  newJob,
  openHarness,
  reportOf,
  session,
} from "../fixtures/sessions.js";
import { createPostgresStore } from "../index.js";
import { connect } from "../options.js";
import { usualMemory } from "./memory.js";
import { createScheduler } from "./scheduler.js";

const sometimes = (arbitrary) =>
  fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const tenant = fc.constantFrom("a", "b", "c", "d", "e");
const key = fc.constantFrom("k1", "k2");
const scope = fc.constantFrom("tenant", "global");
const seats = (key) => fc.record({ key, scope, limit: fc.constant(2), onConflict: fc.constant("block") });
const rate = (key) =>
  fc.record({
    key,
    scope,
    limit: fc.constant(6),
    perMs: fc.constant(2_000),
    units: fc.constantFrom(1, 1, 2.5),
  });
const job = fc.record({
  name: fc.constantFrom("usual", "usual", "rare"),
  tenant,
  queue: fc.constantFrom("x", "x", "y"),
  size: fc.constantFrom("sm", "sm", "md"),
  priority: fc.constantFrom(0, 0, 0, 1, -1),
  delayMs: sometimes(fc.constant(4_000)),
  estCostMs: sometimes(fc.constantFrom(10, 5_000)),
  backoff: fc.constantFrom(0, 4_000).map((ms) => ({ initialMs: ms, factor: 1, maxMs: ms })),
  lock: sometimes(sometimes(fc.record({ key, scope, mode: fc.constantFrom("ordered", "mutex") }))),
  concurrency: sometimes(fc.oneof(seats(key), fc.tuple(seats(fc.constant("k1")), seats(fc.constant("k2"))))),
  rateLimits: sometimes(
    fc.oneof(fc.tuple(rate(key)), fc.tuple(rate(fc.constant("k1")), rate(fc.constant("k2")))),
  ),
  queueingLock: sometimes(sometimes(fc.record({ key, onConflict: fc.constantFrom("keep", "replace") }))),
});
const report = fc.record({
  pick: fc.nat(),
  slotMs: fc.nat(3_000),
  outcome: fc.constantFrom(
    ...Array(4).fill({ type: "succeeded" }),
    undefined,
    failure(),
    { type: "returned" },
    { type: "snoozed", delayMs: 4_000 },
    { type: "snoozed", delayMs: 2_000, throttledKey: "k1" },
  ),
  spent: sometimes(fc.tuple(fc.record({ key, units: fc.nat(4) }))),
});
const offer = fc.record({
  count: fc.integer({ min: 1, max: 4 }),
  size: fc.constantFrom("sm", "md"),
  queues: fc.constantFrom(["x"], ["y", "x"], ["x", "y"]),
});
const request = fc.record({
  reports: fc.array(report, { maxLength: 6 }),
  credits: fc.array(offer, { maxLength: 2 }),
});
const weighted = (weight, op, fields = {}) => ({
  weight,
  arbitrary: fc.record({ op: fc.constant(op), ...fields }),
});
const operation = fc.oneof(
  weighted(20, "rounds", { requests: fc.array(request, { minLength: 1, maxLength: 2 }) }),
  weighted(4, "submit", { jobs: fc.array(job, { minLength: 1, maxLength: 40, size: "max" }) }),
  weighted(3, "wait", { ms: fc.constantFrom(300, 2_500) }),
  weighted(1, "cancel", { pick: fc.nat() }),
  weighted(1, "retry", { pick: fc.nat() }),
  weighted(6, "step", { pick: fc.nat(), kind: fc.constantFrom("join", "join", "sleep", "waitFor") }),
  weighted(2, "notify", { pick: fc.nat() }),
  weighted(1, "configure", {
    tenant,
    settings: fc.constantFrom(
      { tier: "gold" },
      { cap: 2 },
      { cap: null },
      { rate: { limit: 3, per: 2_000 } },
      { rate: null },
    ),
  }),
  weighted(2, "pauseType", { paused: fc.boolean() }),
  weighted(1, "changeKey", {
    ref: fc.record({
      kind: fc.constantFrom("rate", "concurrency"),
      key,
      tenant: fc.constantFrom(null, null, "a"),
    }),
    paused: fc.constantFrom(false, false, true),
    override: fc.constantFrom(null, { limit: 1 }, { limit: 9 }),
  }),
  weighted(1, "elsewhere", { request }),
);

/** One replica with the given memory, and another process, on a schema whose clock moves only when it is told to. */
async function openWorld(memory, { isCold = false } = {}) {
  const schema = uniqueName("memory");
  const other = createPostgresStore({ connectionString: postgresUrl(), schema, logger: silentLogger });
  const { driver } = connect({ connectionString: postgresUrl(), schema });
  const sql = await session();
  atTestEnd(async () => {
    await Promise.all([other.close(), driver.close()]);
    await sql.query(`drop schema ${schema} cascade`);
  });
  await other.migrate();
  await sql.query(`create or replace function ${schema}.now_ms() returns float8 language sql
    as 'select offset_ms + 1e12 from ${schema}.clock where id = 1'`);
  const counts = { trusted: 0 };
  const transaction = (work, options) =>
    driver.transaction((tx) => {
      const { send } = tx;
      tx.send = (statement, ...rest) => {
        if (statement.text.includes("another process has written")) counts.trusted += 1;
        send(statement, ...rest);
      };
      return work(tx);
    }, options);
  const wakeups = { publish() {}, subscribe: () => () => {} };
  const open = () =>
    createScheduler(
      { database: { ...driver, transaction }, wakeups, logger: silentLogger },
      { ...usualMemory, elapsed: () => 0, random: () => 0.5, ...memory },
    ).rounds;
  const kept = open();
  return {
    other,
    isCold,
    counts,
    run: (request) => (isCold ? open() : kept).run(request),
    elsewhere: open,
    ids: [],
    waited: [],
    running: [],
  };
}

/** Plays the steps, and returns all that each round answered, with every job named by its place among the submitted. */
async function play(world, steps, leaveMore) {
  const { other, ids, running, waited } = world;
  const answers = [];
  const note = ({ verdicts, assignments }) => {
    for (const { job, workerId } of assignments) running.push({ ...job, workerId });
    answers.push({
      verdicts,
      plan: assignments.map(({ job, workerId }) => [
        ids.indexOf(job.jobId),
        job.attempt,
        job.input,
        workerId,
      ]),
    });
  };
  const build = ({ reports, credits }, maxLagMs) => ({
    leaseMs,
    maxLagMs,
    reports: reports.flatMap(({ pick, slotMs, outcome, spent }) => {
      const index = pick % running.length;
      if (running.length === 0) return [];
      return reportOf(outcome ? running.splice(index, 1)[0] : running[index], { slotMs, outcome, spent });
    }),
    credits: credits.map((each, index) => ({ ...each, workerId: `worker ${index}`, session: 1 })),
  });
  // A round that plans from memory may leave what has just arrived, or come due, to the next. So each world first
  // catches up, and from there they must agree.
  const catchUp = async () => {
    while ((await world.run({ leaseMs })).more);
  };
  const actions = {
    async rounds(step) {
      const built = step.requests.map((each) => build(each, 60_000));
      // A round may itself leave something to the next: a nudge, or a key's turn. The cold world finds out which do,
      // and in every world those go alone.
      if (world.isCold || leaveMore.has(step)) {
        const first = await world.run(built.shift());
        note(first);
        if (world.isCold && first.more) leaveMore.add(step);
        if (leaveMore.has(step)) await catchUp();
      }
      // The second is made before the first has ended, and so overlaps it where it can.
      for (const result of await Promise.all(built.map(world.run))) note(result);
      await catchUp();
    },
    async submit({ jobs }) {
      const given = jobs.map((each, index) => newJob({ ...each, input: `${ids.length + index}` }));
      for (const { id } of await other.submits.submit(given)) ids.push(id);
      await catchUp();
    },
    wait: ({ ms }) => other.advanceClock(ms).then(catchUp),
    cancel: ({ pick }) => other.changes.cancel(ids.slice(-30).splice(pick % 30, 3)).then(catchUp),
    retry: ({ pick }) => other.changes.retry(waited.slice(pick % waited.length)).then(catchUp),
    async step({ pick, kind }) {
      const [job] = running.splice(pick % running.length, 1);
      if (!job) return;
      const name = `${job.attempt}`;
      if (kind === "join") {
        await other.steps.put(job, { ...spawnOf(pick % 5, { queue: job.queue }), name });
        for (const { id } of (await other.steps.results(job.jobId, name, { limit: 9 })).jobs) ids.push(id);
        await catchUp();
      }
      const { wait } = await other.steps.put(job, {
        ...join,
        kind,
        name: kind === "waitFor" ? "go" : name,
        delayMs: 2_000,
      });
      const outcome = wait ? { type: "waiting", waits: [wait] } : { type: "returned" };
      waited.push(job.jobId);
      note(await world.run({ leaseMs, maxLagMs: 60_000, reports: [reportOf(job, { outcome })] }));
      await catchUp();
    },
    async notify({ pick }) {
      const jobId = waited[pick % waited.length];
      if (!jobId || (await other.jobs.get(jobId)).finishedAt) return;
      await other.steps.notify({ jobId, name: "go" });
      await catchUp();
    },
    configure: ({ tenant, settings }) => other.tenants.set(tenant, settings),
    pauseType: ({ paused }) => other.jobTypes.setPaused("rare", paused).then(catchUp),
    async changeKey({ ref, paused, override }) {
      await other.keys.setPaused(ref, paused);
      await other.keys.set(ref, override);
      await catchUp();
    },
    async elsewhere({ request }) {
      const replica = world.elsewhere();
      note(await replica.run(build(request, 0)));
      while ((await replica.run({ leaseMs })).more);
    },
  };
  for (const step of steps) await actions[step.op](step);
  return answers;
}

it.each([1, 2, 3])("warm, cold and partly loaded ledgers give the same plans (seed %i)", async (seed) => {
  const steps = fc.sample(operation, {
    seed,
    numRuns: Number(process.env.EVENKEEL_TEST_STEPS ?? 150),
    unbiased: true,
  });
  const worlds = await Promise.all([
    openWorld({}, { isCold: true }),
    openWorld({}),
    openWorld({ maxReady: 1, maxTenants: 5 }),
  ]);
  const leaveMore = new Set();
  const cold = await play(worlds[0], steps, leaveMore);
  const [warm, partly] = await Promise.all(worlds.slice(1).map((world) => play(world, steps, leaveMore)));
  expect(leaveMore.size).toBeLessThan(steps.filter(({ op }) => op === "rounds").length / 2);
  expect(warm).toEqual(cold);
  expect(partly).toEqual(cold);
  expect(cold.flatMap(({ plan }) => plan).length).toBeGreaterThan(100);
  expect(worlds[0].waited.length).toBeGreaterThan(5);
  expect(worlds.map(({ counts }) => counts.trusted > 40)).toEqual([false, true, true]);
});

async function openWarm(jobs, options = {}) {
  const h = await openHarness(options);
  const ids = await h.addMany(jobs);
  const run = (count, finished = [], maxLagMs = 60_000) =>
    h.store.rounds.run({
      leaseMs,
      maxLagMs,
      credits: [credit(count)],
      reports: finished.map(({ job, workerId }) =>
        reportOf({ ...job, workerId }, { outcome: { type: "succeeded" } }),
      ),
    });
  await h.intake();
  return { h, ids, run };
}

const jobsOf = ({ assignments }) => idsOf(assignments.map(({ job }) => job));

it("a warm round writes to the database once, and reads its next jobs ahead in the same trip", async () => {
  const url = new URL(postgresUrl());
  const proxy = await startProxy(Number(url.port));
  url.port = proxy.port;
  const wakeups = { publish() {}, subscribe: () => () => {} };
  const { h, ids, run } = await openWarm(400, { connectionString: url.href, wakeups });
  // Another process's change leaves the ledger with none of the jobs.
  const other = await openHarness({ schema: h.schema });
  await other.store.tenants.set("other", {});
  let last = await run(5);
  const ran = jobsOf(last);
  const next = async () => {
    last = await run(5, last.assignments);
    ran.push(...jobsOf(last));
  };
  for (let round = 0; round < 10; round++) await next();

  for (let round = 0; round < 30; round++) {
    const count = () => other.store.jobs.count({ states: ["succeeded"] });
    const before = await count();
    // With no answer at all from the database, the round still commits.
    proxy.drop("down");
    const unanswered = next();
    await until(async () => (await count()) > before);
    proxy.heal();
    await unanswered;
  }
  expect(ran).toEqual(ids.slice(0, ran.length));
});

it("a round that overlaps one which another process has outdated is planned again too, in its order", async () => {
  const { h, ids, run } = await openWarm(6);
  const first = await run(1);
  await (await openHarness({ schema: h.schema })).store.changes.cancel([ids[1]]);
  const results = await Promise.all([run(1, first.assignments), run(2)]);
  expect(results.map(jobsOf)).toEqual([[ids[2]], [ids[3], ids[4]]]);
  expect(results[0].verdicts).toEqual(["applied"]);
  expect(h.logged).toEqual([]);
});

it("a round that plans from memory notices a moved clock, and asks for another round when it finds a new job", async () => {
  const { h, ids, run } = await openWarm(2);
  const first = await run(1);
  await h.store.advanceClock(3_600_000);
  const second = await run(1, first.assignments);
  expect((await h.status(ids[1])).startedAt.getTime()).toBeGreaterThan(Date.now() + 3_000_000);

  for (let round = 0; round < 4; round++) await run(0);
  const id = await h.add();
  const third = await run(1, second.assignments, 25);
  // On a slow machine the lag has passed, and it looks first.
  expect(third.more ? jobsOf(await run(1)) : jobsOf(third)).toEqual([id]);
});

it("calls that wait together share a round, and each gets its own verdicts and jobs", async () => {
  const { h, ids } = await openWarm(7);
  const [mine, yours] = [...(await h.start(1, { workerId: "a" })), ...(await h.start(1, { workerId: "b" }))];
  const call = (workerId, count, reports) =>
    h.store.rounds.run({ leaseMs, reports, credits: [credit(count, { workerId })] });
  const done = (attempt) => reportOf(attempt, { outcome: { type: "succeeded" } });
  const results = await Promise.all([
    call("c", 1, []),
    call("a", 1, [done(mine), done(mine)]),
    call("b", 2, [done(yours)]),
    call("a", 2, []),
  ]);
  expect(results.map(jobsOf)).toEqual([[ids[2]], [ids[3]], [ids[4], ids[5]], [ids[6]]]);
  expect(results.map(({ verdicts, ended }) => [verdicts, ended.length])).toEqual([
    [[], 0],
    [["applied", "stale"], 1],
    [["applied"], 1],
    [[], 0],
  ]);
  const { rows } = await (await session()).query(`select count(*) from ${h.schema}.outbox`);
  expect(Number(rows[0].count)).toBe(5);
});
