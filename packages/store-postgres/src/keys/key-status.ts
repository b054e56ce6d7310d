import type { KeyPart, KeyRef, KeyStatus } from "@evenkeel/core";
import {
  blankUse,
  type ClaimRecord,
  isIdle,
  type KeyUse,
  keyOfName,
  termsOf,
  unitsIn,
} from "@evenkeel/core/internal";
import { demandsOf, type Permit } from "@evenkeel/core/scheduling";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { only, useIndexes } from "../database/indexed.js";

const maxParts = 100;

interface KeyRow {
  key: string;
  held: number;
  use: Partial<KeyUse> | null;
  claims: [tenant: string, state: Partial<ClaimRecord>][];
  /** How many jobs each tenant has in line, if it is an ordered lock. */
  ordered: [tenant: string, jobs: number][];
}

const facts = statement<{
  now: number;
  keys: KeyRow[];
  running: { tenant: string; rules: string; count: number }[];
}>(`
  with permit as materialized (select key, held, use from evenkeel.permits where key = any($1::text::text[]))
  select evenkeel.now_ms() as now, to_json(array(
    select json_build_object('key', key, 'held', held, 'use', use, 'claims', array(
      select json_build_array(tenant, state) from evenkeel.claims where key = permit.key
    ), 'ordered', array(
      select json_build_array(substr(line, 8), (select count(*) from evenkeel.waiters where key = permit.key and line = lines.line))
      from evenkeel.lines where key = permit.key and ordered
    ))
    from permit order by key
  )) as keys, to_json(array(
    select json_build_object('tenant', j.tenant, 'rules', j.rules, 'count', count(*)) from evenkeel.job_states s
    cross join lateral (select tenant, rules from evenkeel.jobs where id = s.id and rules is not null offset 0) j
    where s.worker_id is not null and exists (select from permit where held > 0)
    group by j.tenant, j.rules
  )) as running`);

const weights = statement<{ id: string; weight: number }>(`
  select t.id, t.multiplier * (select weight from evenkeel.tiers where name = t.tier) as weight
  from evenkeel.tenants t where t.id = any($1::text::text[])`);

/** Those of the named keys that are in use, in the order of their names. */
export async function describeKeys(database: Database, names: readonly string[]): Promise<KeyStatus[]> {
  if (names.length === 0) return [];
  return database.transaction(async (tx) => {
    tx.send(useIndexes);
    tx.discard();
    const { now, keys, running } = only(await tx.query(facts, [listOf(names)]));
    const holders = new Map<string, Holders[]>(keys.map(({ key }) => [key, []]));
    for (const { tenant, rules, count } of running)
      for (const { key, limit } of demandsOf(tenant, JSON.parse(rules)))
        holders.get(key)?.push({ tenant, limit, count });
    const statuses = keys.flatMap((row) => statusOf(row, holders.get(row.key) ?? [], now) ?? []);
    // A claim knows its weight, with any damping, only while it has a waiting job.
    const unweighed = statuses.flatMap(({ tenants }) => tenants.filter(({ weight }) => weight === 0));
    const rows = await tx.query(weights, [listOf(new Set(unweighed.map(({ tenant }) => tenant)))]);
    const weightOf = new Map(rows.map(({ id, weight }) => [id, weight]));
    for (const part of unweighed) part.weight = weightOf.get(part.tenant) ?? 1;
    return statuses;
  });
}

export function unusedKey({ kind, key, tenant }: KeyRef): KeyStatus {
  return {
    kind,
    key,
    tenant,
    scope: tenant === null ? "global" : "tenant",
    limit: kind === "lock" ? 1 : null,
    per: null,
    overridden: false,
    paused: false,
    throttledUntil: null,
    used: 0,
    waiting: 0,
    tenants: [],
  };
}

export function permitOf({ key, held, use }: Pick<KeyRow, "key" | "held" | "use">): Permit & { use: KeyUse } {
  return { key, held, holderId: null, unsettled: false, use: { ...blankUse(), ...use } };
}

interface Holders {
  tenant: string;
  limit: number;
  count: number;
}

function statusOf(row: KeyRow, holders: readonly Holders[], nowMs: number): KeyStatus | undefined {
  const permit = permitOf(row);
  const { use } = permit;
  if (isIdle(permit, nowMs) && row.ordered.length === 0) return undefined;
  const status = unusedKey(keyOfName(row.key));
  const given = use.terms ?? holders[0] ?? use.override;
  const terms = given && termsOf(use, given);
  const perMs = terms?.perMs;
  const parts = new Map<string, KeyPart>();
  const add = (tenant: string, used: number, waiting: number, weight = 0) => {
    const part = parts.get(tenant) ?? { tenant, weight, used: 0, waiting: 0 };
    if (used + waiting > 0)
      parts.set(tenant, { ...part, used: part.used + used, waiting: part.waiting + waiting });
  };
  for (const [tenant, { lines = {}, ready = {}, window = [], weight }] of row.claims) {
    const blocked = Object.values(lines).reduce((sum, line) => sum + line.blocked, 0);
    const waiting = Object.values(ready).reduce((sum, { jobs }) => sum + jobs, blocked);
    const units = status.tenant === null ? window : use.window;
    add(tenant, perMs === undefined ? 0 : unitsIn(units, perMs, nowMs, use.isExact), waiting, weight);
  }
  for (const [tenant, jobs] of row.ordered) add(tenant, 0, jobs);
  for (const { tenant, count } of holders) add(tenant, count, 0);
  const tenants = [...parts.values()].sort((a, b) => b.used - a.used || b.waiting - a.waiting);
  return {
    ...status,
    limit: terms?.limit ?? status.limit,
    per: perMs ?? null,
    overridden: use.override !== null,
    paused: use.paused,
    throttledUntil: use.throttledUntilMs > nowMs ? new Date(Math.ceil(use.throttledUntilMs)) : null,
    used: perMs === undefined ? row.held : unitsIn(use.window, perMs, nowMs, use.isExact),
    waiting: tenants.reduce((sum, { waiting }) => sum + waiting, 0),
    tenants: tenants.slice(0, maxParts),
  };
}
