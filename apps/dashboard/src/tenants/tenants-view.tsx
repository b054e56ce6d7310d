import type { Tenant } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import { usePoll } from "../api/use-poll.js";
import { Filters } from "../parts/form.js";
import { counted, duration, number } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, Table } from "../parts/table.js";
import { Badge, Count, None, TenantLink } from "../parts/values.js";
import { link, type Params, queryOf } from "../shell/route.js";

export function TenantsView({ params }: { params: Params }) {
  const { prefix, after } = params;
  const polled = usePoll<{ tenants: Tenant[]; next: string | null }>(
    `tenants${queryOf({ prefix, after, limit: "50" })}`,
    5_000,
  );
  const empty = (
    <Empty title={prefix ? "No tenant's id starts with that" : "No tenants yet"}>
      A tenant is created by its first job, on the free tier.
    </Empty>
  );
  return (
    <Page title="Tenants" subtitle="Open one to change its tier or its limits, or to pause it.">
      <Filters view="tenants" params={params} fields={{ prefix: "Id starts with" }} />
      <Loaded from={polled}>
        {({ tenants, next }) => (
          <>
            <Table label="Tenants" rows={tenants} keyOf={({ id }) => id} columns={columns} empty={empty} />
            <Pager view="tenants" params={params} next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

export const runningOf = ({ id, running }: Tenant) => (
  <Count of={running} href={link("jobs", { tenant: id, state: "running" })} />
);

export const backlogOf = ({ id, backlog }: Tenant) => (
  <Count of={backlog} href={link("jobs", { tenant: id, state: "scheduled,ready,blocked" })} />
);

const columns: Column<Tenant>[] = [
  [
    "Tenant",
    ({ id, paused }) => (
      <span class="inline">
        <TenantLink id={id} /> {paused && <Badge tone="warn">Paused</Badge>}
      </span>
    ),
  ],
  ["Tier", ({ tier }) => <span class="name">{showName(tier)}</span>],
  ["Limits", limitsOf],
  ["Weight", ({ weight }) => number(weight), "end"],
  ["Running", runningOf, "end"],
  ["Backlog", backlogOf, "end"],
  ["Recent usage", ({ recentUsageMs }) => duration(recentUsageMs), "end"],
];

function limitsOf({ effective: { cap, rate, maxBacklog, usageAllowance } }: Tenant) {
  const limits = [
    cap !== null && `${number(cap)} running`,
    rate && `${counted(rate.limit, "start")} per ${duration(rate.per)}`,
    maxBacklog !== null && `${number(maxBacklog)} waiting`,
    usageAllowance !== null && `${duration(usageAllowance)} of usage`,
  ];
  return limits.filter(Boolean).join(" · ") || <None />;
}
