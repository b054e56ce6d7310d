import type { Size } from "@evenkeel/core";
import {
  allDemandsOf,
  type Claim,
  claimOf,
  isOrdered,
  laneName,
  recountClaim,
  useOf,
  type WaitingJobs,
} from "@evenkeel/core/internal";
import { unsettle } from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { loadClaims, loadPermits } from "../load/keys.js";
import { loadUnchecked } from "../load/tenants.js";
import type { Workspace } from "../workspace.js";
import { writeClaims } from "../write/permits.js";
import { patienceMs } from "./unfinished.js";

const claimedWaiters = "evenkeel.waiters where line like 'share:%' and key not like 'type:%'";

/** What each key's claims add up to. */
const claimTotals = `
  select key, sum((state ->> 'weight')::float8) as weight, coalesce(sum(lines.blocked), 0)::bigint as blocked,
    coalesce(max(lines.highest), 0) as "highestLimit", coalesce(sum(ready.jobs), 0)::bigint as ready,
    coalesce(sum(ready.units), 0) as "readyUnits"
  from evenkeel.claims,
  lateral (
    select sum((value ->> 'blocked')::bigint) as blocked, max((value ->> 'limit')::float8) as highest
    from json_each(state -> 'lines')
  ) lines,
  lateral (
    select sum((value ->> 'jobs')::bigint) as jobs, sum((value ->> 'units')::float8) as units from json_each(state -> 'ready')
  ) ready
  group by key`;

/**
 * The claims whose counts the rows do not bear out. A key whose totals are wrong has no tenant. Finding the keys of every
 * ready job would cost too much, so only a count above the share's own is caught. That is the one that strands a line.
 */
export const miscountedClaims = `
  select key, max(tenant) as tenant from (
    select key, line, blocked, (select tenant from evenkeel.job_states where id = job_id) as tenant from (
      select key, line, count(*) as blocked, min(job_id::text)::uuid as job_id from ${claimedWaiters} group by key, line
    ) lines
    union all
    select claims.key, line.key, -(line.value ->> 'blocked')::bigint, tenant from evenkeel.claims, json_each(state -> 'lines') line
  ) difference group by key, line having sum(blocked) <> 0
  union
  select claims.key, tenant from evenkeel.claims, json_each(state -> 'ready') lane
  where (lane.value ->> 'jobs')::bigint > coalesce((
    select ready from evenkeel.shares where tenant = claims.tenant and queue = substr(lane.key, 4) and size = left(lane.key, 2)
  ), 0)
  union
  select key, null from (
    select key, blocked, ready from (${claimTotals}) totals
    union all
    select key, -coalesce((use ->> 'blocked')::bigint, 0), -coalesce((use ->> 'ready')::bigint, 0) from evenkeel.permits
  ) difference group by key having (sum(blocked), sum(ready)) <> (0, 0)`;

const findMiscounted = statement<{ key: string; tenant: string | null }>(
  `${miscountedClaims} union select key, tenant from evenkeel.claims where tenant = any($1::text::text[])`,
  patienceMs,
);

interface Group extends Pick<WaitingJobs, "line" | "count" | "priority"> {
  tenant: string;
  queue: string;
  size: Size;
  rules: string;
  /** Null for ready jobs, which count at all their keys. */
  key: string | null;
}

const census = statement<Group>(
  `select s.tenant, j.queue, s.size, j.rules, line.key, line.line, line.count, line.priority
  from (
    select key, line, count(*), min(priority) as priority, min(job_id::text)::uuid as job_id
    from ${claimedWaiters} and key = any($2::text::text[]) group by key, line
  ) line
  cross join lateral (select tenant, size from evenkeel.job_states where id = line.job_id offset 0) s
  cross join lateral (select queue, rules from evenkeel.jobs where id = line.job_id offset 0) j
  union all
  select s.tenant, j.queue, s.size, j.rules, null, null, count(*), max(s.priority) from evenkeel.job_states s
  cross join lateral (select queue, rules from evenkeel.jobs where id = s.id and rules is not null offset 0) j
  where s.state = 'ready' and s.tenant = any($1::text::text[])
  group by s.tenant, j.queue, s.size, j.rules`,
  patienceMs,
);

const totals = statement<{ key: string }>(
  `select * from (${claimTotals}) totals where key = any($1::text::text[])`,
  patienceMs,
);

/** Sets the counts of the miscounted claims, and of all that these tenants have, from their jobs. */
export async function recountClaims(workspace: Workspace, recounted: readonly string[]): Promise<void> {
  const { tx, ledger } = workspace;
  const found = await tx.query(findMiscounted, [listOf(recounted)]);
  if (found.length === 0) return;
  const keys = [...new Set(found.map(({ key }) => key))];
  const doubted = found.flatMap(({ key, tenant }) => (tenant === null ? [] : { key, tenant }));
  const tenants = [...new Set(doubted.map(({ tenant }) => tenant))];
  const [groups] = await Promise.all([
    tx.query(census, [listOf(tenants), listOf(keys)]),
    loadPermits(tx, ledger, keys),
    loadClaims(tx, ledger, doubted),
    loadUnchecked(workspace, tenants, []),
  ]);
  const waiting = new Map<Claim | undefined, WaitingJobs[]>(
    doubted.map(({ key, tenant }) => [claimOf(ledger.permit(key), tenant), []]),
  );
  for (const group of groups) {
    for (const demand of allDemandsOf(group.tenant, JSON.parse(group.rules))) {
      if (isOrdered(demand) || (group.key ?? demand.key) !== demand.key) continue;
      const claim = ledger.permits.get(demand.key)?.claims?.get(group.tenant);
      waiting.get(claim)?.push({ ...group, demand, lane: laneName(group) });
    }
  }
  for (const [claim, jobs] of waiting) if (claim) recountClaim(ledger, claim, jobs);
  writeClaims(workspace);
  const nothing = { weight: 0, blocked: 0, highestLimit: 0, ready: 0, readyUnits: 0, offer: null };
  for (const key of keys) {
    Object.assign(useOf(ledger.permit(key)), nothing);
    unsettle(ledger, key);
  }
  for (const { key, ...sums } of await tx.query(totals, [listOf(keys)]))
    Object.assign(useOf(ledger.permit(key)), sums);
}
