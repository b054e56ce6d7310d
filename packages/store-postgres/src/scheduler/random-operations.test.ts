import { openStore, postgresUrl } from "@evenkeel/test-support";
import fc from "fast-check";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { createHarness, failure, leaseMs } from "../../../contract-tests/src/store/harness.js";
import { spawnOf } from "../../../contract-tests/src/store/trees/tree-harness.js";

const caps = { a: 2, b: 4, c: Infinity };
const tenant = fc.constantFrom(...Object.keys(caps));
const queue = fc.constantFrom("x", "y");
const name = fc.constantFrom("m", "n");
const scope = fc.constantFrom("tenant", "global");
const key = fc.constantFrom("k1", "k2");
const sometimes = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);
const job = fc.record({
  name,
  tenant,
  queue,
  priority: fc.integer({ min: 0, max: 2 }),
  delayMs: fc.constantFrom(0, 0, 0, 100_000),
  maxAttempts: fc.constant(3),
  backoff: fc.constantFrom(0, 100_000).map((ms) => ({ initialMs: ms, factor: 1, maxMs: ms })),
  lock: sometimes(fc.record({ key, scope, mode: fc.constantFrom("ordered", "mutex") })),
  concurrency: sometimes(
    fc.record({
      key,
      scope,
      limit: fc.integer({ min: 1, max: 3 }),
      onConflict: fc.constantFrom("block", "block", "discard"),
    }),
  ),
  queueingLock: sometimes(sometimes(fc.record({ key, onConflict: fc.constantFrom("keep", "replace") }))),
});
const outcome = fc.constantFrom(
  { type: "succeeded" },
  { type: "succeeded" },
  failure(),
  { type: "returned" },
  { type: "snoozed", delayMs: 100_000 },
);
const weighted = (weight, op, fields = {}) => ({
  weight,
  arbitrary: fc.record({ op: fc.constant(op), replica: fc.nat(1), ...fields }),
});
const operation = fc.oneof(
  weighted(5, "submit", { jobs: fc.array(job, { minLength: 1, maxLength: 6 }) }),
  weighted(7, "start", {
    count: fc.integer({ min: 1, max: 8 }),
    queues: fc.constantFrom(["x"], ["y"], ["x", "y"]),
  }),
  weighted(7, "finish", { pick: fc.nat(), outcome }),
  weighted(3, "spawn", {
    pick: fc.nat(),
    child: job,
    count: fc.nat(4),
    joins: fc.constantFrom("all", "all", "failFast", "no"),
  }),
  weighted(2, "waitFor", { pick: fc.nat(), timeoutMs: sometimes(fc.constant(100_000)) }),
  weighted(1, "notify", { pick: fc.nat() }),
  weighted(2, "cancel", { pick: fc.nat() }),
  weighted(1, "retry", { pick: fc.nat() }),
  weighted(1, "pauseTenant", { tenant, paused: fc.boolean() }),
  weighted(1, "pauseQueue", { queue, paused: fc.boolean() }),
  weighted(2, "pauseType", { name, paused: fc.boolean() }),
  weighted(1, "expire"),
);

const keyOf = (job, kind) =>
  job[kind] && `${kind} ${job[kind].scope === "global" ? "*" : job.tenant} ${job[kind].key}`;
const holders = (running, job, kind) =>
  running.filter((other) => keyOf(other, kind) === keyOf(job, kind)).length;
const fits = (running, job) =>
  running.filter((other) => other.tenant === job.tenant).length < caps[job.tenant] &&
  (!job.lock || holders(running, job, "lock") === 0) &&
  (!job.concurrency || holders(running, job, "concurrency") < job.concurrency.limit);

