import type { Schedule } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import type { Json } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { Filters } from "../parts/form.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, Table } from "../parts/table.js";
import { TenantLink, Time } from "../parts/values.js";
import { link, type Params, queryOf } from "../shell/route.js";

export function SchedulesView({ params }: { params: Params }) {
  const { tenant, after } = params;
  const polled = usePoll<{ schedules: Schedule[]; next: string | null }>(
    `schedules${queryOf({ tenant, after, limit: "50" })}`,
    5_000,
  );
  const empty = (
    <Empty title={tenant ? "This tenant has no schedules" : "No schedules yet"}>
      Add one with <code>client.schedules.set</code>, or in the server's config file.
    </Empty>
  );
  return (
    <Page title="Schedules" subtitle="Jobs that recur.">
      <Filters view="schedules" params={params} fields={{ tenant: "Tenant" }} />
      <Loaded from={polled}>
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

const columns: Column<Json<Schedule>>[] = [
  ["Key", ({ key }) => <strong class="name">{showName(key)}</strong>],
  ["Tenant", ({ tenant }) => <TenantLink id={tenant} />],
  [
    "Job",
    ({ tenant, name }) => (
      <a class="name" href={link("jobs", { tenant, name })}>
        {showName(name)}
      </a>
    ),
  ],
  ["Cron", ({ cron }) => <code>{cron}</code>],
  ["Time zone", ({ timeZone }) => timeZone],
  ["Missed", ({ missed }) => missed],
  ["Overlap", ({ overlap }) => overlap],
  ["Last run", lastRun, "end"],
  ["Next run", ({ nextRuns }) => <Time at={nextRuns[0]} />, "end"],
];

function lastRun({ lastJobId: id, lastRunAt }: Json<Schedule>) {
  const time = <Time at={lastRunAt} />;
  return id ? <a href={link("job", { id })}>{time}</a> : time;
}
