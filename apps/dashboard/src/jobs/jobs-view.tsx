import type { JobStatus } from "@evenkeel/core";
import { ActionButton } from "../actions/action-button.js";
import { useRead } from "../api/use-read.js";
import { type Tab, Tabs } from "../parts/fields.js";
import { useFilters } from "../parts/filters.js";
import { capitalized, counted } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { Pager } from "../parts/table.js";
import { jobIdIn } from "../parts/typed-text.js";
import { link, type Params, queryOf } from "../shell/route.js";
import { NearTenants } from "../tenants/near-tenants.js";
import { bulkAction } from "./bulk-actions.js";
import { stateTones } from "./job-state.js";
import { JobTable } from "./job-table.js";

const usualFields = {
  tenant: "Tenant",
  name: "Job name",
  queue: "Queue",
  tag: "Tag",
  error: "Error contains",
};

function filterOf({ tenant, name, queue, tag, error, worker, parent, state }: Params): Params {
  return { tenant, name, queue, tag, error, worker, parent, state };
}

export function JobsView({ params }: { params: Params }) {
  // An id names one job, so it needs no list. Replacing the address keeps Back working.
  if (params.job) location.replace(link("job", { id: jobIdIn(params.job) }));
  // Only links set these two, but a filter that is in force must show.
  const linked = {
    ...(params.worker && { worker: "Worker" }),
    ...(params.parent && { parent: "Parent job" }),
  };
  const { said, form, inWords } = useFilters("jobs", params, { ...usualFields, ...linked, job: "Job id" });
  const { state = "", after } = params;
  const filter = filterOf(params);
  const page = useRead<{ jobs: JobStatus[]; next: string | null }>(
    `jobs${queryOf({ ...filter, after, order: "newest", limit: "25" })}`,
    { everyMs: 5_000 },
  );
  // A count may read every job, so it is asked for only when the page does not tell.
  const isWhole = !after && !page.data?.next;
  const count = useRead<{ count: number }>(isWhole ? null : `jobs/count${queryOf(filter)}`, {
    everyMs: 30_000,
  });
  const total = isWhole ? page.data?.jobs.length : count.data?.count;
  const tab = (value: string): Tab => [
    capitalized(value) || "All",
    link("jobs", { ...filterOf(said), state: value }),
    state.split(",").includes(value),
  ];

  return (
    <Page
      title="Jobs"
      subtitle={total === undefined ? "Newest first." : `${counted(total, "job")}, newest first.`}
      actions={
        !said.job && (
          <>
            <ActionButton action={bulkAction("retry", filterOf(said))} />
            <ActionButton action={bulkAction("cancel", filterOf(said))} />
          </>
        )
      }
    >
      <Tabs label="State" tabs={["", ...Object.keys(stateTones)].map(tab)} />
      {form()}
      <Loaded from={inWords(page)}>
        {({ jobs, next }) => (
          <>
            <JobTable
              label="Jobs"
              jobs={jobs}
              empty={<NoJobs hasMore={next !== null} params={{ ...filter, after }} />}
            />
            <Pager view="jobs" params={params} next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function NoJobs({ hasMore, params }: { hasMore: boolean; params: Params }) {
  if (hasMore) return <Empty title="No match so far">The next page searches older jobs.</Empty>;
  if (queryOf(params) === "")
    return <Empty title="No jobs yet">Jobs appear here as soon as they are submitted.</Empty>;
  return (
    <Empty title="No job matches">
      Tenants, job names, queues and tags must match exactly. <NearTenants view="jobs" params={params} />
    </Empty>
  );
}
