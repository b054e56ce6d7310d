import type { AttemptError, JobStatus, Reason } from "@evenkeel/core";
import { reasonsOf, showName } from "@evenkeel/core/internal";
import { useMemo } from "preact/hooks";
import { type Json, path } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { duration, number } from "../parts/format.js";
import { Loaded, Page } from "../parts/page.js";
import { Badge, Facts, None, TenantLink, Time } from "../parts/values.js";
import { link, type Params } from "../shell/route.js";
import { JobAction } from "./job-actions.js";
import { StateBadge, stateTones } from "./job-state.js";

export function JobView({ params: { id = "" } }: { params: Params }) {
  const polled = usePoll<JobStatus>(path`jobs/${id}`, 2_000);
  const job = polled.data;
  return (
    <Page
      title={job ? showName(job.name) : "Job"}
      subtitle={<code>{id}</code>}
      actions={job && <JobAction job={job} />}
    >
      <Loaded from={polled}>{(job) => <Details job={job} />}</Loaded>
    </Page>
  );
}

function Details({ job }: { job: Json<JobStatus> }) {
  return (
    <>
      {job.reason && (
        <p class={`notice ${stateTones[job.state]}`}>
          <span>
            <strong>
              {job.state === "succeeded"
                ? "Why it has no output: "
                : job.finishedAt
                  ? "Why it ended: "
                  : "Why it waits: "}
            </strong>
            {job.reason.message} <Lead reason={job.reason} job={job} />
          </span>
        </p>
      )}
      <div class="columns">
        <div class="stack">
          {job.errors.length > 0 && (
            <section class="card padded stack">
              <h2>Failed attempts</h2>
              {job.errors.toReversed().map((error) => (
                <FailedAttempt key={error.attempt} error={error} />
              ))}
            </section>
          )}
          {job.progress !== null && <Payload title="Progress" value={job.progress} />}
          <Payload title="Input" value={job.input} />
          {job.state === "succeeded" && <Payload title="Output" value={job.output} />}
        </div>
        <section class="card padded">
          <Facts
            look="list"
            of={{
              State: <StateBadge state={job.state} />,
              Tenant: <TenantLink id={job.tenant} />,
              Lane: (
                <a
                  href={link("shares", { queue: job.queue, size: job.size })}
                >{`${showName(job.queue)} · ${job.size}`}</a>
              ),
              Priority: job.priority,
              Attempts: number(job.attempt),
              Failures: `${job.failures} of ${job.maxAttempts}`,
              Cost: duration(job.costMs),
              "CPU time": job.cpuMs > 0 ? duration(job.cpuMs) : <None />,
              Submitted: <Time full at={job.createdAt} />,
              Due: <Time full at={job.runAt} />,
              Started: <Time full at={job.startedAt} />,
              Finished: <Time full at={job.finishedAt} />,
            }}
          />
        </section>
      </div>
    </>
  );
}

/** Where to go to do something about it. */
function Lead({ reason: { code, jobId, until }, job }: { reason: Json<Reason>; job: Json<JobStatus> }) {
  if (jobId) return <a href={link("job", { id: jobId })}>See the other job</a>;
  if (code.startsWith("tenant_")) return <a href={link("tenant", { id: job.tenant })}>See the tenant</a>;
  if (code === "queue_paused") return <a href={link("queues")}>See the queues</a>;
  if (code === "no_worker" || code === "unknown_handler")
    return <a href={link("workers")}>See the workers</a>;
  if (!until) return null;
  return (
    <>
      Due <Time at={until} />.
    </>
  );
}

const kinds = { error: "Error", timeout: "Timed out", lost: "Worker lost", oom: "Out of memory" };

function FailedAttempt({ error }: { error: Json<AttemptError> }) {
  const reasons = reasonsOf(error);
  return (
    <article class="attempt">
      <div class="inline">
        <h3>Attempt {error.attempt}</h3>
        <Badge tone="bad">{kinds[error.kind]}</Badge>
        <span class="muted">
          <Time at={error.at} /> on worker <code title={error.workerId}>{error.workerId.slice(0, 8)}</code>
        </span>
      </div>
      <p>
        <strong>{error.name}:</strong> {error.message}
      </p>
      {reasons.length > 0 && <p class="muted">{reasons.join("\n")}</p>}
      {error.stack && (
        <details>
          <summary>Stack trace</summary>
          <pre>{error.stack}</pre>
        </details>
      )}
    </article>
  );
}

/** A megabyte of text takes a browser seconds to lay out. */
const shownCharacters = 20_000;

function Payload({ title, value }: { title: string; value: unknown }) {
  const text = useMemo(() => JSON.stringify(value, null, 2), [value]);
  return (
    <section class="card padded stack">
      <h2>{title}</h2>
      {value === undefined ? <p class="muted">None.</p> : <pre>{text.slice(0, shownCharacters)}</pre>}
      {value !== undefined && text.length > shownCharacters && (
        <p class="muted">
          The first {number(shownCharacters)} of {number(text.length)} characters. The HTTP API gives them
          all.
        </p>
      )}
    </section>
  );
}
