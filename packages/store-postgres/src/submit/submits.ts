import { setTimeout as sleep } from "node:timers/promises";
import { EvenkeelError, limits, type SubmitStore, type Transaction, type Wakeups } from "@evenkeel/core";
import { invalid, isRequestId, newRequestId } from "@evenkeel/core/kit";
import { sqlState } from "../database/database.js";
import type { Driver } from "../database/driver.js";
import { databaseError, lineOf, stateOf } from "../database/failures.js";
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

/** `notifies`: hints travel by NOTIFY, and one follows the commit of a caller's transaction. */
export function createSubmits(
  database: Driver,
  schema: Schema,
  wakeups: Wakeups,
  notifies: boolean,
): SubmitStore & { drain(): Promise<void> } {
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
    let rows: unknown;
    try {
      rows = (await tx.query(schema.render(submitInTransaction).text, values))?.rows;
    } catch (error) {
      // The application's retry loop knows these as its own library throws them.
      if (asksForRetry(error)) throw error;
      const cause = withoutStatement(error);
      if (stateOf(cause)) throw databaseError(cause, schema.name);
      throw new EvenkeelError("unavailable", `The submit failed in tx: ${lineOf(cause)}.`, { cause });
    }
    // A plugin may have renamed the column, and a pool may give rows as arrays.
    const [text] = Array.isArray(rows) ? Object.values(rows[0] ?? {}) : [];
    const [, xid, answer] = /^xid (\d+) (.*)$/s.exec(String(text)) ?? [];
    if (xid && answer) {
      commits?.watch(xid);
      return JSON.parse(answer);
    }
    throw invalid("tx", "an object whose query(text, values) resolves to { rows }. Roll it back", tx);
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
    drain: async () => void (await Promise.all([gathering.drain(), commits?.close()])),
  };
}

/** A serialization failure or a deadlock, as a driver throws it, or Drizzle and Prisma wrap it. */
function asksForRetry(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const isPrismas = "clientVersion" in error && /\b(40001|40P01)\b|write conflict/i.test(error.message);
  return isPrismas || [error, error.cause].some((each) => ["40001", "40P01"].includes(stateOf(each) ?? ""));
}

/** The driver's own error. Query builders wrap it, or lead its message, with the statement and its values. */
function withoutStatement(error: unknown): unknown {
  const inner = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  if (!(inner instanceof Error) || !inner.message.includes(".submit(")) return inner;
  const message = /^.* as answer - (.*)$/s.exec(inner.message)?.[1] ?? "the statement failed";
  return Object.assign(new Error(message), { code: stateOf(inner) });
}
