import type { JobRules } from "@evenkeel/core";
import { demandsOf } from "@evenkeel/core/scheduling";
import { type Database, type Session, statement } from "../../database/database.js";
import { only, read, useIndexes } from "../../database/indexed.js";
import { runningInTier } from "../tier-totals.js";
import { miscountedClaims } from "./recount-claims.js";
import { tenantsLeftWaiting } from "./trees.js";
import { ghostWaiters, lostLines, patienceMs, unfinishedStates } from "./unfinished.js";

// Rounds change counts and rows together, so any one snapshot must show them agreeing. An audit needs no lock.

/** Where counts and rows disagree. A tenant is also named when its timer would pass over a scheduled job. */
export interface Audit {
  tenants: string[];
  queues: string[];
  keys: string[];
}

const miscountedTiers = `select name from evenkeel.capped_tiers() total where running <> ${runningInTier}`;

const counts = statement<Audit>(
  `with actual as materialized (
    select s.tenant, j.queue, s.size, count(*) filter (where state = 'ready') as ready,
      count(*) filter (where state = 'blocked') as blocked, count(*) filter (where state = 'running') as running,
      count(*) filter (where state <> 'running') as backlog, min(run_at) filter (where state = 'scheduled') as first_run_at
    from ${unfinishedStates} s
    left join lateral (select queue from evenkeel.jobs where id = s.id offset 0) j on true
    group by s.tenant, j.queue, s.size
  ), shares as materialized (select * from evenkeel.shares where backlog > 0 or running > 0)
  select
    to_json(array(
      select tenant from (
        select tenant, queue, size, ready, running, backlog from actual
        union all select tenant, queue, size, -ready, -running, -backlog from shares
        union all select tenant, '', '', 0, running, backlog from actual
        union all select id, '', '', 0, -running, -backlog from evenkeel.tenants where backlog > 0 or running > 0
      ) difference
      group by tenant, queue, size having (sum(ready), sum(running), sum(backlog)) <> (0, 0, 0)
      union
      select tenant from shares s where lane_id is distinct from (select id from evenkeel.lanes where queue = s.queue and size = s.size)
      union
      -- Any recount sets every tier's count, so one of its tenants stands for a tier whose count is wrong.
      select (select id from evenkeel.tenants where tier = total.name limit 1) from (${miscountedTiers}) total
      where exists (select from evenkeel.tenants where tier = total.name)
      union
      select tenant from actual where first_run_at is not null and (
        select due_at <= first_run_at and wake_at is not null from evenkeel.tenants where id = actual.tenant
      ) is not true
      union
      ${tenantsLeftWaiting}
    )) as tenants,
    to_json(array(
      select distinct queue from (
        select queue, size, ready, blocked, running, backlog from actual where queue is not null
        union all select queue, size, -ready, -blocked, -running, -(scheduled + ready + blocked) from evenkeel.lanes
      ) difference
      group by queue, size having (sum(ready), sum(blocked), sum(running), sum(backlog)) <> (0, 0, 0, 0)
    )) as queues,
    to_json(array(
      select key from ${ghostWaiters} union select key from (${lostLines}) lost union select key from (${miscountedClaims}) claims
    )) as keys`,
  patienceMs,
);

const holdings = statement<{
  jobs: { tenant: string; rules: string }[] | null;
  permits: { key: string; held: number }[] | null;
}>(`
  select (
    select json_agg(j) from evenkeel.job_states s
    cross join lateral (select tenant, rules from evenkeel.jobs where id = s.id and rules is not null offset 0) j
    where s.worker_id is not null
  ) as jobs, (select json_agg(permit) from (select key, held from evenkeel.permits where held > 0) permit) as permits
`);

const runningCounts = statement<{ agree: boolean }>(`
  select (select coalesce(sum(running), 0) from evenkeel.lanes)
    = (select count(*) from evenkeel.job_states where worker_id is not null)
    and not exists (${miscountedTiers}) as agree
`);

export function audit(database: Database): Promise<Audit> {
  return database.transaction(async (tx) => {
    tx.send(useIndexes);
    tx.discard();
    const [rows, miscounted] = await Promise.all([tx.query(counts), readMiscountedKeys(tx)]);
    const found = only(rows);
    return { ...found, keys: [...new Set([...found.keys, ...miscounted.keys()])] };
  });
}

export function isClean({ tenants, queues, keys }: Audit): boolean {
  return tenants.length + queues.length + keys.length === 0;
}

/** How many running jobs really hold each key whose count says otherwise. */
export async function readMiscountedKeys(session: Session): Promise<Map<string, number>> {
  const { jobs, permits } = only(await session.query(holdings));
  const held = new Map<string, number>();
  for (const { tenant, rules } of jobs ?? []) {
    for (const { key } of demandsOf(tenant, JSON.parse(rules) as JobRules))
      held.set(key, (held.get(key) ?? 0) + 1);
  }
  for (const permit of permits ?? []) {
    if (held.get(permit.key) === permit.held) held.delete(permit.key);
    else if (!held.has(permit.key)) held.set(permit.key, 0);
  }
  return held;
}

/** A check that costs no more than there are running jobs. A running job that is deleted keeps its cap and keys. */
export async function runningCountsAgree(database: Database): Promise<boolean> {
  return only(await read(database, runningCounts)).agree;
}
