import { isFinal, type JobState } from "../../jobs/status.js";
import type { Wait } from "../../jobs/steps.js";
import type { Job } from "../ledger/records.js";
import { isInStepWait } from "./places.js";

/** What a transaction adds to the counts of one group, or with the name "" to those of all its parent's children. */
export interface Tally {
  tenant: string;
  parentId: string;
  group: string;
  succeeded: number;
  failed: number;
  cancelled: number;
}

/** What is passed down from a job to its children, a batch at a time. */
export type CascadeAction = "cancel" | "retry";

/** What a transaction has done to trees and waits. A store adds it to what it has, so none of that need be loaded. */
export class TreeChanges {
  readonly tallies = new Map<string, Tally>();
  /** What each job now waits for, apart from a time. It replaces all that is stored of the job's waits. */
  readonly waits = new Map<Job, readonly Wait[]>();
  /** Jobs whose wait is over. Each keeps the room that it was offered, until its next attempt has used it or ended. */
  readonly resumed = new Set<Job>();
  /** Jobs that may have children. Only the store can tell. */
  readonly cascades = new Map<Job, CascadeAction>();

  get isEmpty(): boolean {
    return this.tallies.size + this.waits.size + this.resumed.size + this.cascades.size === 0;
  }

  clear(): void {
    for (const changes of [this.tallies, this.waits, this.resumed, this.cascades]) changes.clear();
  }

  /** Called by `move()` alone, while the job is still in the state that it leaves. */
  noteMove(job: Job, to: JobState): void {
    const from = job.state;
    if (job.rules?.parent) {
      this.#count(job, from, -1);
      this.#count(job, to, 1);
    }
    if (job.hasWaited) {
      if (from === "running" || isFinal(to)) this.waits.set(job, []);
      else if (isInStepWait(job)) this.resumed.add(job);
    }
    if (to === "failed" || to === "cancelled") this.passDown(job, "cancel");
    else if (from === "failed" || from === "cancelled") this.passDown(job, "retry");
  }

  passDown(job: Job, action: CascadeAction): void {
    if (job.attempt > 0) this.cascades.set(job, action);
  }

  #count(job: Job, state: JobState | null, step: 1 | -1): void {
    const parent = job.rules?.parent;
    if (!parent || (state !== "succeeded" && state !== "failed" && state !== "cancelled")) return;
    this.#tally(job, parent.id, parent.group)[state] += step;
    this.#tally(job, parent.id, "")[state] += step;
  }

  #tally(child: Job, parentId: string, group: string): Tally {
    const key = parentId + group;
    let tally = this.tallies.get(key);
    if (!tally) {
      tally = { tenant: child.share.account.id, parentId, group, succeeded: 0, failed: 0, cancelled: 0 };
      this.tallies.set(key, tally);
    }
    return tally;
  }
}
