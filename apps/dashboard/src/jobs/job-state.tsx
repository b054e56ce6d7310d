import type { JobState, JobStatus } from "@evenkeel/core";
import { describeError } from "@evenkeel/core/internal";
import type { Json } from "../api/request.js";
import { capitalized, shortName } from "../parts/format.js";
import type { Tone } from "../parts/tone.js";
import { Badge } from "../parts/values.js";

export type Job = Json<JobStatus>;

export const stateTones: Record<JobState, Tone> = {
  scheduled: "plain",
  ready: "plain",
  blocked: "warn",
  running: "busy",
  succeeded: "good",
  failed: "bad",
  cancelled: "plain",
};

export function StateBadge({ state }: { state: JobState }) {
  return <Badge tone={stateTones[state]}>{capitalized(state)}</Badge>;
}

/** A job's reason, with the key that it is about. A wait for a step names that step itself. */
export function reasonText({ reason }: Job): string | undefined {
  if (reason?.key === undefined || /^(waiting_for|sleeping)/.test(reason.code)) return reason?.message;
  return `Key “${shortName(reason.key)}”. ${reason.message}`;
}

/** Why a job waits or ended, in a line. An error is the cause only if the last attempt raised it. */
export function causeOf(job: Job): string | undefined {
  const { state, reason, errors, attempt } = job;
  // The usual case, which should not drown the others.
  if (reason?.code === "waiting_turn") return "Waiting its turn";
  const error = errors.at(-1);
  const isCause = (state === "failed" || reason?.code === "backoff") && error?.attempt === attempt;
  return isCause ? describeError(error) : reasonText(job);
}
