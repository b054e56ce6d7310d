import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  atTestEnd,
  postgresUrl,
  repositoryRoot,
  spawnTs,
  temporaryFolder,
  uniqueName,
} from "@evenkeel/test-support";
import pg from "pg";
import { expect, test } from "vitest";

const readme = readFileSync(join(repositoryRoot, "README.md"), "utf8");
const firstBlock = (language: string) => readme.match(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}`, "ms"))[1];

// The sample uses the default schema, so it gets a whole database.
async function emptyDatabase() {
  const name = uniqueName("readme");
  const admin = new pg.Client({ connectionString: postgresUrl() });
  await admin.connect();
  atTestEnd(async () => {
    await admin.query(`drop database if exists "${name}" with (force)`).finally(() => admin.end());
  });
  await admin.query(`create database "${name}"`);
  return Object.assign(new URL(postgresUrl()), { pathname: name }).href;
}

test("the README's code prints what the README says, and exits", async () => {
  const parts = firstBlock("ts").split(/"postgres:[^"]*"/);
  expect(parts).toHaveLength(2);
  const file = join(temporaryFolder(), "readme.mts");
  writeFileSync(file, parts.join(JSON.stringify(await emptyDatabase())));

  const child = spawnTs(file);

  expect(await child.exited, child.output).toEqual({ code: 0, signal: null });
  expect(child.stdoutText).toBe(firstBlock("text"));
});
