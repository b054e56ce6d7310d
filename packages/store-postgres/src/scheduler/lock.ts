import type { Logger } from "@evenkeel/core";
import { type Database, type OpenTransaction, sqlState, statement } from "../database/database.js";
import { only } from "../database/indexed.js";
import { writerVersion } from "../migrations/migrations.js";
import { needsGap, resumeEvents } from "../outbox/gaps.js";
import { expectation } from "./expectation.js";

/** The row that is the scheduler lock. */
export interface SchedulerState {
  /** Together these two name everything that has been committed under the lock. */
  version: number;
  writtenBy: string;
  lastSeq: number;
  lastEventId: number;
}

const lock = statement<SchedulerState>(`
  select version, written_by as "writtenBy", last_seq as "lastSeq", last_event_id as "lastEventId"
  from evenkeel.lock_scheduler(${writerVersion})
`);

// The plan was made by an estimate of the clock, which must not have been ahead of it, nor far behind.
const isOnTime = `(select offset_ms from evenkeel.clock where id = 1) = $3::float8
  and (select evenkeel.now_ms()) between $4::float8 - 1 and $4::float8 + 1000`;

const lockIfUnchanged = statement(`
  select ${expectation("version = $1::bigint and written_by = $2::text", "another process has written since")},
    ${expectation(isOnTime, "the clock has moved")}
  from evenkeel.lock_scheduler(${writerVersion})
`);

// A backend that is in the middle of a read or a write ignores the idle timeout, so a waiter has to end it.
const endFrozenHolder = statement<{ pid: number }>(`
  select holder.pid, pg_terminate_backend(holder.pid)
  from evenkeel.scheduler_state state
  join pg_stat_activity holder on holder.backend_xid = state.xmax
  where holder.wait_event in ('ClientRead', 'ClientWrite')
    and holder.state_change < clock_timestamp() - interval '3 seconds'
`);

const maxWaits = 10;

/** Statements that are sent before this is awaited share its round trip, and still run after it. */
export async function takeLock(tx: OpenTransaction): Promise<SchedulerState> {
  return only(await tx.query(lock));
}

/** Takes the lock without waiting for an answer. The transaction fails unless all that its plan assumed is true. */
export function takeLockAssuming(
  tx: OpenTransaction,
  assumed: Pick<SchedulerState, "version" | "writtenBy"> & { offsetMs: number; nowMs: number },
): void {
  tx.send(lockIfUnchanged, [assumed.version, assumed.writtenBy, assumed.offsetMs, assumed.nowMs]);
}

/** Runs a transaction that takes the scheduler lock, again for as long as another holder keeps it waiting. */
export async function withPatience<T>(
  { database, logger }: { database: Database; logger: Logger },
  options: { reserved: boolean },
  work: (tx: OpenTransaction) => Promise<T>,
): Promise<T> {
  for (let waits = 1; ; waits++) {
    try {
      return await database.transaction(work, options);
    } catch (error) {
      if (needsGap(error) && waits < maxWaits) {
        await resumeEvents(database);
        continue;
      }
      // A lock timeout that races with the grant of the lock is reported as a cancelled statement.
      if (!["55P03", "57014"].includes(sqlState(error) ?? "") || waits === maxWaits) throw error;
    }
    const [ended] = await database.transaction((tx) => tx.query(endFrozenHolder), options);
    if (ended) logger.warn({ backendPid: ended.pid }, "ended a frozen session that held the scheduler lock");
  }
}
