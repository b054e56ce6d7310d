import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { findOrFetch, startPostgres, startRedis } from "@evenkeel/test-support/servers";
import pg from "pg";
import { nextMessage, startChild } from "./processes.js";
import { quietChart } from "./report/chart.js";
import { format, tables } from "./report/tables.js";
import type { Figure } from "./report/targets.js";
import { median } from "./timing.js";
import { preparations } from "./trials/conditions.js";
import { trials } from "./trials/trials.js";

const trialLimitMs = 20 * 60_000;
/** Minutes each, so they run only when asked for. */
const long = /^(history|tenants|memory)\//;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "3" }, all: { type: "boolean" }, chart: { type: "string" } },
});
const runs = Number(values.runs);
const chosen = Object.keys(trials).filter((name) =>
  positionals.length > 0 ? positionals.some((part) => name.includes(part)) : values.all || !long.test(name),
);
if (!Number.isInteger(runs) || runs < 1 || chosen.length === 0) {
  console.error(`Usage: bench [part of a trial's name ...] [--runs 3] [--all] [--chart file.svg]\nTrials:`);
  console.error(Object.keys(trials).join("\n"));
  process.exit(2);
}

const folder = dirname(dirname(fileURLToPath(import.meta.url)));
const peersFolder = join(folder, "peers");
execFileSync("npm", ["install", "--no-package-lock", "--ignore-scripts", "--loglevel=error"], {
  cwd: peersFolder,
  stdio: ["ignore", "ignore", "inherit"],
});
// The peers need Node 22 or later, and every contender gets the same one.
const isNode24 = (bin: string) =>
  execFileSync(join(bin, "node"), ["--version"], { encoding: "utf8" }).startsWith("v24.");
const node = join(
  await findOrFetch({ name: "node-24", binaries: ["node"], conda: "nodejs=24", installed: isNode24 }),
  "node",
);

const [postgres, redis] = await Promise.all([
  startPostgres({ fsync: true, settings: { shared_buffers: "1GB", max_wal_size: "8GB" } }),
  startRedis(),
]);
const admin = new pg.Client({ connectionString: postgres.url });
const results = new Map<string, Record<string, number>[]>();
try {
  await admin.connect();
  const { rows } = await admin.query("show server_version");
  const nodeVersion = execFileSync(node, ["--version"], { encoding: "utf8" }).trim();
  console.log(
    `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${nodeVersion}, PostgreSQL ${rows[0].server_version}`,
  );
  // Interleaved, so that a slow minute on the machine falls on every contender alike.
  for (let run = 1; run <= runs; run++) {
    for (const name of chosen.filter((each) => run === 1 || !each.startsWith("memory/"))) {
      const figures = await runTrial(name);
      results.set(name, [...(results.get(name) ?? []), figures]);
      const shown = Object.entries(figures).map(([figure, value]) => `${figure} ${format(value)}`);
      console.log(`run ${run}/${runs}  ${name}: ${shown.join(", ")}`);
    }
  }
} finally {
  await admin.end();
  await Promise.all([postgres.stop(), redis.stop()]);
}
const of: Figure = (trial, figure = "drain") =>
  median((results.get(trial) ?? []).map((run) => run[figure] ?? Number.NaN));
console.log(`\nMedians of ${runs}:\n\n${tables(of)}`);
if (values.chart) writeFileSync(values.chart, quietChart(of));

async function runTrial(name: string): Promise<Record<string, number>> {
  const template = name in preparations ? `prepared_${chosen.indexOf(name)}` : "template1";
  if (name in preparations && !results.has(name)) {
    await admin.query(`create database ${template}`);
    await runChild(name, template, true);
  }
  await admin.query("drop database if exists trial with (force)");
  await admin.query(`create database trial template ${template}`);
  await admin.query("checkpoint");
  await redis.restart({ empty: true });
  return runChild(name, "trial", false);
}

async function runChild(name: string, database: string, prepares: boolean): Promise<Record<string, number>> {
  const argument = { databaseUrl: new URL(database, postgres.url).href, redisUrl: redis.url, peersFolder };
  const child = startChild(join(folder, "dist/child.js"), { name, argument, prepares }, node);
  const exited = once(child, "exit");
  const limit = setTimeout(() => child.kill("SIGKILL"), trialLimitMs);
  try {
    return await nextMessage(child);
  } finally {
    clearTimeout(limit);
    child.kill("SIGKILL");
    await exited;
  }
}
