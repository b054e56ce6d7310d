import type { JobStatus, JobStep } from "@evenkeel/core";
import { useState } from "preact/hooks";
import { type Json, path } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { counted, number } from "../parts/format.js";
import { Empty, Loaded, Section } from "../parts/page.js";
import { type Column, Table } from "../parts/table.js";
import { Badge, Clipped, Link, Name, Time } from "../parts/values.js";
import { queryOf } from "../shell/route.js";
import { pollingFor } from "./job-records.js";
import type { Job } from "./job-state.js";
import { JobTable } from "./job-table.js";

export function Steps({ job }: { job: Job }) {
  const [after, setAfter] = useState<string>();
  const read = useRead<{ steps: JobStep[]; next: string | null }>(
    path`jobs/${job.id}/steps` + queryOf({ after, limit: "50" }),
    pollingFor(job),
  );
  if (!after && !read.error && !read.data?.steps.length) return null;
  const turn = (text: string, to: string | undefined) => (
    <button type="button" class="quiet" onClick={() => setAfter(to)}>
      {text}
    </button>
  );
  return (
    <Loaded from={read}>
      {({ steps, next }) => (
        <>
          <Section title="Steps">
            {after && turn("First steps", undefined)}
            {next && turn("Later steps", next)}
          </Section>
          <Table
            label="Steps"
            rows={steps}
            keyOf={({ kind, name, part }) => JSON.stringify([kind, name, part])}
            columns={stepColumns(job)}
            empty={<Empty title="No more steps" />}
          />
        </>
      )}
    </Loaded>
  );
}

const kinds = { step: "Step", sleep: "Sleep", waitFor: "Notification", spawn: "Children", join: "Join" };

const stepColumns = (job: Job): Column<Json<JobStep>>[] => [
  [
    "Step",
    ({ name, part, kind }) => (
      <>
        <Name of={name} />
        <div class="muted small">
          {kinds[kind]} {part !== null && <Name of={part} />}
        </div>
      </>
    ),
  ],
  [
    "State",
    ({ finishedAt }) =>
      finishedAt ? (
        <Badge tone="good">Done</Badge>
      ) : (
        <Badge tone={job.finishedAt ? "plain" : "busy"}>{job.finishedAt ? "Not over" : "Waiting"}</Badge>
      ),
  ],
  [
    "Value",
    ({ value }) => <Clipped text={value === null ? undefined : JSON.stringify(value).slice(0, 1_000)} />,
    "wide",
  ],
  ["Attempt", ({ attempt }) => attempt, "end"],
  ["Ends", ({ finishedAt, until }) => <Time at={finishedAt ?? until} />, "end"],
];

const shownChildren = 10;

export function Children({ job }: { job: Job }) {
  const { id: parent, children } = job;
  // Those that failed are what somebody is looking for, and may be few among thousands.
  const state = children?.failed ? "failed" : undefined;
  const read = useRead<{ jobs: JobStatus[] }>(
    children ? `jobs${queryOf({ parent, state, limit: `${shownChildren}` })}` : null,
    pollingFor(job),
  );
  if (!children) return null;
  const { total, succeeded, failed, cancelled } = children;
  const parts = [
    [succeeded, "succeeded", "succeeded"],
    [failed, "failed", "failed"],
    [cancelled, "cancelled", "cancelled"],
    [total - succeeded - failed - cancelled, "unfinished", "scheduled,ready,blocked,running"],
  ] as const;
  return (
    <>
      <Section title={state ? "Children that failed" : "Children"}>
        <Link to="jobs" params={{ parent }}>
          All {counted(total, "job")}
        </Link>
        {parts
          .filter(([count]) => count > 0)
          .map(([count, word, state]) => (
            <Link key={word} to="jobs" params={{ parent, state }}>
              {number(count)} {word}
            </Link>
          ))}
      </Section>
      <Loaded from={read}>
        {({ jobs }) => (
          <JobTable label="Children" jobs={jobs} empty={<Empty title="They have been removed" />} />
        )}
      </Loaded>
    </>
  );
}
