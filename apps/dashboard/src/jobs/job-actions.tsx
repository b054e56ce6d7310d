import type { BulkResult, JobState, JobStatus } from "@evenkeel/core";
import { escapeInvisible, showName } from "@evenkeel/core/internal";
import { change, type Json, path, request } from "../api/request.js";
import { ask } from "../parts/confirm.js";
import { counted } from "../parts/format.js";
import { report } from "../parts/toast.js";
import type { Params } from "../shell/route.js";

const appliesTo: Record<"retry" | "cancel", JobState[]> = {
  retry: ["failed", "cancelled"],
  cancel: ["scheduled", "ready", "blocked", "running"],
};

/** Retry or cancel, whichever the job's state allows. */
export function JobAction({ job: { id, name, state } }: { job: Json<JobStatus> }) {
  if (state === "succeeded") return null;
  const retry = () => report(change("POST", path`jobs/${id}/retry`), "The job will run again.");
  const cancel = () =>
    ask({
      title: `Cancel this ${showName(name)} job?`,
      terms: { text: "If it is running, it is asked to stop. You can retry it later.", button: "Cancel job" },
      isHarmful: true,
      async act() {
        const after = await change<JobStatus>("POST", path`jobs/${id}/cancel`);
        if (after.state === "running") return "The job has been asked to stop.";
        return after.state === "cancelled" ? "The job is cancelled." : `The job had already ${after.state}.`;
      },
    });
  const canRetry = appliesTo.retry.includes(state);
  return (
    <button type="button" onClick={canRetry ? retry : cancel}>
      {canRetry ? "Retry" : "Cancel"}
    </button>
  );
}

const words = {
  retry: { verb: "Retry", done: "Retried", kind: "failed or cancelled" },
  cancel: { verb: "Cancel", done: "Cancelled", kind: "unfinished" },
};

/** Acts on every job that the filter matches, on all pages, after a dry run. */
export function BulkAction({ action, filter }: { action: "retry" | "cancel"; filter: Params }) {
  const { verb, done, kind } = words[action];
  const given = Object.entries(filter).filter(([, value]) => value);
  const state = filter.state ? filter.state.split(",") : undefined;
  if (state && !appliesTo[action].some((allowed) => state.includes(allowed))) return null;
  const body = { filter: { ...Object.fromEntries(given), state }, all: given.length === 0 };
  const scope =
    given.length === 0
      ? "in every tenant and queue"
      : `with ${given.map(([name, value]) => `${name} “${escapeInvisible(`${value}`)}”`).join(", ")}`;

  const open = () =>
    ask({
      title: `${verb} matching jobs?`,
      isHarmful: action === "cancel",
      async terms(signal) {
        const dryRun = JSON.stringify({ ...body, dryRun: true });
        const { count } = await request<BulkResult>(`jobs/${action}`, {
          method: "POST",
          body: dryRun,
          signal,
        });
        if (count === 0) return { text: `There is no ${kind} job ${scope}.` };
        return {
          text: `Found ${counted(count, `${kind} job`)} ${scope}. Any that come to match before you confirm are included.`,
          button: `${verb} ${counted(count, "job")}`,
        };
      },
      act: async () =>
        `${done} ${counted((await change<BulkResult>("POST", `jobs/${action}`, body)).count, "job")}.`,
    });
  return (
    <button type="button" onClick={open}>
      {verb} matching…
    </button>
  );
}
