import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, startPostgres, temporaryFolder, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { run } from "../../apps/server/src/fixtures/command.js";
import { openSession } from "../database/stack.js";
import { startBalancer } from "../faults/balancer.js";
import { readRuns } from "../faults/journal.js";
import { flagsOf, handlers } from "../faults/member.js";
import { released, requireReleased, startMember, startReplica } from "./released.js";

const { createClient } = requireReleased("@evenkeel/client");
const { createPostgresStore } = requireReleased("@evenkeel/store-postgres");
const patiently = (check, message) => until(check, { timeoutMs: 90_000, message });

it("G1: a rolling upgrade from the release, under load, loses no job and reruns none", async () => {
  const postgres = await startPostgres();
  atTestEnd(postgres.stop);
  const urlFor = (name) => `${postgres.url}?application_name=${name}`;
  // No lease is renewed between the migration and the start of a new replica, which is slow on a busy machine.
  const lease = "1m";
  const startTwo = (name, code) =>
    Promise.all(
      [0, 1].map((n) => startReplica(`${name}-${n}`, code, { "database-url": urlFor(name), lease })),
    );

  // Everything is the release's at first.
  const oldReplicas = await startTwo("released", released);
  const writersSinceMigration = await auditWriters(postgres.url);
  const ports = oldReplicas.map(({ port }) => port);
  const balancer = await startBalancer(ports);
  atTestEnd(balancer.stop);
  const url = `grpc://127.0.0.1:${balancer.port}`;
  const folder = temporaryFolder();
  const workers = await Promise.all(
    ["none", "process"].map((isolation) => {
      const name = `worker-${isolation}`;
      const args = ["worker", handlers, ...flagsOf({ url, isolation, slots: 3, queues: `${name},default` })];
      return startMember(name, { code: released, args, readyText: "working", folder });
    }),
  );
  const store = createPostgresStore({ connectionString: urlFor("application"), logger: silentLogger });
  atTestEnd(() => store.close());
  const [local, remote] = [startLoad({ store }), startLoad({ url })];
  const { client } = local;

  const giveEachWorker = (input) => Promise.all(workers.map(({ name }) => local.submit(input, name)));
  const reach = (state, ids) =>
    patiently(
      async () => (await Promise.all(ids.map((id) => client.status(id)))).every((job) => job.state === state),
      () => `${ids} to be ${state}. The workers printed:\n${workers.map(({ output }) => output).join("")}`,
    );
  async function moreLoad() {
    const goals = [local, remote].map((load) => ({ load, count: load.ids.length + 40 }));
    const isMet = () => goals.every(({ load, count }) => load.ids.length >= count);
    await patiently(isMet, () => `more submits: ${[...local.errors, ...remote.errors]}`);
  }

  await patiently(() => local.ids.length > 0, "the load's first submit");
  // These two run from before the migration until the last released replica has gone.
  const spanning = await giveEachWorker({ workMs: 3_600_000 });
  await reach("running", spanning);
  await client.tenants.set("tenant-0", { cap: 2 });
  await moreLoad();
  await reach("succeeded", [local.ids[0], remote.ids[0]]);

  expect(await run(["migrate", "--database-url", postgres.url])).toMatchObject({ code: 0 });
  const areUnready = async () =>
    (await Promise.all(oldReplicas.map(({ get }) => get("/readyz")))).every(({ status }) => status === 503);
  await patiently(areUnready, "the released replicas to turn unready");
  const refusal = { code: "schema_mismatch", message: expect.stringContaining("Upgrade Evenkeel") };
  await expect(client.cancel(spanning[0])).rejects.toMatchObject(refusal);
  await expect(client.tenants.set("tenant-0", { cap: 1 })).rejects.toMatchObject(refusal);

  // The balancer ignores readiness, so a worker may meet a released replica again before it finds a new one.
  const newReplicas = await startTwo("upgraded", "sources");
  ports.push(...newReplicas.map(({ port }) => port));
  await reach("succeeded", await giveEachWorker({}));
  await moreLoad();
  expect(await areUnready()).toBe(true);

  ports.splice(0, oldReplicas.length);
  await Promise.all(oldReplicas.map(({ process }) => process.end("SIGTERM")));
  await moreLoad();
  expect(await remote.client.tenants.get("tenant-0")).toMatchObject({ cap: 2 });
  await remote.client.tenants.set("tenant-0", { cap: 3 });

  writeFileSync(join(folder, "hurry"), "");
  await Promise.all([local.stop(), remote.stop()]);
  const unfinished = { state: ["scheduled", "ready", "blocked", "running"] };
  await patiently(async () => (await client.jobs.count(unfinished)) === 0, "the last jobs to finish");

  const ids = [...local.ids, ...remote.ids].sort();
  const runs = readRuns(folder);
  expect([...local.errors, ...remote.errors]).toEqual([]);
  expect(runs.map(({ jobId }) => jobId).sort()).toEqual(ids);
  expect(runs.filter(({ completed }) => !completed)).toEqual([]);
  expect(await client.jobs.count({ state: ["succeeded"] })).toBe(ids.length);
  expect(await client.jobs.count()).toBe(ids.length);
  expect(await writersSinceMigration()).toEqual(["upgraded"]);
  const lasting = [...workers, ...newReplicas.map(({ process }) => process)];
  expect(lasting.flatMap((member) => member.complaints())).toEqual([]);
});

