import { type DueTenant, jobsPerRound } from "@evenkeel/core/internal";
import { type Session, statement } from "../../database/database.js";
import { only } from "../../database/indexed.js";

/** The tenants and keys whose timers have run out, the longest overdue first. */
export interface Timers {
  nowMs: number;
  tenants: DueTenant[];
  keys: string[];
  /** When the first timer that is not listed runs out. */
  nextAtMs: number | null;
}

const page = 100;

const timers = statement<Timers>(`
  with clock as materialized (select evenkeel.now_ms() as now),
  due as (
    select id, due_at, count(*) over () as tenants
    from (select id, due_at from evenkeel.tenants where wake_at <= (select now from clock) order by wake_at limit ${page}) page
  )
  select (select now from clock) as "nowMs",
    (
      select coalesce(json_agg(json_build_object('tenant', due.id, 'jobs', (
        select coalesce(json_agg(job), '[]') from (
          select id, run_at as "runAtMs" from evenkeel.job_states
          where state = 'scheduled' and tenant = due.id and run_at >= due.due_at
          order by run_at, intake_seq limit ${jobsPerRound} / due.tenants + 1
        ) job
      ))), '[]') from due
    ) as tenants,
    to_json(array(select key from evenkeel.permits where wake_at <= (select now from clock) order by wake_at limit ${page})) as keys,
    least(
      (select wake_at from evenkeel.tenants where wake_at > (select now from clock) order by wake_at limit 1),
      (select wake_at from evenkeel.permits where wake_at > (select now from clock) order by wake_at limit 1)
    ) as "nextAtMs"
`);

export async function readTimers(tx: Session): Promise<Timers> {
  const found = only(await tx.query(timers));
  const isFull = found.tenants.length === page || found.keys.length === page;
  return isFull ? { ...found, nextAtMs: found.nowMs } : found;
}
