import { setTimeout as sleep } from "node:timers/promises";
import { atTestEnd, type PostgresServer, startPostgres, until } from "@evenkeel/test-support";
import { beforeAll, expect, it } from "vitest";
import { openSession, range, startStack } from "./stack.js";

let server: PostgresServer;
beforeAll(async () => {
  server = await startPostgres({ fsync: true });
  atTestEnd(() => server.stop());
});

const sql = async (text: string) => (await openSession(server.url)).query(text);
const killBackends = () =>
  sql("select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'evenkeel'");

async function setReadOnly(value: "on" | "off") {
  await sql(`alter system set default_transaction_read_only = ${value}`);
  await sql("select pg_reload_conf()");
}

it.each([
  ["a restart", () => server.halt(), () => server.start()],
  ["a crash", () => server.halt({ immediate: true }), () => server.start()],
  ["a spell of read-only", () => setReadOnly("on"), () => setReadOnly("off")],
])(
  "G1: jobs that end during %s of the database succeed after it, with no rerun and few log lines",
  async (_, begin, end) => {
    const { dispatcher, client, runs, logged, release, runJobs } = await startStack({
      connectionString: server.url,
    });
    const held = await client.submitMany(range(5).map((input) => ({ job: "held", tenant: "acme", input })));
    await until(() => runs.length === held.length);

    await begin();
    await until(() => !dispatcher.isHealthy);
    release();
    // Long enough for a loop that neither backed off nor kept quiet to write hundreds of lines.
    await sleep(2_000);
    await end();

    expect(await Promise.all(held.map(({ id }) => client.result(id, { timeout: "50s" })))).toEqual(range(5));
    expect(await runJobs(20)).toEqual(range(20));
    expect(runs).toHaveLength(25);
    expect(dispatcher.isHealthy).toBe(true);
    expect(logged).toContain("dispatch recovered");
    expect(logged.length, logged.join("\n")).toBeLessThan(25);
  },
);

it("G1, G6: with backends killed again and again under load, each acknowledged job runs once", async () => {
  const { client, runs } = await startStack({ connectionString: server.url });
  const acknowledged: string[] = [];
  let isOver = false;
  const submitters = range(4).map(async () => {
    while (!isOver) {
      const result = await client.submit("quick", null, { tenant: "acme" }).catch((error) => {
        expect(error.code).toMatch(/^(unavailable|outcome_unknown)$/);
      });
      if (result) acknowledged.push(result.id);
      await sleep(10);
    }
  });
  for (let kills = 0; kills < 8; kills++) {
    const before = runs.length;
    await until(() => runs.length > before + 10);
    expect((await killBackends()).rowCount).toBeGreaterThan(0);
  }
  isOver = true;
  await Promise.all(submitters);

  await Promise.all(acknowledged.map((id) => client.result(id, { timeout: "50s" })));
  expect(runs).toEqual(expect.arrayContaining(acknowledged));
  expect(new Set(runs).size).toBe(runs.length);
});
