import type { AttemptEnd } from "../../jobs/event.js";
import type { JobState } from "../../jobs/status.js";
import { isWaiting } from "../lifecycle/transitions.js";
import type { Change, Job } from "./records.js";

/**
 * One transaction's events. Steps from one waiting state to the next are merged, since nobody could have seen
 * the state in between: a job that passes a free lock is simply `ready`.
 */
export class Changes {
  #changes = new Set<Change>();
  #mergeable = new Map<Job, { change: Change; from: JobState | null }>();

  record(job: Job, from: JobState | null, state: JobState, ended?: AttemptEnd): void {
    const earlier = this.#mergeable.get(job);
    if (earlier) this.#mergeable.delete(job);
    if (earlier && isWaiting(state)) {
      this.#changes.delete(earlier.change);
      job.eventSeq -= 1;
      if (earlier.from !== state) this.#add(job, earlier.from, state, ended);
    } else if (from !== state) this.#add(job, from, state, ended);
  }

  #add(job: Job, from: JobState | null, state: JobState, ended: AttemptEnd | undefined): void {
    const { attempt, cause } = job;
    const change = { job, seq: ++job.eventSeq, size: job.share.lane.size, state, attempt, cause, ended };
    this.#changes.add(change);
    if (isWaiting(state) && !ended) this.#mergeable.set(job, { change, from });
  }

  /** In the order in which they happened. */
  take(): Change[] {
    const changes = [...this.#changes];
    this.#changes.clear();
    this.#mergeable.clear();
    return changes;
  }
}
