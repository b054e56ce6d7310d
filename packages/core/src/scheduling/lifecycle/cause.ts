import type { Reason } from "../../jobs/status.js";

/** A reason as it is stored: without its wording, so that the wording can improve. */
export interface Cause {
  code: keyof typeof wording;
  /** Replaces the usual message. */
  message?: string;
  jobId?: string;
  key?: string;
  untilMs?: number;
  /** Open transactions have kept it from starting for too long, so a submit may take over its queueing key. */
  overdue?: boolean;
  /** Of a job with several keys: it is in a line of jobs that have the same ones. */
  isGrouped?: boolean;
  /** A bit for each of its keys at which it has had a turn, and how often it has had to go back to one. */
  passed?: number;
  returns?: number;
}

const wording = {
  waiting_turn: "It is ready, and starts when a slot is free and its turn comes.",
  no_worker: "No live worker takes its queue and size. Start one.",
  tenant_cap: "Its tenant runs as many jobs as its cap allows.",
  tier_cap: "The tenants of its tier together run as many jobs as the tier's totalCap allows.",
  tenant_rate: "Its tenant has started as many jobs as its rate allows.",
  tenant_paused: "Its tenant is paused.",
  queue_paused: "Its queue is paused.",
  job_type_paused: "Its job type is paused.",
  lock_held: "Another job holds its key, or is ahead of it in line.",
  rate_limited: "Its key has no room for it yet, or a handler has throttled the key.",
  key_paused: "Its key is paused.",
  unknown_handler: "The worker that took it has no handler for its name.",
  attempts_exhausted: "It failed as often as maxAttempts allows.",
  discarded: "It was discarded.",
  superseded: "A job with the same queueing lock waits in its place.",
  requested: "It was asked to cancel.",
  delayed: "Its run time has not come.",
  backoff: "It failed, and waits to be retried.",
  snoozed: "Its handler snoozed it.",
  at_most_once: "It runs at most once, and has started. Only a manual retry runs it again.",
  sleeping: "It sleeps, and holds no slot.",
  waiting_for_children: "It waits for its children to end.",
  waiting_for_notification: "It waits for a notification.",
  waiting_for_room: "It waits to spawn children, which would pass its tenant's maxBacklog.",
  parent_ended: "A job above it in its tree was cancelled or has failed.",
  invalid_step: "One of its steps was refused, and would be refused again. It is not retried.",
  child_failed: "A child that it called has failed. A manual retry runs that child again.",
  output_omitted: "Its handler returned something that cannot be stored.",
  invalid_output:
    "Its handler finished, but its output was refused. It is not retried, as that would repeat its work.",
};

/** A cause with its message, for a code that clients of earlier releases have no wording for. */
export function worded(code: Cause["code"]): Cause {
  return { code, message: wording[code] };
}

export function reasonFor({ code, message, jobId, key, untilMs }: Cause): Reason {
  const reason: Reason = { code, message: message ?? wording[code] };
  if (jobId !== undefined) reason.jobId = jobId;
  if (key !== undefined) reason.key = key;
  if (untilMs !== undefined) reason.until = new Date(untilMs);
  return reason;
}
