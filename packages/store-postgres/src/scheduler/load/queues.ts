import type { Size } from "@evenkeel/core";
import type { Ledger } from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";

export interface QueueRow {
  queue: string;
  paused: boolean;
  /** Null, as is all that follows, when the queue has no lane yet. */
  id: number | null;
  size: Size;
  virtual_now: string;
  lowest_tag: string;
  total_weight: number;
  active_shares: number;
  scheduled: number;
  ready: number;
  blocked: number;
  running: number;
  served_ms: number;
  average_turnaround_ms: number | null;
}

/** A `QueueRow` for each lane of each queue in `wanted (queue)`. */
export const queueRows = `
  select wanted.queue, (select true from evenkeel.paused_queues where name = wanted.queue) is not null as paused,
    id, size, virtual_now::text, lowest_tag::text, total_weight, active_shares, scheduled, ready, blocked, running, served_ms,
    average_turnaround_ms
  from wanted left join lateral (select * from evenkeel.lanes where queue = wanted.queue offset 0) lane on true`;

const queues = statement<QueueRow>(`with wanted (queue) as (select unnest($1::text::text[])) ${queueRows}`);

/** Those of the queues that the ledger lacks. */
export async function readQueues(
  tx: Session,
  names: readonly string[],
  ledger?: Ledger,
): Promise<QueueRow[]> {
  const missing = new Set(names.filter((name) => !ledger?.queues.has(name)));
  return missing.size > 0 ? tx.query(queues, [listOf(missing)]) : [];
}

export function addQueues(ledger: Ledger, rows: readonly QueueRow[]): void {
  for (const row of rows) {
    const queue = ledger.queue(row.queue);
    queue.paused = row.paused;
    if (row.id === null || queue.lanes.has(row.size)) continue;
    ledger.addLane({
      id: row.id,
      queue: row.queue,
      size: row.size,
      virtualNow: BigInt(row.virtual_now),
      lowestTag: BigInt(row.lowest_tag),
      totalWeight: row.total_weight,
      activeShares: row.active_shares,
      scheduled: row.scheduled,
      ready: row.ready,
      blocked: row.blocked,
      running: row.running,
      servedMs: row.served_ms,
      averageTurnaroundMs: row.average_turnaround_ms,
    });
  }
}
