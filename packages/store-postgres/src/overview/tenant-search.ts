import type { Tenant } from "@evenkeel/core";
import type { OverviewStore, TenantSearch, TenantStanding } from "@evenkeel/core/internal";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { only, planAfresh, read } from "../database/indexed.js";
import { knownTenants } from "../tenants/read-tenants.js";
import { looseWords } from "./loose-match.js";
import { tenantShares } from "./standings.js";

export async function searchTenants(
  database: Database,
  { text, order, ids, offset, limit }: TenantSearch,
): ReturnType<OverviewStore["tenants"]> {
  const words = looseWords(text);
  const values = [
    ids ? listOf(ids) : null,
    listOf(words.map(({ plain }) => `%${plain.replace(/[%_\\]/g, "\\$&")}%`)),
    listOf(words.map(({ pattern }) => pattern)),
    order,
    offset,
    limit,
  ];
  const { total, page } = only(await read(database, search, values, planAfresh));
  const found = new Map<string, Tenant>();
  for (const tenant of await knownTenants(database, page)) found.set(tenant.id, tenant);
  return { tenants: page.flatMap((id) => found.get(id) ?? []), total };
}

export async function tenantStanding(database: Database, id: string): Promise<TenantStanding | null> {
  const [[tenant], shares] = await Promise.all([knownTenants(database, [id]), tenantShares(database, id)]);
  return tenant ? { ...tenant, shares } : null;
}

// Rounds change these counts all the time, so no index has them in order. This reads every tenant, once.
const search = statement<{ total: number; page: string[] }>(`
  with matching as materialized (
    select id, case $4::text when 'backlog' then backlog when 'running' then running
      when 'usage' then usage_ms * power(0.5, least(100, ((select evenkeel.now_ms()) - usage_updated_at) / 3600000))
      end as rank
    from (
      select id, backlog, running, usage_ms, usage_updated_at from evenkeel.tenants where not deleted
      union all
      select tenant, sum(jobs)::bigint, 0, 0, 0 from (
        select distinct tenant, 0 as jobs from evenkeel.schedules where deleted_at is null
        union all
        (select tenant, cardinality(job_ids) from evenkeel.arrivals where id > 0 limit 10000)
      ) rowless
      where not exists (select from evenkeel.tenants where id = rowless.tenant) group by tenant
    ) everyone
    where ($1::text is null or id = any ($1::text::text[]))
      and (lower(id) like all ($2::text::text[]) or case when id ~ '[^ -~]' then id ~ all ($3::text::text[]) end)
  )
  select (select count(*) from matching) as total,
    to_json(array(select id from matching order by rank desc, id offset $5::integer limit $6::integer)) as page`);
