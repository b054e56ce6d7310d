import type { Finding } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { statement } from "../database/database.js";
import type { Driver } from "../database/driver.js";
import { only } from "../database/indexed.js";
import { checkSchema } from "../migrations/migrate.js";
import type { Connected } from "../options.js";
import { judgeCounts } from "../scheduler/heal/repairs.js";
import { findMisreadSchedules } from "../schedules/find-misread.js";
import { openLine } from "../wakeups/listener.js";
import { checkPool } from "./check-pool.js";

type Verdict = [level: Finding["level"], message: string];

const oldSnapshotMs = 30_000;
const oldSnapshotTransactions = 10_000;

/** Never rejects: what fails is a finding. `notifies`: wake-ups travel by LISTEN and NOTIFY. */
export async function diagnose(connected: Connected, notifies: boolean): Promise<Finding[]> {
  const { driver, schema } = connected;
  const findings: Finding[] = [];
  async function look(check: string, judge: () => Promise<Verdict>, onError: Finding["level"] = "fail") {
    const [level, message] = await judge().catch((error): Verdict => [onError, messageOf(error)]);
    findings.push({ check, level, message });
    return level !== "fail";
  }

  if (!(await look("connection", () => judgeConnection(driver)))) return findings;
  await look("version", async () => {
    const { version, number } = only(await driver.query(readServer));
    return number >= 140_000
      ? ["ok", `PostgreSQL ${version}.`]
      : ["fail", `PostgreSQL ${version} is too old. Upgrade to 14 or later.`];
  });
  const isCurrent = await look("schema", async () => [
    "ok",
    `The schema "${schema.name}" is up to date, at ${await checkSchema(driver, schema.name)}.`,
  ]);
  if (isCurrent) {
    const unread = (error: unknown): Finding[] => [
      { check: "schedules", level: "warn", message: messageOf(error) },
    ];
    findings.push(...(await findMisreadSchedules(driver).catch(unread)));
  }
  if (isCurrent) await look("counts", () => judgeCounts(driver));
  await look("pool", () => judgePool(connected));
  if (notifies) await look("listen", () => judgeListen(driver, schema.channel), "warn");
  await look("snapshots", () => judgeSnapshots(driver), "warn");
  if (driver.poolSize !== null) {
    await look("autovacuum", async () =>
      only(await driver.query(readServer)).autovacuum
        ? ["ok", "Autovacuum is on."]
        : ["warn", "Autovacuum is off, so the job tables grow without bound. Turn it on."],
    );
  }
  return findings;
}

async function judgeConnection(driver: Driver): Promise<Verdict> {
  const { database, read_only } = only(await driver.query(readServer));
  return read_only
    ? ["fail", `The database "${database}" is read-only. Connect to the primary.`]
    : ["ok", `Connected to the database "${database}".`];
}

async function judgePool(connected: Connected): Promise<Verdict> {
  const { poolSize } = connected.driver;
  if (poolSize === null) return ["ok", "PGlite has one session, on which all statements take turns."];
  checkPool(connected, 1);
  const { allowed } = only(await connected.driver.query(readServer));
  const message = `The pool holds up to ${poolSize} connections, and the server allows ${allowed}.`;
  return poolSize > allowed
    ? ["warn", `${message} Lower the first or raise max_connections.`]
    : ["ok", message];
}

async function judgeListen(driver: Driver, channel: string): Promise<Verdict> {
  const line = await openLine(driver, channel, () => {}, new AbortController().signal);
  if (!line)
    return [
      "warn",
      "The pool has no connection to spare for LISTEN, so new jobs wait for a poll. Enlarge it.",
    ];
  try {
    await line.probe();
    return ["ok", "LISTEN hears notifications."];
  } finally {
    await line.stop();
  }
}

// Vacuum removes no row that an open snapshot might still see, and a queue leaves dead rows quickly.
async function judgeSnapshots(driver: Driver): Promise<Verdict> {
  const holders = await driver.query(findSnapshots);
  const describe = ({ holder, age_ms, transactions }: (typeof holders)[number]) =>
    `${holder}, ${age_ms === null ? "" : `${Math.round(age_ms / 1000)} s and `}${transactions} transactions old`;
  const old = holders.filter(
    ({ age_ms, transactions }) => (age_ms ?? 0) > oldSnapshotMs || transactions > oldSnapshotTransactions,
  );
  if (old.length > 0) {
    const remedy = "End it: pg_terminate_backend(pid) ends a session.";
    return ["warn", `An old snapshot keeps vacuum from its work: ${old.map(describe).join("; ")}. ${remedy}`];
  }
  return [
    "ok",
    holders[0]
      ? `No snapshot is old yet. The oldest is ${describe(holders[0])}.`
      : "No old snapshot is open.",
  ];
}

const readServer = statement<{
  database: string;
  version: string;
  number: number;
  read_only: boolean;
  autovacuum: boolean;
  allowed: number;
}>(`
  select current_database()::text as database, current_setting('server_version') as version,
    current_setting('server_version_num')::integer as number,
    current_setting('transaction_read_only')::boolean as read_only,
    current_setting('autovacuum')::boolean as autovacuum, current_setting('max_connections')::integer as allowed`);

// A session's statement stays out of this: it may hold a job's input.
const findSnapshots = statement<{ holder: string; age_ms: number | null; transactions: number }>(`
  select * from (
    select format('session %s (user %s, application %s, %s)', pid, to_json(usename), to_json(application_name),
        coalesce(state, 'state hidden')) as holder,
      date_part('epoch', clock_timestamp() - xact_start) * 1000 as age_ms,
      greatest(age(backend_xmin), age(backend_xid)) as transactions
    from pg_stat_activity
    where pid <> pg_backend_pid() and coalesce(backend_xmin, backend_xid) is not null
      and coalesce(datname = current_database(), true) and backend_type is distinct from 'autovacuum worker'
    union all
    select format('replication slot %s', to_json(slot_name)), null, age(xmin) from pg_replication_slots
    where xmin is not null
    union all
    select format('prepared transaction %s', to_json(gid)), date_part('epoch', clock_timestamp() - prepared) * 1000,
      age(transaction)
    from pg_prepared_xacts where database = current_database()
  ) holders
  order by age_ms desc nulls first, transactions desc limit 5`);
