// Records this release's stored data: pnpm tsx tests/stored-data/record.ts
// Once a release is out, its two files never change. Every later version must open them.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createPostgresStore } from "@evenkeel/store-postgres";
import { repositoryRoot, startPostgres } from "@evenkeel/test-support/servers";
import { fill } from "./fill.js";
import { readWhole } from "./read-whole.js";

const { version } = JSON.parse(
  readFileSync(join(repositoryRoot, "packages/store-postgres/package.json"), "utf8"),
);
const path = join(repositoryRoot, "tests/stored-data/fixtures", version);
const server = await startPostgres();
const store = createPostgresStore({ connectionString: server.url });
try {
  await store.migrate();
  await fill(store);
  const recorded = { atMs: Date.now(), reads: await readWhole(store) };
  const flags = ["--schema=evenkeel", "--column-inserts", "--no-owner", "--no-privileges"];
  const dump = execFileSync(join(server.bin, "pg_dump"), [...flags, server.url], { encoding: "utf8" });
  // Without psql's own commands and the settings that older servers lack, any client can run it.
  const sql = dump.replace(/^(\\|--( |$)|SET transaction_timeout).*\n/gm, "").replace(/\n{3,}/g, "\n\n");
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.sql`, `-- Made by tests/stored-data/record.ts.\n${sql.trim()}\n`);
  writeFileSync(`${path}.json`, JSON.stringify(recorded));
  execFileSync(join(repositoryRoot, "node_modules/.bin/biome"), ["format", "--write", `${path}.json`]);
  console.log(`Wrote ${path}.sql and .json`);
} finally {
  await store.close();
  await server.stop();
}
