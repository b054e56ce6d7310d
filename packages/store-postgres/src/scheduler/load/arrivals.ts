import type { Size } from "@evenkeel/core";
import { type Arrival, chooseArrivals, jobsPerRound } from "@evenkeel/core/internal";
import { arrayOf, type InColumns, listOf, rowsOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import { newRecord, type SubmittedRow, smallInputBytes } from "../stored-job.js";
import type { LoadedJob } from "./job-rows.js";

/**
 * Every arrival has been taken, but for those of transactions `from` on and of those that were `open`. Arrivals
 * commit in any order, so no id could say that, and without it each round would walk the dead rows of all earlier
 * ones for as long as somebody holds a snapshot.
 */
interface Cursor {
  from: string;
  open: string[];
}

/** How far intake has got. It is only a hint: forgetting it costs one longer scan. */
export interface IntakePosition {
  cursor: Cursor;
  /** Set while more has arrived than one read lists. The tenants are then listed in rotation, from after this one. */
  afterTenant: string | null;
  /** The arrivals that were chosen to go next, when not all fitted in a round. */
  wanted: readonly Arrival[];
}

/** How a round chooses among arrivals, and about how many jobs it takes. */
export interface Intake {
  random: () => number;
  most: number;
}

export const intakeStart: IntakePosition = { cursor: { from: "0", open: [] }, afterTenant: null, wanted: [] };

/** What one read found. */
export interface Arrived {
  /** The arrivals whose jobs it read. Whoever uses `jobs` must delete them. */
  taken: readonly Arrival[];
  jobs: LoadedJob[];
  /** The jobs, new or not, that may have a replacement. */
  keyedIds: string[];
  /** The jobs that nudges name. See migration 019. */
  nudgedIds: string[];
  /** It holds once the taken arrivals are deleted. */
  next: IntakePosition;
  /** There may be arrivals that it left. */
  more: boolean;
}

const arrivalPage = 250;

interface Listed extends Arrival {
  xid: string;
}

interface ArrivedRow extends SubmittedRow {
  tenant: string;
  queue: string;
  size: Size;
  /** It has a state already: it was cancelled before intake, or this arrival brings its replacement. */
  known: boolean | null;
}

// It lists what is beyond the cursor, and reads the jobs of the wanted arrivals. With none wanted it reads those of
// all that it lists, if they fit in one round, so that a quiet system needs no second read.
// One transaction's jobs keep the order of their submit across tenants too, as their ids rise.
const arrivals = statement<
  { listed: Listed[] | null; taken: Arrival[] | null; nudged: string[]; seen: Cursor } & InColumns<ArrivedRow>
>(`
  with listed as materialized (
    (select * from evenkeel.arrivals where xid = any($2::text::xid8[]) limit ${arrivalPage})
    union all
    (select * from evenkeel.arrivals a where a.xid >= $1::text::xid8 order by a.xid, id limit ${arrivalPage})
  ), totals as materialized (
    select count(*) < ${arrivalPage} as is_whole, sum(cardinality(job_ids)) <= $5::int as fits from listed
  ), taken as materialized (
    select * from listed where $3::text = '{}' and (select is_whole and fits from totals)
    union all
    select a.* from unnest($3::text::text[], $4::text::bigint[]) wanted (tenant, id)
    cross join lateral (select * from evenkeel.arrivals where tenant = wanted.tenant and id = wanted.id offset 0) a
  ), arrived as materialized (
    select job_id from (select min(id) over (partition by xid) as first_id, unnest(job_ids) as job_id from taken where id > 0) arrival
    order by first_id, job_id
  )
  select
    case when (select is_whole from totals) then (
      select coalesce(json_agg(arrival), '[]') from (select id, xid::text, tenant, cardinality(job_ids) as size from listed) arrival
    ) end as listed,
    (select json_agg(arrival) from (select id, tenant, cardinality(job_ids) as size from taken) arrival) as taken,
    to_json(array(select unnest(job_ids) from taken where id < 0)) as nudged,
    json_build_object(
      'from', pg_snapshot_xmax(pg_current_snapshot())::text,
      -- A snapshot leaves out its own transaction, which may yet submit an onFailure job.
      'open', array_remove(
        array(select pg_snapshot_xip(pg_current_snapshot())::text) || pg_current_xact_id_if_assigned()::text, null
      )
    ) as seen,
    json_agg(j.id) as id, json_agg(j.tenant) as tenant, json_agg(j.name) as name, json_agg(j.queue) as queue,
    json_agg(j.size) as size, json_agg(j.priority) as priority, json_agg(j.created_at) as created_at,
    json_agg(j.run_at) as scheduled_for, json_agg(j.max_attempts) as max_attempts, json_agg(j.timeout_ms) as timeout_ms,
    json_agg(j.rules) as rules, json_agg(octet_length(j.input)) as input_bytes,
    json_agg(case when octet_length(j.input) <= ${smallInputBytes} then j.input end) as input,
    json_agg((select true from evenkeel.job_states where id = j.id)) as known
  from arrived
  cross join lateral (select * from evenkeel.jobs where id = arrived.job_id offset 0) j
`);

// One index probe a tenant, however many arrivals each has. Of each it lists about enough to fill two rounds.
const inRotation = statement<Arrival>(`
  with recursive walk (tenant) as (
    select (select tenant from evenkeel.arrivals where tenant > $1 order by tenant limit 1)
    union all
    select (select tenant from evenkeel.arrivals where tenant > walk.tenant order by tenant limit 1)
    from walk where walk.tenant is not null
  ), page as (
    select tenant, count(*) over () as tenants from (select tenant from walk where tenant is not null limit ${arrivalPage}) few
  )
  select id, tenant, size from page
  cross join lateral (
    select id, size, sum(size) over (rows between unbounded preceding and 1 preceding) as size_before from (
      select id, cardinality(job_ids) as size from evenkeel.arrivals
      where tenant = page.tenant order by id limit ${2 * jobsPerRound} / page.tenants
    ) first
  ) arrival
  where coalesce(size_before, 0) <= ${2 * jobsPerRound} / page.tenants
`);

export async function readArrivals(
  tx: Session,
  position: IntakePosition,
  { random, most }: Intake,
): Promise<Arrived> {
  const { cursor, afterTenant, wanted } = position;
  const [found, rotation] = await Promise.all([
    tx.query(arrivals, [
      cursor.from,
      listOf(cursor.open),
      arrayOf(wanted, (arrival) => arrival.tenant),
      arrayOf(wanted, (arrival) => arrival.id),
      most,
    ]),
    afterTenant === null ? [] : tx.query(inRotation, [afterTenant]),
  ]);
  const { listed, taken: read, nudged, seen, ...columns } = only(found);
  const taken = read ?? [];
  const takenIds = new Set(taken.map((arrival) => arrival.id));
  const isLeft = (arrival: Arrival) => !takenIds.has(arrival.id);
  let next: IntakePosition;
  // Transaction ids went back: this is another server, or a standby that had not caught up.
  if (BigInt(seen.from) < BigInt(cursor.from)) next = intakeStart;
  else if (listed) {
    const left = listed.filter(isLeft);
    const open = new Set([...seen.open, ...left.map((arrival) => arrival.xid)]);
    const below = [...open].filter((xid) => BigInt(xid) < BigInt(seen.from));
    next = {
      cursor: { from: seen.from, open: below },
      afterTenant: null,
      wanted: chooseArrivals(left, random, most),
    };
  } else {
    const isFull = new Set(rotation.map((arrival) => arrival.tenant)).size === arrivalPage;
    const last = isFull ? (rotation.at(-1)?.tenant ?? "") : "";
    next = { cursor, afterTenant: last, wanted: chooseArrivals(rotation.filter(isLeft), random, most) };
  }
  const rows = rowsOf<ArrivedRow>(columns);
  return {
    taken,
    jobs: rows
      .filter((row) => !row.known)
      .map((row) => ({ record: newRecord(row), tenant: row.tenant, queue: row.queue, size: row.size })),
    keyedIds: rows.filter((row) => row.rules?.includes('"queueingLock"')).map((row) => row.id),
    nudgedIds: nudged,
    next,
    more: next === intakeStart || next.afterTenant !== null || next.wanted.length > 0,
  };
}
