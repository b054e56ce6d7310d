import type { JobStatus } from "@evenkeel/core";
import { describeError, showName } from "@evenkeel/core/internal";
import type { Json } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { Filters, Tabs } from "../parts/form.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, Table } from "../parts/table.js";
import { None, TenantLink, Time } from "../parts/values.js";
import { link, type Params, queryOf } from "../shell/route.js";
import { BulkAction, JobAction } from "./job-actions.js";
import { StateBadge, stateLabel, stateTones } from "./job-state.js";

const fields = { tenant: "Tenant", name: "Job name", queue: "Queue", error: "Error contains", job: "Job id" };

export function JobsView({ params }: { params: Params }) {
  const { tenant, name, queue, error, state = "", after, job } = params;
  // An id names one job, so it needs no list. Replacing the address keeps Back working.
  if (job) location.replace(link("job", { id: job.trim() }));
  const filter = { tenant, name, queue, error, state };
  const polled = usePoll<{ jobs: JobStatus[]; next: string | null }>(
    `jobs${queryOf({ ...filter, after, order: "newest", limit: "25" })}`,
    5_000,
  );
  const tab = (value: string): [string, string, boolean] => [
    stateLabel(value) || "All",
    link("jobs", { ...filter, state: value }),
    state.split(",").includes(value),
  ];

  return (
    <Page
      title="Jobs"
      subtitle="Newest first."
      actions={
        <>
          <BulkAction action="retry" filter={filter} />
          <BulkAction action="cancel" filter={filter} />
        </>
      }
    >
      <Tabs label="State" tabs={["", ...Object.keys(stateTones)].map(tab)} />
      <Filters view="jobs" params={params} fields={fields} kept={{ state }} />
      <Loaded from={polled}>
        {({ jobs, next }) => (
          <>
            <Table
              label="Jobs"
              rows={jobs}
              keyOf={({ id }) => id}
              columns={columns}
              empty={<NoJobs hasMore={next !== null} isFiltered={queryOf({ ...filter, after }) !== ""} />}
            />
            <Pager view="jobs" params={params} next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function NoJobs({ hasMore, isFiltered }: { hasMore: boolean; isFiltered: boolean }) {
  if (hasMore) return <Empty title="No match so far">The next page searches older jobs.</Empty>;
  if (isFiltered)
    return <Empty title="No job matches">Tenants, job names and queues must match exactly.</Empty>;
  return <Empty title="No jobs yet">Jobs appear here as soon as they are submitted.</Empty>;
}

const columns: Column<Json<JobStatus>>[] = [
  [
    "Job",
    ({ id, name }) => (
      <a class="name" href={link("job", { id })} title={id}>
        {showName(name)}
      </a>
    ),
  ],
  ["Tenant", ({ tenant }) => <TenantLink id={tenant} />],
  ["State", ({ state }) => <StateBadge state={state} />],
  ["Why", why, "wide"],
  ["Lane", ({ queue, size }) => <span class="name muted">{`${showName(queue)} · ${size}`}</span>],
  [
    "Failures",
    ({ failures, maxAttempts }) => (failures > 0 ? `${failures} of ${maxAttempts}` : <None />),
    "end",
  ],
  ["Submitted", ({ createdAt }) => <Time at={createdAt} />, "end"],
  ["Action", (job) => <JobAction job={job} />, "end"],
];

function why({ state, errors, reason }: Json<JobStatus>) {
  // The usual case, which should not drown the others.
  if (reason?.code === "waiting_turn") return <span class="muted">Waiting its turn</span>;
  const error = state === "failed" || reason?.code === "backoff" ? errors.at(-1) : undefined;
  const text = error ? describeError(error) : reason?.message;
  return (
    <span class="clipped muted" title={text}>
      {text}
    </span>
  );
}
