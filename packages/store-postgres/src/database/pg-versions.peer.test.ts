import { execFile } from "node:child_process";
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import {
  atTestEnd,
  openStore,
  postgresUrl,
  repositoryRoot,
  temporaryFolder,
  until,
} from "@evenkeel/test-support";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { createHarness, failure, idsOf, openHarness } from "../fixtures/sessions.js";

const packageFolder = join(repositoryRoot, "packages/store-postgres");
const range = JSON.parse(readFileSync(join(packageFolder, "package.json"), "utf8")).dependencies.pg;

async function install(dependencies: Record<string, string>) {
  const folder = temporaryFolder();
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ dependencies, allowScripts: { libpq: true } }),
  );
  // pg-native is compiled against the headers that came with this Node.
  const env = { ...process.env, npm_config_nodedir: join(realpathSync(process.execPath), "../..") };
  await promisify(execFile)("npm", ["install", "--no-audit", "--no-fund"], { cwd: folder, env });
  return { folder, require: createRequire(join(folder, "package.json")) };
}

/** Statements go out singly, then as batches, and also fail. */
async function expectJobsToRun(store) {
  const h = createHarness(store);
  let heard = 0;
  store.wakeups.subscribe("cancel", () => heard++);
  await until(() => heard > 0);
  for (let pass = 0; pass < 3; pass++) {
    const ids = await h.addMany(2, { input: "[1]", maxAttempts: 1 });
    const started = await h.start();
    expect(idsOf(started)).toEqual(ids);
    await h.finish(started.slice(0, 1));
    await h.finish(started.slice(1), failure());
    expect(await Promise.all(ids.map(h.status))).toMatchObject([
      { state: "succeeded", attempt: 1, input: [1] },
      { state: "failed" },
    ]);
  }
  expect(await h.events()).toHaveLength(18);
  expect(await store.jobs.count({})).toBe(6);
}

// The store sends its batches through parts of pg that are not documented.
it.each([
  ["oldest", range.replace("^", "")],
  ["newest", range],
])(
  "the store works on the %s pg in its range, with a query_timeout",
  async (_, pg) => {
    const { folder, require } = await install({ pg });
    const outfile = join(folder, "store.cjs");
    const entryPoints = [join(packageFolder, "src/index.ts")];
    const tsconfig = join(repositoryRoot, "tsconfig.json");
    await build({ entryPoints, outfile, tsconfig, bundle: true, platform: "node", external: ["pg"] });
    const warnings = [];
    const logger = { debug() {}, info() {}, warn: (...line) => warnings.push(line), error() {} };
    const { schema } = await openStore();
    const connectionString = `${postgresUrl()}?query_timeout=2000`;
    const store = require(outfile).createPostgresStore({ connectionString, schema, logger });
    atTestEnd(() => store.close());
    await expectJobsToRun(store);
    await sleep(2_100);
    expect([await createHarness(store).start(), warnings]).toEqual([[], []]);
  },
  300_000,
);

it("the store works on a pg.native pool, and leaves its parsers as they were", async () => {
  const { require } = await install({ pg: range, "pg-native": "^3" });
  const pool = new (require("pg").native.Pool)({ connectionString: postgresUrl(), max: 4 });
  atTestEnd(() => pool.end());
  const { store } = await openHarness({ pool });
  await expectJobsToRun(store);
  expect((await pool.query("select 1::bigint as one")).rows).toEqual([{ one: "1" }]);
}, 300_000);
