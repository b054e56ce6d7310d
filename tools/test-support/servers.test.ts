import { existsSync } from "node:fs";
import { connect } from "node:net";
import { Redis } from "ioredis";
import pg from "pg";
import { expect, test } from "vitest";
import {
  atTestEnd,
  findOrFetch,
  postgresUrl,
  spawnTs,
  startPostgres,
  startProxy,
  startRedis,
  uniqueName,
  until,
} from "./index.js";

async function query(url, text) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return client.query(text).finally(() => client.end());
}

const isListening = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(Boolean(socket.destroy())));
    socket.on("error", () => resolve(false));
  });

test("a private PostgreSQL takes settings and keeps its data through a crash", async () => {
  const server = await startPostgres({ settings: { work_mem: "7MB" } });
  atTestEnd(server.stop);
  await query(server.url, "create table kept as select current_setting('work_mem') as value");
  await server.restart({ immediate: true });
  expect((await query(server.url, "table kept")).rows).toEqual([{ value: "7MB" }]);
});

test("a private Redis keeps its data through a restart, unless told to come back empty", async () => {
  const server = await startRedis();
  atTestEnd(server.stop);
  const redis = new Redis(server.url, { retryStrategy: () => 20, maxRetriesPerRequest: null }).on(
    "error",
    () => {},
  );
  atTestEnd(() => redis.disconnect());
  await redis.set("key", "kept");
  await server.restart();
  expect(await redis.get("key")).toBe("kept");
  await server.restart({ empty: true });
  expect(await redis.get("key")).toBeNull();
});

test("servers and their data go away when their process is killed", async () => {
  const child = spawnTs(new URL("fixtures/hold-servers.ts", import.meta.url));
  const { data, ports } = JSON.parse((await child.waitForOutput(/^\{.*\}$/m))[0]);
  expect(existsSync(data)).toBe(true);
  await child.stop();
  await until(() => !existsSync(data));
  for (const port of ports) await until(async () => !(await isListening(port)));
});

test("the proxy loses a reply, and the statement still takes effect", async () => {
  const proxy = await startProxy(Number(new URL(postgresUrl()).port));
  const schema = uniqueName("lost");
  const sprung = proxy.dropReplyTo(/create schema/);
  await expect(query(proxy.route(postgresUrl()), `create schema ${schema}`)).rejects.toThrow();
  await sprung;
  expect((await query(postgresUrl(), `drop schema ${schema}`)).command).toBe("DROP");
});

test("the proxy refuses while cut, and holds traffic while silent", async () => {
  const proxy = await startProxy(Number(new URL(postgresUrl()).port));
  const url = proxy.route(postgresUrl());
  proxy.cut();
  await expect(query(url, "select 1")).rejects.toThrow();
  proxy.heal();
  proxy.drop("down");
  const reply = query(url, "select 1");
  expect(await Promise.race([reply, new Promise((resolve) => setTimeout(resolve, 200, "silent"))])).toBe(
    "silent",
  );
  proxy.heal();
  expect((await reply).rowCount).toBe(1);
});

test("a tool that cannot be had is an error that says what to install", async () => {
  const path = process.env.PATH;
  atTestEnd(() => Object.assign(process.env, { PATH: path }));
  process.env.PATH = "";
  const tool = { name: "absent", binaries: ["absent"], conda: "absent", debian: ["absent-server"] };
  await expect(findOrFetch(tool)).rejects.toThrow("apt-get install absent-server");
});
