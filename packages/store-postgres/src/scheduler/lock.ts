import type { Logger } from "@evenkeel/core";
import { type Database, type OpenTransaction, sqlState, statement } from "../database/database.js";
import { writerVersion } from "../migrations/migrations.js";
import { needsGap, resumeEvents } from "../outbox/gaps.js";

export interface SchedulerState {
  lastSeq: number;
  lastEventId: number;
  /** Of this transaction, as the xmin of the rows that it writes will show it. */
  xid: string;
}

const lock = statement<SchedulerState>(`
  select last_seq as "lastSeq", last_event_id as "lastEventId", pg_current_xact_id()::xid::text as xid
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

/**
 * Runs `work` in a transaction that holds the scheduler lock. `work` gets the lock as a promise: the statements
 * that it sends before awaiting it share the lock's round trip, and still run after it.
 */
export async function underSchedulerLock<T>(
  { database, logger }: { database: Database; logger: Logger },
  options: { reserved: boolean },
  work: (tx: OpenTransaction, state: Promise<SchedulerState>) => Promise<T>,
): Promise<T> {
  for (let waits = 1; ; waits++) {
    try {
      return await database.transaction((tx) => work(tx, tx.query(lock).then(onlyRow)), options);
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

export function onlyRow<Row>([row]: Row[]): Row {
  if (row === undefined) throw new Error("A statement that always returns one row returned none.");
  return row;
}
