import type { Change, Ledger } from "@evenkeel/core/scheduling";
import { type OpenTransaction, statement } from "../../database/database.js";
import type { StoredEvent } from "../../outbox/stored-event.js";
import { chargesText } from "../../usage/activity.js";
import type { Books } from "../workspace.js";

const append = statement(`
  with events as (
    insert into evenkeel.outbox (last_id, first_id, at, events)
    select $2::bigint, $3::bigint, $4::float8, $5::text where $2::bigint >= $3::bigint
  ),
  activity as (insert into evenkeel.activity select $4::float8, $8::text where $8::text is not null)
  update evenkeel.scheduler_state set last_seq = $1, last_event_id = $2, version = $6, written_by = $7 where id = 1
`);

/**
 * Writes the transaction's events as one row, its charges as another, and the state that it leaves. The
 * events' ids come from under the lock, so they commit in order.
 */
export function writeEvents(
  tx: OpenTransaction,
  { lastSeq, nowMs, activity }: Pick<Ledger, "lastSeq" | "nowMs"> & Partial<Pick<Ledger, "activity">>,
  { lastEventId, version, writtenBy }: Books["state"],
  changes: readonly Change[],
): void {
  const events = JSON.stringify(changes.map(storedEvent));
  tx.send(append, [
    lastSeq,
    lastEventId,
    lastEventId - changes.length + 1,
    nowMs,
    events,
    version,
    writtenBy,
    chargesText(activity),
  ]);
}

function storedEvent({ job, seq, size, state, attempt, cause, ended }: Change): StoredEvent {
  const { account, lane } = job.share;
  const event: StoredEvent = [job.id, seq, account.id, job.name, lane.queue, size, state, attempt];
  if (ended) event.push(cause, ended.outcome, ended.slotMs, ended.cpuMs);
  else if (cause) event.push(cause);
  return event;
}
