import { messageOf } from "@evenkeel/core/kit";
import { listOf } from "../../database/arrays.js";
import { type OpenTransaction, sqlState, statement } from "../../database/database.js";
import { isRefusal } from "../../database/failures.js";
import { expectation, wasOutOfDate } from "../expectation.js";
import { takeLock } from "../lock.js";
import { notesOf } from "../stored-job.js";
import type { Journal } from "../workspace.js";
import { writeEvents } from "../write/events.js";
import { writeJobs } from "../write/flush.js";

export const checkAtOnce = statement("set constraints all immediate");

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
    `with done as (${step} returning 1) select ${expectation("count(*) = 1", "a write was skipped")} from done`,
  ),
);

const readSteps = statement<{ id: string; state: string; event_seq: number }>(
  "select id, state, event_seq from evenkeel.job_states where id = any($1::text::uuid[])",
);

/** A unique index and an exclusion constraint can refuse two rows together that they would take singly. */
const conflicts = ["23505", "23P01"];

const dropStates = statement(`
  with touched as materialized (
    select id, array(select unnest(job_ids) except select unnest($1::text::uuid[]) order by 1) as others
    from evenkeel.arrivals where tenant = $2::text and job_ids && $1::text::uuid[]
  ), alone as (
    delete from evenkeel.arrivals where tenant = $2::text and id = any(array(select id from touched where others = '{}'))
  ), shared as (
    update evenkeel.arrivals set job_ids = others
    from touched where tenant = $2::text and arrivals.id = touched.id and others <> '{}'
  )
  delete from evenkeel.job_states where id = any($1::text::uuid[]) returning true
`);

export type Transact = (work: (tx: OpenTransaction) => Promise<void>) => Promise<void>;

/** Jobs of one tenant that the database refuses for one reason. */
export interface Refused {
  ids: string[];
  tenant: string;
  /** What the database said. */
  refusal: string;
}

/** A job as it was at its first write in the failed transaction. */
type Suspect = Journal["flushes"][number][number];

/** Whether the database will not store what a transaction sent, however often it is asked. */
export function wasRefused(error: unknown): boolean {
  return isRefusal(sqlState(error)) || wasOutOfDate(error);
}

/**
 * The jobs whose own writes are refused. It repeats a failed transaction's writes by halves, and commits none.
 * It rejects when the database would refuse any job at all, since failing them one by one would then lose the lot.
 */
export async function findRefused(transact: Transact, { flushes, changes }: Journal): Promise<Refused[]> {
  async function tryWrites(tx: OpenTransaction, suspects: readonly Suspect[]): Promise<void> {
    const [{ version, lastEventId, lastSeq }, ids] = await Promise.all([
      takeLock(tx),
      readUnchanged(tx, suspects),
    ]);
    tx.discard();
    tx.send(checkAtOnce);
    for (const jobs of flushes) {
      // A write notes its rows' addresses on the jobs, and they are wrong after the rollback. So it gets copies.
      const copies = jobs.filter((job) => ids.has(job.id)).map((job) => ({ ...job }));
      writeJobs(tx, copies);
    }
    const own = changes.filter(({ job }) => ids.has(job.id));
    const state = { version: version + 1, writtenBy: "", lastEventId: lastEventId + own.length };
    writeEvents(tx, { lastSeq, nowMs: 0 }, state, own);
  }

  /** The jobs `beside` are known to pass, and are written along with the suspects. */
  async function search(suspects: readonly Suspect[], beside: readonly Suspect[] = []): Promise<Refused[]> {
    try {
      if (suspects.length > 0) await transact((tx) => tryWrites(tx, [...beside, ...suspects]));
      return [];
    } catch (error) {
      if (!wasRefused(error)) throw error;
      const half = suspects.length >> 1;
      if (half === 0)
        return suspects.map(({ id, share }) => ({
          ids: [id],
          tenant: share.account.id,
          refusal: messageOf(error),
        }));
      const [first, second] = [suspects.slice(0, half), suspects.slice(half)];
      const found = [...(await search(first, beside)), ...(await search(second, beside))];
      const isConflict = found.length === 0 && conflicts.includes(sqlState(error) ?? "");
      return isConflict ? search(second, [...beside, ...first]) : found;
    }
  }

  const firstWrites = new Map<string, Suspect>();
  for (const job of flushes.flat()) if (!firstWrites.has(job.id)) firstWrites.set(job.id, job);
  const refused = await search([...firstWrites.values()]);
  if (refused.length === 0) return refused;
  await transact(async (tx) => {
    await takeLock(tx);
    tx.discard();
    for (const step of [checkAtOnce, ...plainSteps]) tx.send(step);
  }).catch((error) => {
    // The made-up job may break some other rule, such as a foreign key, which says nothing about real ones.
    const isAlike = wasOutOfDate(error) || refused.some(({ refusal }) => refusal === messageOf(error));
    if (isAlike || !wasRefused(error)) throw error;
  });
  return refused;
}

/**
 * The lock has been free since the transaction failed, so another process may have moved some of its jobs on. Their
 * old writes would fail for that reason alone. This gives the jobs whose rows are still as the transaction found them.
 */
async function readUnchanged(tx: OpenTransaction, suspects: readonly Suspect[]): Promise<Set<string>> {
  const rows = await tx.query(readSteps, [listOf(suspects.map(({ id }) => id))]);
  const stored = new Map(rows.map((row) => [row.id, row]));
  const unchanged = suspects.filter((job) => {
    const { storedState, storedEventSeq } = notesOf(job);
    const row = stored.get(job.id);
    return row ? row.state === storedState && row.event_seq === storedEventSeq : storedState === null;
  });
  return new Set(unchanged.map(({ id }) => id));
}

/**
 * The last resort, for jobs that cannot even be failed: no round sees them any more. What was submitted stays, and
 * `doctor --repair` queues it again. It gives whether any of them had been taken in, and so counted.
 */
export async function setAside(tx: OpenTransaction, { ids, tenant }: Refused): Promise<boolean> {
  return (await tx.query(dropStates, [listOf(ids), tenant])).length > 0;
}