it.each([1, 2, 3, 4, 5, 6])(
  "G4, G5: random work through two replicas passes no limit, strands no job and leaks no count (seed %i)",
  async (seed) => {
    const first = await openStore();
    const replicas = [first, await openStore({ schema: first.schema })].map(createHarness);
    const sql = new pg.Client({ connectionString: postgresUrl(), options: `-c search_path=${first.schema}` });
    await sql.connect();
    onTestFinished(() => sql.end());
    for (const [id, cap] of Object.entries(caps))
      await first.tenants.set(id, { cap: cap === Infinity ? null : cap });
    const jobs = new Map();
    const paused = new Set();
    const isPaused = (job) => [job.tenant, job.queue, job.name].some((each) => paused.has(each));
    let running = [];

    async function start(h, count, queues) {
      const started = await h.start(count, { queues });
      for (const attempt of started) {
        const job = { ...jobs.get(attempt.jobId), ...attempt };
        expect(fits(running, job) && !isPaused(job), JSON.stringify(job)).toBe(true);
        running.push(job);
      }
      if (started.length < count) await expectNoneStranded(queues);
    }

    async function expectNoneStranded(queues) {
      const { rows } = await sql.query(`
      select id, state, attempt, has_waited, run_at <= now_ms() as due from job_states
      where finished_at is null and state <> 'running' and wait_key is distinct from 'steps:' order by priority, intake_seq`);
      const waiting = rows.map((row) => ({ ...jobs.get(row.id), ...row }));
      const inLine = waiting.filter((job) => job.lock?.mode === "ordered" && (job.due || job.attempt > 0));
      for (const job of waiting.filter((each) => each.due && queues.includes(each.queue))) {
        const line = inLine.filter((other) => keyOf(other, "lock") === keyOf(job, "lock"));
        // Which tenant is first at a global ordered lock has tests of its own.
        const isFirst =
          job.lock?.mode !== "ordered" ||
          (line[0] === job && line.every((other) => other.tenant === job.tenant));
        const mayRun = isFirst && fits(running, job) && !isPaused(job);
        expect(mayRun, JSON.stringify(job)).toBe(false);
      }
      const twins = waiting
        .filter((job) => job.queueingLock && !job.has_waited)
        .map((job) => `${job.tenant} ${job.name} ${job.queueingLock.key}`);
      expect(new Set(twins).size).toBe(twins.length);
    }

    const notified = [];
    async function waitIn(h, job, step) {
      const { wait } = await h.store.steps.put(job, step);
      if (wait) await h.finish(running.splice(running.indexOf(job), 1), { type: "waiting", waits: [wait] });
    }

    const actions = {
      async spawn(h, { pick, child, count, joins }) {
        const parent = running[pick % running.length];
        if (!parent) return;
        const [name, fields] = [
          `${jobs.size} ${pick}`,
          { ...child, tenant: parent.tenant, queueingLock: undefined },
        ];
        await h.store.steps.put(parent, { ...spawnOf(count, fields), name });
        for (const { id } of (await h.store.steps.results(parent.jobId, name, { limit: 9 })).jobs)
          jobs.set(id, fields);
        if (joins !== "no") await waitIn(h, parent, { kind: "join", name, failFast: joins === "failFast" });
      },
      async waitFor(h, { pick, timeoutMs }) {
        const job = running[pick % running.length];
        if (!job) return;
        notified.push(job.jobId);
        await waitIn(h, job, { kind: "waitFor", name: "go", part: `${job.attempt}`, timeoutMs });
      },
      async notify(h, { pick }) {
        for (const jobId of notified.splice(pick % (notified.length || 1), 1))
          if (!(await h.status(jobId)).finishedAt) await h.store.steps.notify({ jobId, name: "go" });
      },
      async submit(h, step) {
        for (const [index, id] of (await h.addAll(step.jobs)).entries())
          if (!jobs.has(id)) jobs.set(id, step.jobs[index]);
      },
      start: (h, { count, queues }) => start(h, count, queues),
      finish: (h, { pick, outcome }) =>
        h.finish(running.splice(pick % Math.max(1, running.length), 2), outcome),
      cancel: (h, { pick }) => h.store.changes.cancel([...jobs.keys()].slice(-20).splice(pick % 20, 2)),
      retry: (h, { pick }) =>
        h.store.changes.retry([...jobs.keys()].splice(pick % Math.max(1, jobs.size), 8)),
      pauseTenant(h, step) {
        paused[step.paused ? "add" : "delete"](step.tenant);
        return h.store.tenants.set(step.tenant, { paused: step.paused });
      },
      pauseQueue(h, step) {
        paused[step.paused ? "add" : "delete"](step.queue);
        return h.store.queues.setPaused(step.queue, step.paused);
      },
      pauseType(h, step) {
        paused[step.paused ? "add" : "delete"](step.name);
        return h.store.jobTypes.setPaused(step.name, step.paused);
      },
      async expire(h) {
        await h.store.advanceClock(100_000 + leaseMs);
        const reaped = await Promise.all(replicas.map(({ store }) => store.rounds.reap()));
        expect(reaped[0].reaped + reaped[1].reaped).toBe(running.length);
        running = [];
      },
    };
    for (const step of fc.sample(operation, {
      seed,
      numRuns: Number(process.env.EVENKEEL_TEST_STEPS ?? 150),
      unbiased: true,
    })) {
      await actions[step.op](replicas[step.replica], step);
    }

    const [h] = replicas;
    expect((await first.insight.diagnose()).find(({ check }) => check === "counts").level).toBe("ok");
    for (const name of ["m", "n"]) await actions.pauseType(h, { name, paused: false });
    for (const id of Object.keys(caps)) await actions.pauseTenant(h, { tenant: id, paused: false });
    for (const name of ["x", "y"]) await actions.pauseQueue(h, { queue: name, paused: false });
    while (notified.length > 0) await actions.notify(h, { pick: 0 });
    do {
      await h.finish(running.splice(0));
      await first.advanceClock(100_000);
      await start(h, 100, ["x", "y"]);
    } while (running.length > 0);
    const { rows } = await sql.query(`
    select (select count(*) from jobs) - (select count(finished_at) from job_states) as unfinished,
      (select count(*) from permits) + (select count(*) from waiters) + (select count(*) from lines) as keys,
      (select count(*) from queueing_keys) + (select count(*) from replacements) + (select count(*) from arrivals) as intake,
      (select count(*) from type_pauses) as pauses,
      (select count(*) from waits) + (select count(*) from cascades where action = 'retry') as waits,
      (select sum(running + backlog) from tenants) as tenants,
      (select sum(ready + running + backlog + provisional + weight) from shares) as shares,
      (select sum(scheduled + ready + blocked + running + active_shares + total_weight) from lanes) as lanes`);
    expect(Object.entries(rows[0]).filter(([, count]) => Number(count) !== 0)).toEqual([]);
    const statuses = await Promise.all([...jobs.keys()].map(h.status));
    expect(statuses.some(({ children }) => children)).toBe(true);
    for (const { id, children } of statuses) {
      const tally = { total: 0, succeeded: 0, failed: 0, cancelled: 0 };
      for (const { state } of statuses.filter(({ parentId }) => parentId === id))
        for (const count of ["total", state]) tally[count] += 1;
      expect(children).toEqual(tally.total > 0 ? tally : null);
    }
    const seqs = new Map();
    for (const { jobId, seq } of await h.events()) {
      expect(seq).toBe((seqs.get(jobId) ?? 0) + 1);
      seqs.set(jobId, seq);
    }
    expect(seqs.size).toBe(jobs.size);
  },
);
