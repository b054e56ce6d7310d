import type { JobLog } from "@evenkeel/core";
import { reasonsOf } from "@evenkeel/core/internal";
import { useMemo } from "preact/hooks";
import { path } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { counted, number } from "../parts/format.js";
import { Card, Loaded } from "../parts/page.js";
import { Badge, Time } from "../parts/values.js";
import type { Job } from "./job-state.js";

const kinds = { error: "Error", timeout: "Timed out", lost: "Worker lost", oom: "Out of memory" };

export function FailedAttempts({ job: { errors, state } }: { job: Job }) {
  if (errors.length === 0) return null;
  return (
    <Card title={state === "succeeded" ? "Failed attempts before it succeeded" : "Failed attempts"}>
      {errors.toReversed().map((error) => (
        <article key={error.attempt} class="attempt">
          <div class="inline">
            <h3>Attempt {error.attempt}</h3>
            <Badge tone="bad">{kinds[error.kind]}</Badge>
            <span class="muted">
              <Time at={error.at} /> on worker{" "}
              <code title={error.workerId}>{error.workerId.slice(0, 8)}</code>
            </span>
          </div>
          <p>
            <strong>{error.name}:</strong> {error.message}
          </p>
          {reasonsOf(error).length > 0 && <p class="muted">{reasonsOf(error).join("\n")}</p>}
          {error.stack && (
            <details>
              <summary>Stack trace</summary>
              <pre>{error.stack}</pre>
            </details>
          )}
        </article>
      ))}
    </Card>
  );
}

/** A megabyte of text takes a browser seconds to lay out. */
const shownCharacters = 20_000;

export function Payload({ title, value }: { title: string; value: unknown }) {
  const text = useMemo(() => JSON.stringify(value, null, 2) ?? "", [value]);
  const cut = `The first ${number(shownCharacters)} of ${number(text.length)} characters. The HTTP API gives them all.`;
  return (
    <Card title={title} aside={text.length > shownCharacters && cut}>
      {text ? <pre>{text.slice(0, shownCharacters)}</pre> : <p class="muted">None.</p>}
    </Card>
  );
}

/** How often to read what only a job's handler changes. */
export const pollingFor = ({ finishedAt }: Job) => ({ everyMs: finishedAt ? 30_000 : 2_000 });

const levelTones = { debug: "plain", info: "plain", warn: "warn", error: "bad" };

export function Log({ job }: { job: Job }) {
  const read = useRead<JobLog>(path`jobs/${job.id}/logs`, pollingFor(job));
  if (!read.error && !read.data?.lines.length) return null;
  return (
    <Loaded from={read}>
      {({ lines, dropped }) => (
        <Card title="Log" aside={dropped > 0 && `${counted(dropped, "more line")} could not be kept.`}>
          <ol class="log" aria-label="Log">
            {lines.map(({ at, level, attempt, message, fields }, index) => (
              <li key={index} class={levelTones[level]}>
                <time class="muted" dateTime={at} title={`${at}, attempt ${attempt}`}>
                  {new Date(at).toLocaleTimeString("en-GB")}
                  {job.attempt > 1 && ` #${attempt}`}
                </time>
                <span class="level">{level}</span>
                <span>
                  {message}{" "}
                  {Object.keys(fields).length > 0 && <span class="muted">{JSON.stringify(fields)}</span>}
                </span>
              </li>
            ))}
          </ol>
        </Card>
      )}
    </Loaded>
  );
}
