import { stepWaitKey } from "@evenkeel/core/internal";
import { listOf } from "../../database/arrays.js";
import { type OpenTransaction, statement, writingCall } from "../../database/database.js";
import { patienceMs } from "./unfinished.js";

// A child that was deleted by hand has ended without a word, so its group is short of it. Only the groups that a job
// waits to join are looked at: the others hold nobody up, and are as many as the history is long.
const lostChildren = (waits: string) => `
  select * from (
    select w.tenant, w.job_id, w.name, total - g.succeeded - g.failed - g.cancelled - (
      select count(*) from evenkeel.children_of(w.job_id, w.name, null, false, total::integer) as child
      where (select finished_at from evenkeel.job_states where id = child) is null
    ) as lost
    from ${waits} w
    cross join lateral (select * from evenkeel.groups where job_id = w.job_id and name = w.name offset 0) g
    cross join lateral evenkeel.group_total(w.job_id, w.name) as total
    where w.kind = 'join' offset 0
  ) groups where lost > 0`;

const overdue = (waits: string) => `
  select tenant, job_id from ${waits} w
  where evenkeel.is_over(w) and (select wait_key from evenkeel.job_states where id = w.job_id) = '${stepWaitKey}'`;

/** The tenants of which a job would wait for ever: for a child that is gone, or for a nudge that is. */
export const tenantsLeftWaiting = `
  select tenant from (${lostChildren("evenkeel.waits")}) lost
  union
  select tenant from (${overdue("evenkeel.waits")}) overdue
  where not exists (select from evenkeel.arrivals where tenant = overdue.tenant and id < 0 offset 0)`;

const removeGhosts = statement(
  `delete from evenkeel.waits where tenant = any($1::text::text[])
    and (select has_waited and finished_at is null from evenkeel.job_states where id = waits.job_id) is not true`,
  patienceMs,
);

const countAsCancelled = statement(
  `with lost as materialized (${lostChildren("(select * from evenkeel.waits where tenant = any($1::text::text[]) offset 0)")})
  update evenkeel.groups g set cancelled = cancelled + u.lost
  from (select job_id, name, lost from lost union all select job_id, '', sum(lost) from lost group by job_id) u
  where g.ctid = (select ctid from evenkeel.groups where job_id = u.job_id and name = u.name)`,
  patienceMs,
);

const nudgeAgain = writingCall(
  `select evenkeel.nudge(array_agg(tenant), array_agg(job_id)) from (
      ${overdue("evenkeel.waits")} and tenant = any($1::text::text[])
      union
      select tenant, job_id from evenkeel.cascades where tenant = any($1::text::text[])
        and (action = 'retry' or exists (select from evenkeel.children_of(job_id, null, after, false, 1)))
    ) jobs`,
  patienceMs,
);

/** Counts the tenants' lost children as cancelled, and has a round look at every job of theirs that could go on. */
export function recountTrees(tx: OpenTransaction, tenants: readonly string[]): void {
  for (const mend of [removeGhosts, countAsCancelled, nudgeAgain]) tx.send(mend, [listOf(tenants)]);
}
