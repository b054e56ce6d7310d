import { chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { storeContract } from "@evenkeel/contract-tests/store";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, findOrFetch, freePort, openStore, postgresUrl, until } from "@evenkeel/test-support";
import pg from "pg";
import { beforeAll, expect, it } from "vitest";
import { libraryEnv } from "../../../tools/test-support/servers/fetch.js";
import { createThrowaway } from "../../../tools/test-support/servers/throwaway.js";
import { idsOf, openHarness } from "./fixtures/sessions.js";

let connectionString: string;

beforeAll(async () => {
  const bin = await findOrFetch({ name: "pgbouncer", binaries: ["pgbouncer"], debian: ["pgbouncer"] });
  const server = createThrowaway("pgbouncer", "SIGKILL");
  atTestEnd(() => server.remove());
  const { hostname, port: serverPort, pathname, username } = new URL(postgresUrl());
  const port = await freePort();
  const config = join(server.folder, "pgbouncer.ini");
  // Taking server connections in turn makes each transaction meet another session.
  writeFileSync(
    config,
    `[databases]
pooled = host=${hostname} port=${serverPort} dbname=${pathname.slice(1)} user=${username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 5
server_round_robin = 1
`,
  );
  // PgBouncer refuses to run as root.
  const owner = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  if (owner.uid) chownSync(server.folder, owner.uid, owner.gid);
  connectionString = `postgres://${username}@127.0.0.1:${port}/pooled`;
  await server.start(join(bin, "pgbouncer"), [config], { ...owner, env: libraryEnv(bin) }, async () => {
    const client = new pg.Client({ connectionString });
    await client.on("error", () => {}).connect();
    await client.end();
    return true;
  });
});

storeContract(async () => ({ store: await openStore({ connectionString, logger: silentLogger }) }));

it("behind PgBouncer a deaf LISTEN is noticed and logged once, and jobs still run", async () => {
  const h = await openHarness({ connectionString });
  h.store.wakeups.subscribe("work", () => {});
  const warnings = () => h.logged.filter((line) => line.includes("polling takes over"));
  await until(() => warnings().length > 0, { timeoutMs: 30_000 });
  expect(await h.store.insight.diagnose()).toContainEqual({
    check: "listen",
    level: "warn",
    message: expect.stringContaining("pooler in transaction mode"),
  });
  const id = await h.add();
  expect(idsOf(await h.start())).toEqual([id]);
  expect(warnings()).toHaveLength(1);
});