/** A released client that submits and reads until it is stopped, and keeps what it was told. */
function startLoad(options) {
  const client = createClient({ ...options, logger: silentLogger });
  const [ids, errors] = [[], []];
  let isStopped = false;

  async function submit(input, queue = "default", rules = {}) {
    const { id } = await client.submit("work", input, { tenant: queue, queue, ...rules });
    ids.push(id);
    return id;
  }

  // A connection keeps the statements that it has prepared, and a migration could make any of them invalid.
  const reads = [
    () => client.jobs.list({}, { limit: 5 }),
    () => client.jobs.count({ tenant: "tenant-1" }),
    () => client.tenants.list(),
    () => client.tiers.list(),
    () => client.queues.list(),
    () => client.schedules.list(),
  ];
  async function act(turn) {
    const key = `${Object.keys(options)}-${turn}`;
    const rules = [
      {},
      { lock: "account" },
      { idempotencyKey: key },
      { queueingLock: { key } },
      { delay: 200 },
    ];
    const tenant = `tenant-${turn % 3}`;
    const id = await submit({ workMs: 5 }, "default", { tenant, ...rules[turn % rules.length] });
    expect(await client.status(id)).toMatchObject({ id, tenant });
    await reads[turn % reads.length]();
  }

  const acting = (async () => {
    for (let turn = 0; !isStopped; turn++) {
      await act(turn).catch((error) => errors.push(error));
      await sleep(10);
    }
  })();
  function stop() {
    isStopped = true;
    return acting;
  }
  atTestEnd(() => stop().then(() => client.close()));
  return { client, ids, errors, submit, stop };
}

/** Has the database note who commits a job's state or an event once the schema is newer than it is now. */
async function auditWriters(url) {
  const session = await openSession(url);
  const countMigrations = "select count(*) from evenkeel.evenkeel_migrations";
  const [{ count }] = (await session.query(countMigrations)).rows;
  await session.query(`
    begin;
    select from evenkeel.scheduler_state for update;
    create table public.writers (name text);
    create function public.note_writer() returns trigger language plpgsql as $$
    begin
      insert into public.writers select current_setting('application_name') where (${countMigrations}) > ${count};
      return null;
    end $$;
    create trigger audit after insert or update or delete on evenkeel.job_states
      for each row execute function public.note_writer();
    create trigger audit after insert on evenkeel.outbox for each row execute function public.note_writer();
    commit`);
  return async () => (await session.query("select distinct name from writers")).rows.map(({ name }) => name);
}
