import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import { onlyRow } from "../lock.js";
import type { Arrival, ArrivalCursor } from "./arrivals.js";

/** What waits for a round, apart from its reports and credits. */
export interface Agenda {
  /** The arrivals beyond the cursor: all of them, unless there are `arrivalPage` or more. */
  arrivals: Arrival[];
  /** The cursor, were all of them taken. */
  seen: ArrivalCursor;
  /** Tenants to look at, the longest overdue first, each with its next scheduled jobs. */
  due: { tenant: string; jobs: { id: string; runAtMs: number }[] | null }[];
  keys: string[];
  /** When the first tenant or key that is not listed needs a look. */
  nextWakeAtMs: number | null;
}

export const arrivalPage = 250;
export const duePage = 100;
export const keyPage = 100;
/** Of arrivals, and again of due jobs. It bounds how long one round keeps the next from starting. */
export const jobsPerRound = 500;

const agenda = statement<Agenda>(`
  with clock as materialized (select evenkeel.now_ms() as now),
  due as (
    select id, due_at, count(*) over () as tenants
    from (select id, due_at from evenkeel.tenants where wake_at <= (select now from clock) order by wake_at limit ${duePage}) page
  )
  select
    (
      select coalesce(json_agg(arrival), '[]') from (
        (select ctid as row, id, xid::text, tenant, cardinality(job_ids) as size from evenkeel.arrivals
          where xid = any($2::text::xid8[]) limit ${arrivalPage})
        union all
        (select ctid, id, xid::text, tenant, cardinality(job_ids) from evenkeel.arrivals a
          where a.xid >= $1::text::xid8 order by a.xid, id limit ${arrivalPage})
      ) arrival
    ) as arrivals,
    json_build_object(
      'from', pg_snapshot_xmax(pg_current_snapshot())::text,
      'open', array(select pg_snapshot_xip(pg_current_snapshot())::text)
    ) as seen,
    (
      select coalesce(json_agg(json_build_object('tenant', due.id, 'jobs', (
        select json_agg(job) from (
          select id, run_at as "runAtMs" from evenkeel.job_states
          where state = 'scheduled' and tenant = due.id and run_at >= due.due_at
          order by run_at, intake_seq limit ${jobsPerRound} / due.tenants + 1
        ) job
      ))), '[]') from due
    ) as due,
    to_json(array(select key from evenkeel.permits where wake_at <= (select now from clock) order by wake_at limit ${keyPage})) as keys,
    least(
      (select wake_at from evenkeel.tenants where wake_at > (select now from clock) order by wake_at limit 1),
      (select wake_at from evenkeel.permits where wake_at > (select now from clock) order by wake_at limit 1)
    ) as "nextWakeAtMs"
`);

export async function readAgenda(tx: Session, cursor: ArrivalCursor): Promise<Agenda> {
  return onlyRow(await tx.query(agenda, [cursor.from, listOf(cursor.open)]));
}
