import type { History } from "@evenkeel/core";
import { type ShareStanding, showName, type TenantStanding } from "@evenkeel/core/internal";
import { ActionButton, pauseAction } from "../actions/action-button.js";
import { path } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { BacklogChart, HoldChart, SlotChart, WaitChart } from "../history/charts.js";
import { RangePicker, rangeOf, zoomer } from "../history/range.js";
import { whySlow } from "../history/why-slow.js";
import { duration, number } from "../parts/format.js";
import { Empty, Loaded, Page, Section } from "../parts/page.js";
import { type Column, Table } from "../parts/table.js";
import { Badge, Count, Facts, Headline, LaneLink, Link, Span, Status } from "../parts/values.js";
import { limitVerdicts } from "../shares/verdict.js";
import { type Params, queryOf } from "../shell/route.js";
import { changeTenant, TenantForm } from "./tenant-form.js";
import { backlogOf, runningOf } from "./tenants-view.js";

export function TenantView({ params }: { params: Params }) {
  const { id = "" } = params;
  const read = useRead<TenantStanding>(path`overview/tenants/${id}`);
  const paused = read.data?.paused ?? false;
  const actions = read.data && (
    <>
      {(["jobs", "schedules", "usage"] as const).map((view) => (
        <Link key={view} look="button" to={view} params={{ tenant: id }}>
          Its {view}
        </Link>
      ))}
      <ActionButton
        action={pauseAction(id, paused, (verb) => changeTenant(id, { paused: verb === "pause" }))}
      />
    </>
  );
  const missing = (
    <Empty title="There is no such tenant">
      It has been deleted, or has never had a job.{" "}
      <Link to="tenants" params={{ search: id }}>
        Search for it
      </Link>
    </Empty>
  );
  return (
    <Page
      title={showName(id) || "Tenant"}
      badge={paused && <Badge tone="warn">Paused</Badge>}
      subtitle="Tenant"
      actions={actions}
    >
      <Loaded from={read} missing={missing}>
        {(tenant) => (
          <>
            <section class="card padded">
              <Facts
                look="figures"
                of={{
                  Weight: number(tenant.weight),
                  Running: runningOf(tenant),
                  Backlog: backlogOf(tenant),
                  "Recent usage": duration(tenant.recentUsageMs),
                }}
              />
            </section>
            {tenant.shares.length > 0 && (
              <Table
                label="Its lanes"
                rows={tenant.shares}
                keyOf={({ queue, size }) => `${size} ${queue}`}
                columns={laneColumns}
                empty={null}
              />
            )}
            <TenantHistory params={params} />
            <TenantForm tenant={tenant} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function TenantHistory({ params }: { params: Params }) {
  const range = rangeOf(params, "1h");
  const read = useRead<History>(`history${queryOf({ tenant: params.id, ...range.query })}`, range.polling);
  const zoom = zoomer("tenant", params);
  return (
    <>
      <Section title="Why was it slow?">
        <RangePicker view="tenant" params={params} range={range} />
      </Section>
      <Loaded from={read}>
        {(past) => (
          <>
            <section class="card summary">
              <Headline of={whySlow(past, range.words, "tenant")} />
            </section>
            {past.points.length > 0 && (
              <div class="charts">
                <WaitChart past={past} zoom={zoom} />
                <HoldChart past={past} zoom={zoom} />
                <SlotChart past={past} zoom={zoom} />
                <BacklogChart past={past} zoom={zoom} />
              </div>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

const laneColumns: Column<ShareStanding>[] = [
  ["Lane", (share) => <LaneLink {...share} />],
  [
    "Limit",
    ({ limitedBy }) =>
      limitedBy ? <Status of={limitVerdicts[limitedBy]} /> : <span class="muted">No limit reached</span>,
    "wide",
  ],
  [
    "Running",
    ({ tenant, queue, running }) => <Count of={running} jobs={{ tenant, queue, state: "running" }} />,
    "end",
  ],
  [
    "Ready",
    ({ tenant, queue, ready }) => <Count of={ready} jobs={{ tenant, queue, state: "ready" }} />,
    "end",
  ],
  [
    "Scheduled or blocked",
    ({ tenant, queue, ready, backlog }) => (
      <Count of={backlog - ready} jobs={{ tenant, queue, state: "scheduled,blocked" }} />
    ),
    "end",
  ],
  ["Oldest wait", ({ oldestWaitMs }) => <Span ms={oldestWaitMs} />, "end"],
];
