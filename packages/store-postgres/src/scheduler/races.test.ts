import { openStore, postgresUrl, startProxy, until } from "@evenkeel/test-support";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import {
  createHarness,
  credit,
  idsOf,
  leaseMs,
  newJob,
  only,
} from "../../../contract-tests/src/store/harness.js";

const lock = { key: "k", scope: "tenant", mode: "ordered" };

async function begin(options = "") {
  const client = new pg.Client({ connectionString: postgresUrl() });
  client.on("error", () => {});
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`begin ${options}`);
  return client;
}

it("a job whose submit is uncommitted when the lock's holder finishes runs as soon as it commits", async () => {
  const h = createHarness(await openStore());
  await h.add({ lock });
  const holder = await h.start();
  const tx = await begin();
  const [{ id }] = await h.store.submits.submit([newJob({ lock })], { tx });
  await h.finish(holder);
  // Later arrivals are taken first, so intake's cursor has passed this one's transaction.
  await h.add({ tenant: "other" });
  expect(await h.start()).toHaveLength(1);
  await tx.query("commit");
  expect(idsOf(await h.start())).toEqual([id]);
});

it.each(["commit", "rollback"])(
  "a twin that an open transaction has pinned starts after its %s, and holds up no other job",
  async (end) => {
    const h = createHarness(await openStore());
    const queueingLock = { key: "q", onConflict: "replace" };
    const twin = await h.add({ queueingLock, input: '"first"' });
    const tx = await begin();
    expect(await h.store.submits.submit([newJob({ queueingLock, input: '"second"' })], { tx })).toEqual([
      { id: twin, outcome: "replaced" },
    ]);
    const free = await h.add();
    for (const expected of [[free], [], []]) {
      expect(idsOf(await h.start())).toEqual(expected);
      await h.store.advanceClock(1_000);
    }
    expect((await h.status(twin)).reason).toMatchObject({ code: "lock_held", key: "q" });
    await tx.query(end);
    expect(only(await h.start()).input).toBe(end === "commit" ? '"second"' : '"first"');
    expect((await h.events(twin)).map(({ state }) => state)).toEqual(["scheduled", "ready", "running"]);
  },
);

it("no replacement is lost, however it races with the start of its twin", async () => {
  const h = createHarness(await openStore());
  const queueingLock = { key: "q", onConflict: "replace" };
  const promised = new Map();
  const ran = new Map();
  let submitting = true;
  const run = async () => {
    for (const job of await h.start()) ran.set(job.jobId, job.input);
  };
  const dispatching = (async () => {
    while (submitting) await run();
  })();
  for (let count = 0; count < 200; count++)
    promised.set(await h.add({ queueingLock, input: `${count}` }), `${count}`);
  submitting = false;
  await dispatching;
  await h.store.advanceClock(1_000);
  await run();
  expect(ran).toEqual(promised);
});

it("G4: three replicas that run rounds at once pass no cap and lease no job twice", async () => {
  const first = await openStore();
  const others = await Promise.all([1, 2].map(() => openStore({ schema: first.schema })));
  const replicas = [first, ...others].map(createHarness);
  await first.tenants.set("acme", { cap: 5 });
  const ids = await replicas[0].addMany(150);
  const ran = [];
  let running = 0;
  let most = 0;
  await Promise.all(
    replicas.map(async (h, index) => {
      while (ran.length < ids.length) {
        const started = await h.start(3, { workerId: `worker ${index}` });
        ran.push(...idsOf(started));
        running += started.length;
        most = Math.max(most, running);
        await h.report(started);
        running -= started.length;
        await h.finish(started);
      }
    }),
  );
  expect([most, ran.sort()]).toEqual([5, ids.sort()]);
});

it("G8: a replica that freezes while it holds the scheduler lock loses it", async () => {
  const h = createHarness(await openStore());
  const url = new URL(postgresUrl());
  const proxy = await startProxy(Number(url.port));
  url.port = proxy.port;
  const frozen = await openStore({ connectionString: url.href, schema: h.store.schema });
  await frozen.rounds.run({ leaseMs });
  const id = await h.add();
  const gate = await begin();
  const { rows } = await gate.query(
    `select pg_backend_pid() as pid from ${h.store.schema}.scheduler_state for update`,
  );
  const round = frozen.rounds
    .run({ leaseMs, credits: [credit(1, { workerId: "frozen" })] })
    .catch((error) => error);
  await until(
    async () =>
      (
        await gate.query("select from pg_locks where not granted and $1 = any(pg_blocking_pids(pid))", [
          rows[0].pid,
        ])
      ).rowCount > 0,
  );
  proxy.drop();
  await gate.query("rollback");
  expect(await h.start()).toMatchObject([{ jobId: id, attempt: 1 }]);
  expect(await round).toMatchObject({ code: "unavailable" });
});

it("G8: a holder that is stuck writing to its client, where no timeout ends it, is ended by a waiter", async () => {
  const warnings = [];
  const logger = { debug() {}, info() {}, warn: (_, message) => warnings.push(message), error() {} };
  const h = createHarness(await openStore({ logger }));
  const id = await h.add();
  const holder = await begin();
  await holder.query(`select from ${h.store.schema}.scheduler_state for update`);
  holder.connection.stream.pause();
  const stuck = holder
    .query("select repeat('x', 1000000) from generate_series(1, 100)")
    .catch((error) => error);
  expect(idsOf(await h.start())).toEqual([id]);
  expect(warnings).toEqual(["ended a frozen session that held the scheduler lock"]);
  holder.connection.stream.resume();
  expect(await stuck).toBeInstanceOf(Error);
});
