import { concurrencyOf, type JobRules } from "../../jobs/new-job.js";
import type { Job } from "../ledger/records.js";
import { isInStepWait } from "../trees/places.js";
import { executionKey, isPauseKey, orderedLine, queueingKey } from "./key-names.js";

/** A permit that a job needs in order to start. */
export interface Demand {
  key: string;
  /** The key as the user wrote it. */
  label: string;
  limit: number;
  whenTaken: "queue in order" | "queue" | "discard";
}

const none: readonly Demand[] = [];

/** The lock comes first. */
export function demandsOf(tenant: string, rules: JobRules | null): readonly Demand[] {
  if (!rules?.lock && !rules?.concurrency) return none;
  const { lock } = rules;
  const demands: Demand[] = [];
  if (lock) {
    const whenTaken = lock.mode === "ordered" ? "queue in order" : "queue";
    demands.push({ key: executionKey("lock", tenant, lock), label: lock.key, limit: 1, whenTaken });
  }
  for (const concurrency of concurrencyOf(rules)) {
    const { key: label, limit, onConflict } = concurrency;
    const whenTaken = onConflict === "discard" ? "discard" : "queue";
    demands.push({ key: executionKey("limit", tenant, concurrency), label, limit, whenTaken });
  }
  return demands;
}

export function twinKey(job: Job): string | null {
  const lock = job.rules?.queueingLock;
  return lock && !job.hasWaited ? queueingKey(job.share.account.id, job.name, lock.key) : null;
}

/** A job's place in one key's line. */
export interface Place {
  key: string;
  line: string;
  ordered: boolean;
  /** It is 0 in the line of a pause, which only a resume wakes. */
  limit: number;
  /** What orders the job among those of its priority, where that is not its `intakeSeq`. */
  seq?: number;
}

/**
 * A job is in an ordered lock's line from when it is first due until it ends, except while it runs, so a retry
 * keeps its place. It is in any other line only while it is blocked on that key or woken by it. So a job that a pause
 * holds is in the line of that pause, and in no other but that of an ordered lock.
 */
export function placesOf(job: Job): Place[] {
  if (isInStepWait(job)) return [];
  const due = job.state === "ready" || job.state === "blocked";
  const keepsPlace = job.state === "scheduled" && (job.attempt > 0 || job.cause?.code === "lock_held");
  const tenant = job.share.account.id;
  const places = demandsOf(tenant, job.rules).flatMap(({ key, limit, whenTaken }): Place[] => {
    if (whenTaken === "queue in order") {
      return due || keepsPlace ? [{ key, line: orderedLine(tenant), ordered: true, limit }] : [];
    }
    return due && job.waitKey === key
      ? [{ key, line: `share:${job.share.id}:${limit}`, ordered: false, limit }]
      : [];
  });
  if (isPauseKey(job.waitKey))
    places.push({ ...placeIn(job.waitKey, `share:${job.share.id}:0`), seq: job.enqueueSeq });
  return places;
}

/** The place that a line's name stands for. */
export function placeIn(key: string, line: string): Place {
  const ordered = !line.startsWith("share:");
  return { key, line, ordered, limit: ordered ? 1 : Number(line.split(":")[2]) };
}
