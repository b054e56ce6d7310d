import type { ComponentChildren } from "preact";
import { ActionButton } from "../actions/action-button.js";
import { type Column, Table } from "../parts/table.js";
import { Clipped, JobId, LaneLink, NameLink, None, TenantLink, Time } from "../parts/values.js";
import { mainAction } from "./job-actions.js";
import { causeOf, type Job, StateBadge } from "./job-state.js";

export function JobTable({ label, jobs, empty }: { label: string; jobs: Job[]; empty: ComponentChildren }) {
  return <Table label={label} rows={jobs} keyOf={({ id }) => id} columns={columns} empty={empty} />;
}

export function Tags({ tags = [] }: { tags?: string[] }) {
  if (tags.length === 0) return null;
  return (
    <ul class="chips" aria-label="Tags">
      {tags.map((tag) => (
        <li key={tag}>
          <NameLink of={tag} to="jobs" params={{ tag }} />
        </li>
      ))}
    </ul>
  );
}

const columns: Column<Job>[] = [
  [
    "Job",
    ({ id, name }) => (
      <>
        <NameLink of={name} to="job" params={{ id }} />
        <div class="small">
          <JobId id={id} />
        </div>
      </>
    ),
  ],
  [
    "Tenant",
    (job) => (
      <>
        <TenantLink id={job.tenant} />
        <div class="small subdued">
          <LaneLink {...job} />
        </div>
      </>
    ),
  ],
  ["State", ({ state }) => <StateBadge state={state} />],
  [
    "Why, and tags",
    (job) => (
      <>
        <Clipped text={causeOf(job)} />
        <Tags tags={job.tags} />
      </>
    ),
    "wide",
  ],
  [
    "Failures",
    ({ failures, maxAttempts }) => (failures > 0 ? `${failures} of ${maxAttempts}` : <None />),
    "end",
  ],
  ["Submitted", ({ createdAt }) => <Time at={createdAt} />, "end"],
  ["Action", (job) => <ActionButton action={mainAction(job)} />, "action"],
];
