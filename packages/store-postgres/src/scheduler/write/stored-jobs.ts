import type { JobState } from "@evenkeel/core";
import { type Job, type Ledger, type Place, placesOf } from "@evenkeel/core/scheduling";
import type { OpenTransaction } from "../../database/database.js";
import { releaseQueueingKeys } from "../keys/queueing.js";
import { type PlaceChange, writeLines } from "../keys/write-lines.js";
import { insertJobs, updateJobs } from "./jobs.js";
import { type Placed, writeArrived, writeStarted, writeSucceeded } from "./usual-steps.js";

/** What the database holds of a job, as far as the choice of a statement depends on it. */
interface Stored {
  /** Null when it is not known: the job is new, or has been written since it was read. */
  row: string | null;
  state: JobState | null;
  eventSeq: number;
  enqueueSeq: number;
  holdsKey: boolean;
  places: readonly Place[];
}

const nowhere: readonly Place[] = [];

/** Writes each changed job with the cheapest statement that covers its change. */
export class StoredJobs {
  readonly #stored = new Map<Job, Stored>();
  readonly #running: Job[] = [];

  remember(job: Job, row: string | null): Stored {
    const { state, eventSeq, enqueueSeq, holdsKey } = job;
    // A job that is yet to be taken in holds its key from its submit.
    const stored = {
      row,
      state,
      eventSeq,
      enqueueSeq,
      holdsKey: holdsKey || state === null,
      places: job.rules ? placesOf(job) : nowhere,
    };
    this.#stored.set(job, stored);
    return stored;
  }

  writtenRunning(): Job[] {
    return this.#running.filter((job) => job.state === "running");
  }

  write(tx: OpenTransaction, ledger: Ledger): void {
    const steps = {
      arrived: [] as Job[],
      inserted: [] as Job[],
      started: [] as Placed[],
      succeeded: [] as Placed[],
      updated: [] as Job[],
    };
    const released: Job[] = [];
    const moves: PlaceChange[] = [];
    for (const job of ledger.dirty.jobs) {
      const before = this.#stored.get(job);
      if (!before) throw new Error(`Job ${job.id} changed without having been loaded.`);
      const { row } = before;
      const oneStep = job.eventSeq === before.eventSeq + 1 && job.newProgress === undefined;
      const inPlace = oneStep && row !== null && job.enqueueSeq === before.enqueueSeq;
      if (before.state === null) {
        const plain = oneStep && job.state === "ready" && job.waitKey === null && !job.holdsKey;
        (plain ? steps.arrived : steps.inserted).push(job);
      } else if (inPlace && before.state === "ready" && job.state === "running")
        steps.started.push({ job, row });
      else if (inPlace && before.state === "running" && job.state === "succeeded" && job.cause === null)
        steps.succeeded.push({ job, row });
      else steps.updated.push(job);
      if (job.state === "running") this.#running.push(job);
      const after = this.remember(job, null);
      if (job.rules?.queueingLock && before.holdsKey && !after.holdsKey) released.push(job);
      if (job.rules) moves.push({ job, before: before.places, after: after.places });
    }
    writeSucceeded(tx, steps.succeeded, ledger.nowMs);
    writeStarted(tx, steps.started);
    writeArrived(tx, steps.arrived);
    insertJobs(tx, steps.inserted);
    updateJobs(tx, steps.updated);
    releaseQueueingKeys(tx, released);
    writeLines(tx, ledger, moves);
    for (const job of ledger.dirty.jobs) {
      if (job.newError || job.newProgress !== undefined) job.newError = job.newProgress = undefined;
    }
    ledger.dirty.jobs.clear();
  }
}
