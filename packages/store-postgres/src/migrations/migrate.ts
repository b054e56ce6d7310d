import { setTimeout as sleep } from "node:timers/promises";
import { EvenkeelError } from "@evenkeel/core";
import { hasCode, messageOf } from "@evenkeel/core/kit";
import { type OpenTransaction, type Session, sqlState, statement } from "../database/database.js";
import type { Driver } from "../database/driver.js";
import { migrateRemedy } from "../database/failures.js";
import { firstFencedVersion, type Migration, migrations as released } from "./migrations.js";

const lockedOutMs = 120_000;
const patienceMs = 6 * 3_600_000;

/** Applies what is missing, each migration once however many processes call this. */
export async function migrate(
  driver: Driver,
  schema: string,
  migrations: readonly Migration[] = released,
): Promise<{ applied: string[] }> {
  const applied: string[] = [];
  let giveUpAt = performance.now() + lockedOutMs;
  for (;;) {
    const [next] = await missing(driver, schema, migrations);
    if (!next) return { applied };
    const version = migrations.indexOf(next) + 1;
    try {
      // An index is built on a second connection, while the reserved one holds the lock.
      const outcome = await driver.transaction((tx) => apply(driver, tx, schema, next, version), {
        reserved: "index" in next,
      });
      if (outcome === "applied") applied.push(next.name);
      giveUpAt = performance.now() + lockedOutMs;
      if (outcome !== "busy") continue;
    } catch (error) {
      if ("index" in next && ["57014", "25P04"].includes(sqlState(error) ?? ""))
        throw timedOut(next.name, error);
      const lockedOut = sqlState(error) === "55P03" || sqlState(error) === "40P01";
      if (!lockedOut || performance.now() > giveUpAt) throw error;
    }
    await sleep(25 + Math.random() * 100);
  }
}

/** Rejects with `schema_mismatch` unless this version may dispatch on the schema. Returns its own last migration. */
export async function checkSchema(session: Session, schema: string): Promise<string> {
  const lacking = await missing(session, schema, released);
  if (lacking.length === 0) return released.at(-1)?.name ?? "";
  const problem =
    lacking.length === released.length
      ? `The database has no Evenkeel tables in the schema "${schema}".`
      : `The schema "${schema}" is older than this version of Evenkeel: it lacks ${lacking[0]?.name}.`;
  throw new EvenkeelError("schema_mismatch", `${problem} ${migrateRemedy}`);
}

async function missing(
  session: Session,
  schema: string,
  migrations: readonly Migration[],
): Promise<Migration[]> {
  const [found] = await session.query(findSchema, [schema]);
  // One character that the encoding lacks, in one error or output, would fail every round that carried it.
  // SQL_ASCII stores any bytes as they come.
  if (found && found.encoding !== "UTF8" && found.encoding !== "SQL_ASCII") {
    throw new EvenkeelError(
      "schema_mismatch",
      `The database's encoding is ${found.encoding}, which cannot store all text. Use a database created with ENCODING 'UTF8'.`,
    );
  }
  const rows = found?.has_table ? await session.query(readApplied).catch(noneIfDropped) : [];
  const unknown = rows.find(
    (row) => !row.allows_older_code && !migrations.some(({ name }) => name === row.name),
  );
  if (unknown) {
    throw new EvenkeelError(
      "schema_mismatch",
      `The schema "${schema}" is newer than this version of Evenkeel, which does not know its migration ${unknown.name}. Upgrade Evenkeel.`,
    );
  }
  return migrations.filter(({ name }) => !rows.some((row) => row.name === name));
}

function timedOut(migration: string, cause: unknown): EvenkeelError {
  const remedy =
    "Behind a pooler in transaction mode the role's timeouts cannot be lifted, so migrate over a direct connection.";
  return new EvenkeelError("unavailable", `${migration} was cut short. ${messageOf(cause)} ${remedy}`, {
    cause,
  });
}

function noneIfDropped(error: unknown): never[] {
  if (hasCode(error, "schema_mismatch")) return [];
  throw error;
}

async function apply(
  driver: Driver,
  tx: OpenTransaction,
  schema: string,
  migration: Migration,
  version: number,
) {
  const [lock] = await tx.query(tryLock, [schema]);
  if (!lock?.taken) return "busy";
  // IF NOT EXISTS would still ask for the right to create schemas, which an owner of just this one lacks.
  const [found] = await tx.query(findSchema, [schema]);
  if (!found?.has_schema) tx.send(statement(`create schema "${schema}"`));
  if (!found?.has_table) tx.send(createLedger);
  if ((await tx.query(readApplied)).some(({ name }) => name === migration.name)) return "done";

  if ("sql" in migration) {
    // Rounds take this lock before any table's, so taking it last could deadlock with them.
    if (version > firstFencedVersion) tx.send(lockScheduler, [version]);
    await tx.query(statement(`do $migration$ begin ${migration.sql} end $migration$`, patienceMs));
  } else if (!driver.runUnhurried) {
    await tx.query(statement(`create index ${migration.index} on ${migration.on}`));
  } else {
    // The build waits for every older snapshot, and a statement that returned rows keeps its own until the next.
    await tx.query(noIdleTimeout);
    // A build that was cut short leaves an invalid index behind.
    await driver.runUnhurried(
      statement(`drop index concurrently if exists evenkeel.${migration.index}`, patienceMs),
    );
    await driver.runUnhurried(
      statement(`create index concurrently ${migration.index} on ${migration.on}`, patienceMs),
    );
  }
  tx.send(record, [migration.name]);
  if (version >= firstFencedVersion)
    tx.send(raiseFence, [migration.name, migration.allowsOlderCode ?? false, version]);
  return "applied";
}

// While DDL waits for a table, everything else queues behind it. So it gives up soon, and tries again.
const tryLock = statement<{ taken: boolean }>(`
  select pg_try_advisory_xact_lock(hashtextextended('evenkeel migrate ' || $1::text, 0)) as taken,
    set_config('lock_timeout', '500ms', true), set_config('statement_timeout', '0', true),
    (select set_config(name, '0', true) from pg_settings where name = 'transaction_timeout')`);

const noIdleTimeout = statement("set local idle_in_transaction_session_timeout = 0");

const findSchema = statement<{ has_schema: boolean; has_table: boolean; encoding: string }>(`
  select exists (select from pg_namespace where nspname = $1::text) as has_schema,
    exists (
      select from pg_class c join pg_namespace n on n.oid = c.relnamespace
      where n.nspname = $1::text and c.relname = 'evenkeel_migrations'
    ) as has_table, current_setting('server_encoding') as encoding`);

// Its name keeps it apart from an application's own ledger, should the two share a schema.
const createLedger = statement(`
  create table evenkeel.evenkeel_migrations (
    name text collate "C" primary key,
    applied_at timestamptz not null default now()
  )`);

// The column does not exist before the fence's migration.
const readApplied = statement<{ name: string; allows_older_code: boolean | null }>(`
  select name, (to_json(applied) ->> 'allows_older_code')::boolean as allows_older_code
  from evenkeel.evenkeel_migrations applied order by name`);

const lockScheduler = statement(`
  select pg_advisory_xact_lock('evenkeel.scheduler_state'::regclass::oid::integer, 1), evenkeel.check_writer($1::integer)`);

const raiseFence = statement(`
  with noted as (update evenkeel.evenkeel_migrations set allows_older_code = $2::boolean where name = $1::text)
  update evenkeel.scheduler_state
  set version = version + 1, least_writer = case when $2::boolean then least_writer else $3::integer end`);

const record = statement("insert into evenkeel.evenkeel_migrations (name) values ($1::text)");
