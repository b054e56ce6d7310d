import type { Schedule } from "@evenkeel/core";
import type { ScheduleOutcome, SkipCause } from "@evenkeel/core/internal";
import type { Json } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { StateBadge } from "../jobs/job-state.js";
import { useFilters } from "../parts/filters.js";
import { clockTime } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, Table } from "../parts/table.js";
import { Badge, Link, NameLink, None, TenantLink, Time } from "../parts/values.js";
import { type Params, queryOf } from "../shell/route.js";
import { NearTenants } from "../tenants/near-tenants.js";

type Row = Json<Schedule & ScheduleOutcome>;

export const missedWords = { once: "Runs the latest missed tick", skip: "Skips missed ticks" };
export const overlapWords = {
  allow: "Runs may overlap",
  skip: "Skips a tick while the last job is unfinished",
};

export function SchedulesView({ params }: { params: Params }) {
  const { tenant, after } = params;
  const { said, form, inWords } = useFilters("schedules", params, { tenant: "Tenant" });
  const read = useRead<{ schedules: Row[]; next: string | null }>(
    `overview/schedules${queryOf({ tenant, after, limit: "50" })}`,
  );
  const empty = (
    <Empty title={tenant ? "This tenant has no schedules" : "No schedules yet"}>
      Add one here, with <code>client.schedules.set</code>, or in the server's config file.{" "}
      <NearTenants view="schedules" params={params} />
    </Empty>
  );
  return (
    <Page
      title="Schedules"
      subtitle="Jobs that recur."
      actions={
        <Link look="button" to="schedule" params={{ tenant: said.tenant }}>
          New schedule
        </Link>
      }
    >
      {form()}
      <Loaded from={inWords(read)}>
        {({ schedules, next }) => (
          <>
            <Table
              label="Schedules"
              rows={schedules}
              keyOf={({ tenant, key }) => JSON.stringify([tenant, key])}
              columns={columns}
              empty={empty}
            />
            <Pager view="schedules" params={params} next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const columns: Column<Row>[] = [
  [
    "Schedule",
    ({ tenant, key, name }) => (
      <>
        <NameLink of={key} to="schedule" params={{ tenant, id: key }} />
        <div class="small subdued">
          <NameLink of={name} to="jobs" params={{ tenant, name }} />
        </div>
      </>
    ),
  ],
  ["Tenant", ({ tenant }) => <TenantLink id={tenant} />],
  [
    "Timing",
    ({ cron, timeZone, missed, overlap }) => (
      <>
        <code>{cron}</code> <span class="muted small">{timeZone}</span>
        <div class="muted small">
          {missedWords[missed]}. {overlap === "skip" && `${overlapWords.skip}.`}
        </div>
      </>
    ),
    "wide",
  ],
  ["Last outcome", (row) => <LastOutcome {...row} />],
  [
    "Next run",
    ({ nextRuns: [next], timeZone }) =>
      next ? (
        <>
          {clockTime(next, timeZone)}
          <div class="muted small">
            <Time at={next} />
          </div>
        </>
      ) : (
        <None />
      ),
    "end",
  ],
];

const skipWords: Record<SkipCause, string> = {
  backlog_full: "the tenant's backlog was full",
  overlap: "the last job was unfinished",
  missed: "no server ran at the time",
  broken: "its job could not be submitted",
};

function LastOutcome({ lastJobId, lastJobState, lastRunAt, lastSkip }: Row) {
  const isSkipLatest = lastSkip && lastSkip.at > (lastRunAt ?? "");
  return (
    <>
      {lastRunAt && (
        <div>
          {lastJobState ? <StateBadge state={lastJobState} /> : <span class="muted">Ran</span>}{" "}
          {lastJobId && lastJobState ? (
            <Link to="job" params={{ id: lastJobId }}>
              <Time at={lastRunAt} />
            </Link>
          ) : (
            <Time at={lastRunAt} />
          )}
        </div>
      )}
      {lastSkip && (
        <div class="muted small skipped">
          <Badge tone={isSkipLatest ? "warn" : "plain"}>Tick dropped</Badge> <Time at={lastSkip.at} />:{" "}
          {skipWords[lastSkip.cause]}
        </div>
      )}
      {!lastRunAt && !lastSkip && <span class="muted">Has not run yet</span>}
    </>
  );
}
