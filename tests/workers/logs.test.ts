import { limits } from "@evenkeel/core";
import { silentLogger } from "@evenkeel/core/kit";
import { postgresUrl, until } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import pg from "pg";
import { beforeAll, expect, test, vi } from "vitest";
import { gate, module, startCluster } from "./fixtures/cluster.js";

let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => {
  cluster = await startCluster({ lease: "30s" });
});

async function session({ onTestFinished }) {
  const client = new pg.Client(postgresUrl());
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`set search_path = ${cluster.store.schema}`);
  return client;
}

test.for(["none", "process"])(
  "with isolation %s, a flood keeps its newest lines and counts the rest",
  async (isolation, context) => {
    const { submit, worker, client, tenant } = cluster.scope(context);
    const logger = { ...silentLogger, info: vi.fn() };
    await worker({ module, isolation, logger });
    const id = await submit("log", { lines: 20_000 });
    await client.result(id);
    const { lines, dropped } = await until(async () => {
      const log = await client.logs(id);
      return log.lines.at(-1)?.fields.n === 20_000 && log;
    });
    expect(lines.length + dropped).toBe(20_000);
    expect(lines.length).toBeLessThanOrEqual(limits.logLines);
    expect(logger.info).toHaveBeenCalledWith(
      { id, name: "log", tenant, attempt: 1, fields: { n: 1 } },
      "line",
    );
  },
);

test("lines outlive the crash of their process, under each attempt, and go with their job", async (context) => {
  const { submit, worker, client, final } = cluster.scope(context);
  await worker({ module });
  const id = await submit("log", { lines: 2, exit: true }, { maxAttempts: 2 });
  await final(id);
  const { lines } = await client.logs(id);
  expect(lines.map(({ attempt, fields }) => `${attempt}.${fields.n}`)).toEqual(["1.1", "1.2", "2.1", "2.2"]);
  await client.delete(id);
  expect((await (await session(context)).query("select from logs where job_id = $1", [id])).rowCount).toBe(0);
});

test("while lines cannot be stored, jobs finish, and a new stream brings their lines once", async (context) => {
  const { submit, worker, client, proxy } = cluster.scope(context);
  const [blocker, link] = [await session(context), await proxy()];
  await blocker.query("begin; lock table logs");
  await worker({ module, isolation: "none", port: link.port });
  const ids = [await submit("log", { lines: 3 }), await submit("log", { lines: 3 })];
  for (const id of ids) await client.result(id);
  link.cut();
  link.heal();
  await client.result(await submit("echo"));
  await blocker.query("commit");
  await client.result(await submit("log", { lines: 1 }));
  for (const id of ids) await until(async () => (await client.logs(id)).lines.length === 3);
});

test("a line is readable while its job runs", async (context) => {
  const { submit, worker, client } = cluster.scope(context);
  const { handlers, run } = gate("job");
  await worker({ handlers });
  const id = await submit("job");
  (await run()).job.log.warn("halfway");
  expect(await until(async () => (await client.logs(id)).lines[0])).toMatchObject({
    level: "warn",
    message: "halfway",
  });
});

test("a logger that throws fails no job", async (context) => {
  const { submit, worker, client } = cluster.scope(context);
  const logger = { ...silentLogger, debug: () => JSON.parse("{") };
  await worker({ logger, handlers: [handle("job", ({ log }) => log.debug("text"))] });
  expect(await client.result(await submit("job", null, { maxAttempts: 1 }))).toBe(null);
});
