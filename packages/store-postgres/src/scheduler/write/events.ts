import type { Change, Ledger } from "@evenkeel/core/scheduling";
import { type OpenTransaction, statement } from "../../database/database.js";
import type { StoredEvent } from "../../outbox/stored-event.js";

const append = statement(`
  with events as (
    insert into evenkeel.outbox (last_id, first_id, at, events)
    select $2::bigint, $3::bigint, $4::float8, $5::text where $2::bigint >= $3::bigint
  )
  update evenkeel.scheduler_state set last_seq = $1, last_event_id = $2, version = version + 1 where id = 1
`);

/** Writes the transaction's events as one row. Their ids come from under the lock, so they commit in order. */
export function writeEvents(
  tx: OpenTransaction,
  ledger: Ledger,
  lastEventId: number,
  changes: readonly Change[],
): void {
  const events = JSON.stringify(changes.map(storedEvent));
  tx.send(append, [ledger.lastSeq, lastEventId + changes.length, lastEventId + 1, ledger.nowMs, events]);
}

function storedEvent({ job, seq, size, state, attempt, cause, ended }: Change): StoredEvent {
  const { account, lane } = job.share;
  const event: StoredEvent = [job.id, seq, account.id, job.name, lane.queue, size, state, attempt];
  if (ended) event.push(cause, ended.outcome, ended.slotMs, ended.cpuMs);
  else if (cause) event.push(cause);
  return event;
}
