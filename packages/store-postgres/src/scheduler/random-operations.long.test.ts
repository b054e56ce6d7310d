import { keyOfName } from "@evenkeel/core/internal";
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
const oneOrBoth = (rule) =>
  fc.oneof(
    fc.tuple(rule(key)),
    fc.tuple(rule(key)),
    fc.tuple(rule(fc.constant("k2")), rule(fc.constant("k1"))),
  );
const seats = (key) =>
  fc.record({
    key,
    scope,
    limit: fc.integer({ min: 1, max: 3 }),
    onConflict: fc.constantFrom("block", "block", "discard"),
  });
// Only the steps that move the clock empty a window or end a throttle.
const periodMs = 120_000;
const rate = (key) =>
  fc.record({
    key,
    scope,
    limit: fc.constant(4),
    perMs: fc.constant(periodMs),
    units: fc.constantFrom(0.5, 1, 3),
  });
const job = fc.record({
  name,
  tenant,
  queue,
  priority: fc.integer({ min: 0, max: 2 }),
  delayMs: fc.constantFrom(0, 0, 0, 100_000),
  maxAttempts: fc.constant(3),
  backoff: fc.constantFrom(0, 100_000).map((ms) => ({ initialMs: ms, factor: 1, maxMs: ms })),
  lock: sometimes(fc.record({ key, scope, mode: fc.constantFrom("ordered", "mutex") })),
  concurrency: sometimes(oneOrBoth(seats).map((list) => (list.length === 1 ? list[0] : list))),
  rateLimits: sometimes(sometimes(oneOrBoth(rate))),
  queueingLock: sometimes(sometimes(fc.record({ key, onConflict: fc.constantFrom("keep", "replace") }))),
});
const outcome = fc.constantFrom(
  { type: "succeeded" },
  { type: "succeeded" },
  failure(),
  { type: "returned" },
  { type: "snoozed", delayMs: 100_000 },
  { type: "snoozed", delayMs: periodMs, throttledKey: "k1" },
);
const owner = fc.constantFrom(null, null, "a");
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
  weighted(7, "finish", { pick: fc.nat(), outcome, spent: sometimes(fc.record({ key, units: fc.nat(5) })) }),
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
  weighted(1, "pauseKey", {
    kind: fc.constantFrom("lock", "concurrency", "rate"),
    key,
    owner,
    paused: fc.boolean(),
  }),
  weighted(1, "setKey", {
    kind: fc.constantFrom("concurrency", "rate"),
    key,
    owner,
    limit: sometimes(fc.constantFrom(1, 5)),
  }),
  weighted(1, "expire"),
);

const nameOf = (kind, owner, key) => `${kind} ${owner ?? "*"} ${key}`;
const needsOf = (job) =>
  [
    ["lock", job.lock && { ...job.lock, limit: 1 }],
    ["concurrency", job.concurrency],
    ["rate", job.rateLimits],
  ].flatMap(([kind, rules = []]) =>
    [rules].flat().map((rule) => ({
      ...rule,
      kind,
      name: nameOf(kind, rule.scope === "global" ? null : job.tenant, rule.key),
    })),
  );
const lockOf = (job) => job.lock && needsOf(job)[0].name;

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
    let inWindow = [];
    const throttled = new Set();
    const overrides = new Map();
    const changedKeys = [];

    function hasRoom({ kind, name, limit, units = 1 }) {
      const users = (kind === "rate" ? inWindow : running)
        .flatMap(({ needs }) => needs)
        .filter((need) => need.name === name);
      const used = users.reduce((sum, need) => sum + (need.units ?? 1), 0);
      const allowed = overrides.get(name) ?? limit;
      return !paused.has(name) && !throttled.has(name) && used + Math.min(units, allowed) <= allowed;
    }
    const fits = (job) =>
      running.filter((other) => other.tenant === job.tenant).length < caps[job.tenant] &&
      needsOf(job).every(hasRoom);

    async function passTime() {
      await first.advanceClock(100_000 + leaseMs);
      inWindow = [];
      throttled.clear();
    }

    async function start(h, count, queues) {
      const started = await h.start(count, { queues });
      for (const attempt of started) {
        const job = { ...jobs.get(attempt.jobId), ...attempt };
        job.needs = needsOf(job);
        expect(fits(job) && !isPaused(job), JSON.stringify(job)).toBe(true);
        running.push(job);
        inWindow.push(job);
      }
      if (started.length < count) await expectNoneStranded(queues);
    }

    async function expectNoneStranded(queues) {
      const { rows } = await sql.query(`
      select id, state, attempt, has_waited, run_at <= now_ms() as due from job_states
      where finished_at is null and state <> 'running' and wait_key is distinct from 'steps:' order by priority, intake_seq`);
      const waiting = rows.map((row) => ({ ...jobs.get(row.id), ...row }));
      // Room may stand unused while it is kept for a job with several keys, or while a rate limit saves up for the job
      // whose turn it is, or gives that job time to start.
      const saving = await sql.query(`
      select key from permits where use ->> 'kept' is not null or (key like 'rate:%' and (use ->> 'isScarce')::boolean)`);
      const saved = new Set(
        saving.rows
          .map(({ key }) => keyOfName(key))
          .map(({ kind, tenant, key }) => nameOf(kind, tenant, key)),
      );
      const inLine = waiting.filter((job) => job.lock?.mode === "ordered" && (job.due || job.attempt > 0));
      for (const job of waiting.filter((each) => each.due && queues.includes(each.queue))) {
        const line = inLine.filter((other) => lockOf(other) === lockOf(job));
        // Which tenant is first at a global ordered lock has tests of its own.
        const isFirst =
          job.lock?.mode !== "ordered" ||
          (line[0] === job && line.every((other) => other.tenant === job.tenant));
        const mayRun =
          isFirst && fits(job) && !isPaused(job) && !needsOf(job).some(({ name }) => saved.has(name));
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
      finish(h, { pick, outcome, spent }) {
        const ended = running.splice(pick % Math.max(1, running.length), 2);
        for (const need of ended.flatMap(({ needs }) => needs)) {
          if (need.kind === "rate" && need.key === spent?.key) need.units = spent.units;
          if (need.kind !== "lock" && need.key === outcome.throttledKey) throttled.add(need.name);
        }
        return h.report(ended, { outcome, spent: spent && [spent] });
      },
      pauseKey(h, { kind, key, owner, paused: isPaused }) {
        paused[isPaused ? "add" : "delete"](nameOf(kind, owner, key));
        if (!isPaused) throttled.delete(nameOf(kind, owner, key));
        changedKeys.push({ kind, key, owner });
        return h.store.keys.setPaused({ kind, key, tenant: owner }, isPaused);
      },
      setKey(h, { kind, key, owner, limit }) {
        overrides.set(nameOf(kind, owner, key), limit);
        changedKeys.push({ kind, key, owner });
        return h.store.keys.set({ kind, key, tenant: owner }, limit ? { limit } : null);
      },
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
      async expire() {
        await passTime();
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
    for (const ref of changedKeys.splice(0)) {
      await actions.pauseKey(h, { ...ref, paused: false });
      await actions.setKey(h, ref);
    }
    while (notified.length > 0) await actions.notify(h, { pick: 0 });
    do {
      await h.finish(running.splice(0));
      await passTime();
      await start(h, 100, ["x", "y"]);
    } while (running.length > 0);
    const { rows } = await sql.query(`
    select (select count(*) from jobs) - (select count(finished_at) from job_states) as unfinished,
      (select count(*) from permits) + (select count(*) from waiters) + (select count(*) from lines) as keys,
      (select count(*) from claims) as claims,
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
