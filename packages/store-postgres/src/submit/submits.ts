import { setTimeout as sleep } from "node:timers/promises";
import { EvenkeelError, limits, type SubmitStore, type Transaction, type Wakeups } from "@evenkeel/core";
import { invalid, isRequestId, newRequestId } from "@evenkeel/core/kit";
import { askIn, notATransaction } from "../database/callers-transaction.js";
import { sqlState } from "../database/database.js";
import type { Driver } from "../database/driver.js";
import { only } from "../database/indexed.js";
import type { Schema } from "../database/schema.js";
import {
  type Answer,
  type Batch,
  batchValues,
  isKeyed,
  jobIds,
  resultsOf,
  submitBatch,
  submitInTransaction,
} from "./batch.js";
import { watchCommits } from "./commits.js";
import { gatherSubmits } from "./gather.js";

// How long a submit waits for an open transaction that holds its key.
const lockedOutMs = 5_000;

/** How dispatchers hear that a caller's transaction has committed: it notifies `channel`, or its id is watched. */
export interface CommitHints {
  channel: string;
  watch(xid: string): void;
}

/** `notifies`: hints travel by NOTIFY, and one follows the commit of a caller's transaction. */
export function createSubmits(
  database: Driver,
  schema: Schema,
  wakeups: Wakeups,
  notifies: boolean,
): SubmitStore & { drain(): Promise<void>; hints: CommitHints } {
  // PGlite has no other session that a NOTIFY in the transaction could hold up, nor one to watch it from.
  const channel = notifies && database.poolSize === null ? schema.channel : "";
  const commits = notifies && !channel ? watchCommits(database, () => wakeups.publish("work")) : undefined;

  async function send(batch: Batch, lockWaitMs = lockedOutMs): Promise<Answer> {
    const values = batchValues(batch, `${lockWaitMs}ms`, "");
    return JSON.parse(only(await database.query(submitBatch, values)).answer);
  }

  async function sendAlone(batch: Batch): Promise<Answer> {
    // Most of a long wait for a key is spent off the connection, or a few duplicates could tie up the whole pool.
    const lockWaitMs = batch.jobs.some(isKeyed) ? 50 + (batch.jobs.length >> 3) : lockedOutMs;
    const giveUpAt = performance.now() + lockedOutMs;
    for (let tries = 1; ; tries++) {
      try {
        return await send(batch, lockWaitMs);
      } catch (error) {
        // A repeat whose first job has been deleted since collides on a later one.
        if (sqlState(error) === "23505" && batch.repeatable) return { stored: 0 };
        if (sqlState(error) !== "55P03" || performance.now() > giveUpAt) throw error;
      }
      await sleep(Math.min(10 * 2 ** tries, 400) * (0.5 + Math.random() / 2));
    }
  }

  async function sendIn(tx: Transaction, batch: Batch): Promise<Answer> {
    const values = batchValues(batch, "", channel);
    const text = await askIn(tx, schema, "The submit", submitInTransaction, values);
    const [, xid, answer] = /^xid (\d+) (.*)$/s.exec(text) ?? [];
    if (xid && answer) {
      commits?.watch(xid);
      return JSON.parse(answer);
    }
    throw notATransaction(tx);
  }

  const gathering = gatherSubmits(send, sendAlone);

  return {
    async submit(jobs, { tx, requestId } = {}) {
      if (jobs.length === 0) return [];
      if (jobs.length > limits.batchJobs) {
        const message = `A batch holds at most ${limits.batchJobs} jobs, but got ${jobs.length}. Split it.`;
        throw new EvenkeelError("too_large", message, { field: "jobs" });
      }
      if (requestId !== undefined && !isRequestId(requestId)) {
        throw invalid("requestId", "the result of newRequestId()", requestId);
      }
      const batch = {
        jobs,
        ids: jobIds(requestId ?? newRequestId(), jobs),
        repeatable: requestId !== undefined,
      };
      if (tx) return resultsOf(batch, await sendIn(tx, batch));
      // A key can wait for an application's transaction, and must keep no other submit waiting with it.
      const results = resultsOf(batch, await (jobs.some(isKeyed) ? sendAlone(batch) : gathering.send(batch)));
      wakeups.publish("work");
      return results;
    },
    hints: { channel, watch: (xid) => commits?.watch(xid) },
    drain: async () => void (await Promise.all([gathering.drain(), commits?.close()])),
  };
}
