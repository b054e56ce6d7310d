import { messageOf } from "@evenkeel/core/kit";
import { type OpenTransaction, sqlState, statement } from "../../database/database.js";
import { isRefusal } from "../../database/failures.js";
import { takeLock, wasOutOfDate } from "../lock.js";
import type { Journal } from "../workspace.js";
import { writeEvents } from "../write/events.js";
import { writeJobs } from "../write/flush.js";

const checkAtOnce = statement("set constraints all immediate");

// A made-up job with nothing odd about it, taken from intake to its end.
const nobody = "'00000000-0000-0000-0000-000000000000'";
const plainSteps = [
  `insert into evenkeel.job_states (
    id, tenant, size, share_id, priority, intake_seq, enqueue_seq, run_at, state, event_seq, attempt, failures,
    cost_ms, cpu_ms, cancel_requested, holds_key
  ) values (${nobody}, 'tenant', 'sm', 0, 0, 0, 0, 0, 'ready', 1, 0, 0, 0, 0, false, false)`,
  `update evenkeel.job_states set state = 'running', attempt = 1, worker_id = 'worker', lease_expires_at = 0 where id = ${nobody}`,
  `update evenkeel.job_states set state = 'succeeded', worker_id = null, finished_at = 0 where id = ${nobody}`,
  "insert into evenkeel.outbox select last_event_id + 1, last_event_id + 1, 0, '[]' from evenkeel.scheduler_state where id = 1",
].map((step) =>
  statement(
    `with done as (${step} returning 1) select evenkeel.expect(count(*) = 1, 'a write was skipped') from done`,
  ),
);

const dropState = statement(`
  with state as (delete from evenkeel.job_states where id = $1::uuid),
  alone as (delete from evenkeel.arrivals where tenant = $2::text and job_ids = array[$1::uuid])
  update evenkeel.arrivals set job_ids = array_remove(job_ids, $1::uuid)
  where tenant = $2::text and $1::uuid = any(job_ids) and cardinality(job_ids) > 1
`);

export interface Refused {
  id: string;
  tenant: string;
  /** What the database said. */
  refusal: string;
}

/** Whether the database will not store what a transaction sent, however often it is asked. */
export function wasRefused(error: unknown): boolean {
  return isRefusal(sqlState(error)) || wasOutOfDate(error);
}

/**
 * The jobs whose own writes are refused. It repeats a failed transaction's writes by halves, and commits none.
 * It rejects when the database would refuse any job at all, since failing them one by one would then lose the lot.
 */
export async function findRefused(
  transact: (work: (tx: OpenTransaction) => Promise<void>) => Promise<void>,
  { flushes, changes }: Journal,
): Promise<Refused[]> {
  async function tryWrites(tx: OpenTransaction, ids: ReadonlySet<string>): Promise<void> {
    const { version, lastEventId, lastSeq } = await takeLock(tx);
    tx.discard();
    tx.send(checkAtOnce);
    for (const jobs of flushes)
      writeJobs(
        tx,
        jobs.filter((job) => ids.has(job.id)),
      );
    const own = changes.filter(({ job }) => ids.has(job.id));
    const state = { version: version + 1, writtenBy: "", lastEventId: lastEventId + own.length };
    writeEvents(tx, { lastSeq, nowMs: 0 }, state, own);
  }

  async function search(suspects: readonly Omit<Refused, "refusal">[]): Promise<Refused[]> {
    try {
      if (suspects.length > 0) await transact((tx) => tryWrites(tx, new Set(suspects.map(({ id }) => id))));
      return [];
    } catch (error) {
      if (!wasRefused(error)) throw error;
      const half = suspects.length >> 1;
      if (half === 0) return suspects.map((suspect) => ({ ...suspect, refusal: messageOf(error) }));
      return [...(await search(suspects.slice(0, half))), ...(await search(suspects.slice(half)))];
    }
  }

  await transact(async (tx) => {
    await takeLock(tx);
    tx.discard();
    for (const step of [checkAtOnce, ...plainSteps]) tx.send(step);
  });
  const written = new Map(flushes.flat().map(({ id, share }) => [id, { id, tenant: share.account.id }]));
  return search([...written.values()]);
}

/**
 * The last resort, for a job that cannot even be failed: no round sees it any more. What was submitted stays, and
 * `doctor --repair` queues it again.
 */
export function setAside(tx: OpenTransaction, { id, tenant }: Refused): void {
  tx.send(dropState, [id, tenant]);
}
