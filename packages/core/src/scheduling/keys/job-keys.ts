import { concurrencyOf, type JobRules } from "../../jobs/new-job.js";
import type { Demand } from "../ledger/key-records.js";
import type { Job } from "../ledger/records.js";
import { isInStepWait } from "../trees/places.js";
import { executionKey, isPauseKey, orderedLine, queueingKey } from "./key-names.js";

export type { Demand };

const none: readonly Demand[] = [];

/** The keys that a running job holds. The lock comes first. */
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

/** Those, and then its rate limits. */
export function allDemandsOf(tenant: string, rules: JobRules | null): readonly Demand[] {
  const held = demandsOf(tenant, rules);
  if (!rules?.rateLimits) return held;
  const rates = rules.rateLimits.map((rule): Demand => {
    const { key: label, limit, perMs, units } = rule;
    return { key: executionKey("rate", tenant, rule), label, limit, whenTaken: "queue", perMs, units };
  });
  return [...held, ...rates];
}

/** `allDemandsOf` the job, which every move of it needs. */
export function keysOf(job: Job): readonly Demand[] {
  if (!job.rules) return none;
  job.demands ??= allDemandsOf(job.share.account.id, job.rules);
  return job.demands;
}

/** A job that has come back from a wait has done part of its work, so it waits for the key after all. */
export function discards(job: Job, demand: Demand): boolean {
  return demand.whenTaken === "discard" && !job.hasWaited;
}

export function isOrdered(demand: Demand): boolean {
  return demand.whenTaken === "queue in order";
}

/** The name of the line that a blocked job is in, at a key that is not an ordered lock. */
export function lineOf(job: Job, { limit, perMs }: Demand): string {
  if (job.cause?.isGrouped) return groupedLineOf(job);
  return `share:${job.share.id}:${limit}${perMs === undefined ? "" : `:${perMs}`}`;
}

/** The line of a share's jobs that have just the keys and limits of this one. It has the same name at each of them. */
export function groupedLineOf(job: Job): string {
  return `share:${job.share.id}:0:keys ${hashOf(keysOf(job))}`;
}

const hashes = new WeakMap<readonly Demand[], string>();

function hashOf(demands: readonly Demand[]): string {
  const known = hashes.get(demands);
  if (known) return known;
  const text = JSON.stringify(demands.map(({ key, limit, perMs }) => [key, limit, perMs]));
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  const name = (hash >>> 0).toString(36);
  hashes.set(demands, name);
  return name;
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

/** `placesOf`, for a store that keeps claims. They count a job that has been woken, so it is in their lines no more. */
export function waitingPlacesOf(job: Job): Place[] {
  const places = placesOf(job).filter(({ key, ordered }) => ordered || isPauseKey(key));
  const demand = job.state === "blocked" ? keysOf(job).find(({ key }) => key === job.waitKey) : undefined;
  if (demand && !isOrdered(demand))
    places.push({ key: demand.key, line: lineOf(job, demand), ordered: false, limit: demand.limit });
  return places;
}

/** The place that a line's name stands for. */
export function placeIn(key: string, line: string): Place {
  const ordered = !line.startsWith("share:");
  return { key, line, ordered, limit: ordered ? 1 : Number(line.split(":")[2]) };
}
