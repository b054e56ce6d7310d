import { existsSync } from "node:fs";
import { EvenkeelError, type Store } from "@evenkeel/core";
import { hasCode, silentLogger } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { flag, integer, jsonFlag, withFlags } from "../cli/flags.js";
import { print, table } from "../cli/output.js";
import type { DatabaseOptions } from "../database/open-database.js";

export const schemaFlag = () => flag("--schema <name>", 'the PostgreSQL schema (default: "evenkeel")');

export const databaseFlags = () => [
  flag("--database-url <url>", "PostgreSQL; without it, an embedded database in --data-dir"),
  flag("--data-dir <folder>", "where the embedded database lives").default(".evenkeel"),
  schemaFlag(),
  flag("--pool-size <count>", "connections to PostgreSQL (default: 10)", integer(1)),
];

type Options = DatabaseOptions & { dataDir: string; json?: boolean };

export function addDatabaseCommands(program: Command): void {
  withFlags(
    program.command("migrate").description("bring the database's schema up to date"),
    [...databaseFlags(), jsonFlag()],
    ["migrate --database-url postgres://localhost/app"],
  ).action(migrate);

  withFlags(
    program.command("doctor").description("check the database, the sinks and the workers"),
    [
      ...databaseFlags(),
      flag("--strict", "fail on a warning too"),
      flag("--repair", "first mend counts that disagree with the jobs"),
      jsonFlag(),
    ],
    ["doctor --database-url postgres://localhost/app"],
  ).action(doctor);
}

export async function withStore<T>(options: DatabaseOptions, use: (store: Store) => Promise<T>): Promise<T> {
  const { openDatabase } = await import("../database/open-database.js");
  const { store, close } = await openDatabase(options, { logger: silentLogger });
  return use(store).finally(close);
}

async function migrate(options: Options): Promise<void> {
  // Whoever forgot the URL must not take this for a migration of their PostgreSQL.
  if (options.databaseUrl === undefined) {
    process.stderr.write(
      `With no --database-url, this migrates the embedded database in ${options.dataDir}.\n`,
    );
  }
  const { applied } = await withStore(options, (store) => store.migrate());
  print(options, { applied }, () =>
    applied.length > 0 ? `Applied ${applied.join(", ")}.` : "The schema is up to date.",
  );
}

async function doctor(options: Options & { strict?: boolean; repair?: boolean }): Promise<void> {
  if (options.databaseUrl === undefined && !existsSync(options.dataDir)) {
    const message = `There is no embedded database in ${options.dataDir}. Pass --database-url or --data-dir.`;
    throw new EvenkeelError("invalid_config", message);
  }
  const { examine } = await import("../database/doctor.js");
  const findings = await withStore(options, (store) => examine(store, options)).catch((error) => {
    if (!hasCode(error, "conflict")) throw error;
    const message = `The embedded database in ${options.dataDir} can be checked only while its server is stopped. While it runs, the dashboard shows its workers and queues.`;
    throw new EvenkeelError("conflict", message);
  });
  const ok = findings.every(({ level }) => level === "ok" || (level === "warn" && !options.strict));
  print(options, { ok, findings }, () =>
    table(findings, { CHECK: (it) => it.check, LEVEL: (it) => it.level, FINDING: (it) => it.message }),
  );
  if (!ok) process.exitCode = 1;
}
