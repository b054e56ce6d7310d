import { readdirSync, readFileSync } from "node:fs";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, openStore, postgresUrl, uniqueName } from "@evenkeel/test-support";
import { it } from "vitest";
import { openSession } from "../database/stack.js";
import { expectWhole } from "./expect-whole.js";

const fixtures = new URL("fixtures/", import.meta.url);
const read = (file: string) => readFileSync(new URL(file, fixtures), "utf8");
const releases = readdirSync(fixtures).flatMap((file) => file.match(/^(.*)\.sql$/)?.[1] ?? []);

/** Loads a release's dump into a new database, sets its clock back to the time of the dump, and migrates it. */
async function restore(release: string, atMs: number) {
  const database = uniqueName("restored");
  const admin = await openSession(postgresUrl());
  await admin.query(`create database "${database}"`);
  atTestEnd(() => admin.query(`drop database "${database}" with (force)`));
  const connectionString = Object.assign(new URL(postgresUrl()), { pathname: database }).href;
  const session = await openSession(connectionString);
  await session.query(read(`${release}.sql`));
  await session.query("update evenkeel.clock set offset_ms = $1", [atMs - Date.now()]);
  return openStore({ connectionString, schema: "evenkeel", logger: silentLogger });
}

it.each(releases)(
  "G1: a dump of release %s opens on another server, reads the same, and its jobs finish",
  async (release) => {
    const { atMs, reads } = JSON.parse(read(`${release}.json`));
    await expectWhole(await restore(release, atMs), reads);
  },
);
