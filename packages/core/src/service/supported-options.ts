import { EvenkeelError } from "../errors.js";
import type { JobQuery } from "../jobs/filter.js";
import type { NewJob } from "../jobs/new-job.js";
import type { Store } from "../ports/store.js";

/** Each option that a store may lack, with the flag by which it says that it has it. */
const optional = [
  ["atMostOnce", "canRunAtMostOnce"],
  ["tags", "canTag"],
  ["onFailure", "canRunOnFailure"],
] as const;

/** A store that was written before an option would drop it in silence, and with it what the option promises. */
export function refuseUnsupported(store: Store, jobs: readonly NewJob[]): void {
  for (const [option, flag] of optional) {
    if (!store.submits[flag] && jobs.some((job) => job[option])) throw unsupported(option);
  }
  if (!store.givingWay && jobs.some((job) => job.preemptible)) throw unsupported("preemptible");
  if (store.submits.canLimitRates) return;
  if (jobs.some((job) => job.rateLimits)) throw unsupported("rateLimits");
  if (jobs.some((job) => Array.isArray(job.concurrency)))
    throw unsupported("concurrency", "a list in concurrency");
}

/** A store that ignored a field of a filter would match, and cancel, more jobs than were meant. */
export function supportedQuery(store: Store, query: JobQuery): JobQuery {
  if (query.tag !== undefined && !store.submits.canTag) throw unsupported("tag");
  if (query.parent !== undefined && !store.steps) throw unsupported("parent");
  if (query.worker !== undefined && !store.jobs.canFindByWorker) throw unsupported("worker");
  return query;
}

export const unsupported = (field: string, what = field) =>
  new EvenkeelError("invalid_input", `This store does not support ${what}.`, { field });
