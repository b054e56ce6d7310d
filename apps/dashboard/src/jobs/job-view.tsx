import type { JobStatus } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import { ActionButton } from "../actions/action-button.js";
import { path } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { counted, duration, number } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { jobIdIn } from "../parts/typed-text.js";
import { Facts, JobId, LaneLink, Link, type Place, TenantLink, Time } from "../parts/values.js";
import { maySee } from "../shell/access.js";
import type { Params } from "../shell/route.js";
import { mainAction, runNow } from "./job-actions.js";
import { FailedAttempts, Log, Payload } from "./job-records.js";
import { type Job, reasonText, StateBadge, stateTones } from "./job-state.js";
import { Tags } from "./job-table.js";
import { Children, Steps } from "./job-tree.js";

export function JobView({ params }: { params: Params }) {
  const id = jobIdIn(params.id ?? "");
  const read = useRead<JobStatus>(path`jobs/${id}`, { everyMs: 2_000 });
  const job = read.data;
  const missing = (
    <Empty title="There is no such job">
      It may have been deleted, or removed after its days of retention.
    </Empty>
  );
  return (
    <Page
      title={job ? showName(job.name) : "Job"}
      badge={job && <StateBadge state={job.state} />}
      subtitle={<code>{id}</code>}
      actions={
        job && (
          <>
            <ActionButton action={runNow(job)} />
            <ActionButton action={mainAction(job)} />
          </>
        )
      }
    >
      <Loaded from={read} missing={missing}>
        {(job) => <Details job={job} />}
      </Loaded>
    </Page>
  );
}

function Details({ job }: { job: Job }) {
  const hasSucceeded = job.state === "succeeded";
  return (
    <>
      <Why job={job} />
      <div class="columns">
        <div class="stack">
          {/* What came of the job goes first. Once it has succeeded, its failures are only history. */}
          {hasSucceeded ? <Payload title="Output" value={job.output} /> : <FailedAttempts job={job} />}
          {job.progress !== null && <Payload title="Progress" value={job.progress} />}
          {job.attempt > 0 && <Steps job={job} />}
          {job.attempt > 0 && <Log job={job} />}
          <Payload title="Input" value={job.input} />
          {hasSucceeded && <FailedAttempts job={job} />}
        </div>
        <section class="card padded">
          <Facts look="list" of={factsOf(job)} />
        </section>
      </div>
      <Children job={job} />
    </>
  );
}

function factsOf(job: Job) {
  const at = (time: string | null) => time && <Time full at={time} />;
  return {
    Tenant: <TenantLink id={job.tenant} />,
    Lane: <LaneLink {...job} />,
    Tags: job.tags?.length ? <Tags tags={job.tags} /> : false,
    Parent: job.parentId && (
      <Link to="job" params={{ id: job.parentId }}>
        Its parent <JobId id={job.parentId} />
      </Link>
    ),
    Worker: job.workerId && (
      <Link to="jobs" params={{ worker: job.workerId }}>
        <code title={job.workerId}>{job.workerId.slice(0, 8)}</code>
      </Link>
    ),
    Ahead: typeof job.ahead === "number" && counted(job.ahead, "job"),
    "Should start": job.estimatedStartAt && <Time at={job.estimatedStartAt} />,
    Priority: job.priority,
    Attempts: number(job.attempt),
    Failures: `${job.failures} of ${job.maxAttempts}`,
    Cost: duration(job.costMs),
    "CPU time": job.cpuMs > 0 && duration(job.cpuMs),
    Submitted: at(job.createdAt),
    Due: at(job.runAt),
    Started: at(job.startedAt),
    Finished: at(job.finishedAt),
  };
}

function Why({ job }: { job: Job }) {
  if (!job.reason) return null;
  const opening = { succeeded: "Why it has no output", running: "It is stopping" }[job.state as string];
  return (
    <p class={`notice ${stateTones[job.state]}`}>
      <span>
        <strong>{opening ?? (job.finishedAt ? "Why it ended" : "Why it waits")}: </strong>
        {reasonText(job)}{" "}
        {job.reason.until && (
          <>
            Due <Time at={job.reason.until} />.{" "}
          </>
        )}
        {leadsOf(job)
          .filter(({ to }) => maySee(to))
          .map(({ text, ...place }) => (
            <Link key={text} {...place}>
              See {text}.{" "}
            </Link>
          ))}
      </span>
    </p>
  );
}

/** Where to go to do something about a job's reason. */
function leadsOf({ reason, tenant }: Job): (Place & { text: string })[] {
  const { code = "", jobId, key } = reason ?? {};
  const leads: [applies: unknown, text: string, place: Place][] = [
    [jobId, "the other job", { to: "job", params: { id: jobId } }],
    [
      ["lock_held", "rate_limited", "key_paused"].includes(code) && key,
      "the key",
      { to: "keys", params: { key } },
    ],
    [code.startsWith("tenant_"), "the tenant", { to: "tenant", params: { id: tenant } }],
    [code === "tier_cap", "the tiers", { to: "tiers" }],
    [code === "queue_paused", "the queues", { to: "queues" }],
    [code === "job_type_paused", "the job types", { to: "job-types" }],
    [code === "no_worker" || code === "unknown_handler", "the workers", { to: "workers" }],
  ];
  return leads.filter(([applies]) => applies).map(([, text, place]) => ({ text, ...place }));
}
