import type { Tenant } from "@evenkeel/core";
import { useRead } from "../api/use-read.js";
import { useFilters } from "../parts/filters.js";
import { counted, duration, exactDuration, number } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, slice, Table } from "../parts/table.js";
import { Badge, Count, NameLink, None, TenantLink } from "../parts/values.js";
import { link, type Params, queryOf } from "../shell/route.js";

const orders = { Tenant: "id", Running: "running", Backlog: "backlog", "Recent usage": "usage" };

export function TenantsView({ params }: { params: Params }) {
  // The search was once by prefix alone, and links from then still work.
  if (params.prefix) location.replace(link("tenants", { search: params.prefix }));
  const { search, order = "id" } = params;
  const { said, form, inWords } = useFilters("tenants", params, { search: "Search" });
  const page = slice(params);
  const read = useRead<{ tenants: Tenant[]; total: number }>(
    `overview/tenants${queryOf({ search, order, ...page.query })}`,
    {
      everyMs: 5_000,
    },
  );
  const sorts = Object.fromEntries(
    Object.entries(orders).map(([title, by]) => [
      title,
      {
        href: link("tenants", { ...said, order: by }),
        way: by === order && (by === "id" ? "ascending" : "descending"),
      } as const,
    ]),
  );
  const empty = (
    <Empty title={search ? "No tenant's id has those words" : "No tenants yet"}>
      A tenant is created by its first job, on the free tier.
    </Empty>
  );
  return (
    <Page
      title="Tenants"
      subtitle={`${read.data ? `${counted(read.data.total, "tenant")}. ` : ""}Open one for its history and its settings.`}
    >
      {form()}
      <Loaded from={inWords(read)}>
        {({ tenants, total }) => (
          <>
            <Table
              label="Tenants"
              rows={tenants}
              keyOf={({ id }) => id}
              columns={columns}
              sorts={sorts}
              empty={empty}
            />
            <Pager view="tenants" params={params} next={page.next(total)} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const withLimit = (count: number, jobs: Params, limit: number | null) => (
  <>
    <Count of={count} jobs={jobs} />
    {limit !== null && <span class="muted"> of {number(limit)}</span>}
  </>
);

export const runningOf = ({ id, running, effective }: Tenant) =>
  withLimit(running, { tenant: id, state: "running" }, effective.cap);

export const backlogOf = ({ id, backlog, effective }: Tenant) =>
  withLimit(backlog, { tenant: id, state: "scheduled,ready,blocked" }, effective.maxBacklog);

export const rateOf = ({ rate }: Pick<Tenant, "rate">) =>
  rate ? `${number(rate.limit)} in ${exactDuration(rate.per)}` : <None />;

const columns: Column<Tenant>[] = [
  [
    "Tenant",
    ({ id, paused }) => (
      <>
        <TenantLink id={id} /> {paused && <Badge tone="warn">Paused</Badge>}
      </>
    ),
  ],
  ["Tier", ({ tier }) => <NameLink of={tier} to="tier" params={{ id: tier }} />],
  ["Weight", ({ weight }) => number(weight), "end"],
  ["Rate limit", ({ effective }) => rateOf(effective), "end"],
  ["Running", runningOf, "end"],
  ["Backlog", backlogOf, "end"],
  ["Recent usage", ({ recentUsageMs }) => duration(recentUsageMs), "end"],
];
