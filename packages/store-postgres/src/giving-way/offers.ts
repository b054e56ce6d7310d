import type { AttemptRef, GiveWayMode, GiveWayRequest, WorkerOffers } from "@evenkeel/core";
import { arrayOf } from "../database/arrays.js";
import { type Database, type OpenTransaction, type Session, statement } from "../database/database.js";
import { useIndexes } from "../database/indexed.js";
import { isJobId } from "../jobs/job-id.js";

/** A worker that killed a child process to free a slot needs a while to offer that slot again. */
export const refillMs = 10_000;

export interface OfferRow extends Omit<GiveWayRequest, "mode"> {
  weighsQueues: boolean;
  atOnce: boolean;
  atStep: boolean;
  asked: GiveWayMode | null;
  askedAtMs: number | null;
  heldWhenAsked: number | null;
  endedAtMs: number | null;
  /** Null once the attempt has ended. */
  startedAtMs: number | null;
}

/** Of `offers o` and `job_states s`. */
const isRunning = "coalesce(s.attempt = o.attempt and s.worker_id = o.worker_id, false)";
const withStates =
  "evenkeel.offers o left join lateral (select * from evenkeel.job_states where id = o.job_id offset 0) s on true";

const all = statement<OfferRow>(`
  select o.job_id as "jobId", o.attempt, o.worker_id as "workerId", o.weighs_queues as "weighsQueues",
    o.at_once as "atOnce", o.at_step as "atStep", o.asked, o.asked_at as "askedAtMs",
    o.held_when_asked as "heldWhenAsked", o.ended_at as "endedAtMs",
    case when ${isRunning} then s.started_at end as "startedAtMs"
  from ${withStates}
`);

export const readOffers = (tx: Session) => tx.query(all);

const lock = statement("select from evenkeel.offers_state where id = 1 for update");

/** All its statements go out with the commit, so a replica that freezes keeps no other waiting. */
function underLock<T>(database: Database, send: (tx: OpenTransaction) => T): Promise<T> {
  return database.transaction(async (tx) => {
    tx.send(useIndexes);
    tx.send(lock);
    return send(tx);
  });
}

const add = statement(`
  insert into evenkeel.offers as old (job_id, attempt, worker_id, session, weighs_queues, at_once, at_step)
  select o.* from unnest(
    $1::text::uuid[], $2::text::integer[], $3::text::text[], $4::text::integer[], $5::text::boolean[],
    $6::text::boolean[], $7::text::boolean[]
  ) o (job_id, attempt, worker_id, session, weighs_queues, at_once, at_step)
  cross join lateral (select * from evenkeel.job_states where id = o.job_id offset 0) s
  where ${isRunning}
  on conflict (job_id, attempt) do update set session = excluded.session, at_once = excluded.at_once, at_step = excluded.at_step
  where old.session <= excluded.session
`);

const withdraw = statement(`
  update evenkeel.offers set at_once = false, at_step = false
  where (worker_id, session) in (select * from unnest($1::text::text[], $2::text::integer[]))
`);

export async function writeOffers(database: Database, workers: readonly WorkerOffers[]): Promise<void> {
  const closed = workers.filter(({ isClosed }) => isClosed);
  await underLock(database, (tx) => {
    // One statement may change a row only once, and an attempt can be offered on two streams.
    const latest = new Map(
      workers
        .toSorted((a, b) => a.session - b.session)
        .flatMap((worker) => worker.offers.map((offer) => ({ worker, ...offer })))
        .filter(({ jobId }) => isJobId(jobId))
        .map((row) => [`${row.jobId.toLowerCase()} ${row.attempt} ${row.worker.workerId}`, row]),
    );
    const rows = [...latest.values()];
    tx.send(add, [
      arrayOf(rows, (row) => row.jobId),
      arrayOf(rows, (row) => row.attempt),
      arrayOf(rows, (row) => row.worker.workerId),
      arrayOf(rows, (row) => row.worker.session),
      arrayOf(rows, (row) => row.worker.weighsQueues),
      arrayOf(rows, (row) => row.atOnce),
      arrayOf(rows, (row) => row.atStep),
    ]);
    if (closed.length > 0)
      tx.send(withdraw, [arrayOf(closed, (each) => each.workerId), arrayOf(closed, (each) => each.session)]);
  });
}

const tidy = statement(`
  with ended as (
    select o.job_id, o.attempt,
      o.asked is null or o.ended_at < (select evenkeel.now_ms()) - ${refillMs}
        and (o.asked = 'at_step' or s.id is null or s.finished_at is not null) as is_spent
    from ${withStates} where not ${isRunning}
  ), removed as (
    delete from evenkeel.offers o using ended e where (o.job_id, o.attempt) = (e.job_id, e.attempt) and e.is_spent
  )
  update evenkeel.offers o set ended_at = (select evenkeel.now_ms()) from ended e
  where (o.job_id, o.attempt) = (e.job_id, e.attempt) and e.is_spent is not true and o.ended_at is null
`);

/** Removes the rows that are needed no more, and notes when the attempts that were asked have ended. */
export async function tidyOffers(database: Database): Promise<void> {
  await underLock(database, (tx) => tx.send(tidy));
}

const request = statement(`
  with turn as (update evenkeel.offers_state set version = version + 1 where id = 1 and version = $1::bigint returning 1)
  update evenkeel.offers o set asked = r.asked, asked_at = $2::float8, held_when_asked = r.held
  from turn, unnest($3::text::uuid[], $4::text::integer[], $5::text::text[], $6::text::integer[]) r (job_id, attempt, asked, held)
  where (o.job_id, o.attempt) = (r.job_id, r.attempt)
`);

export interface Decision {
  /** Of the requests that it was made beside. If they have changed since, it is dropped. */
  version: number;
  nowMs: number;
  /** A null mode takes a request back. */
  changes: (AttemptRef & { mode: GiveWayMode | null; held: number | null })[];
}

/** Returns the offers as they are afterwards. */
export async function writeRequests(
  database: Database,
  { version, nowMs, changes }: Decision,
): Promise<OfferRow[]> {
  let offers: OfferRow[] = [];
  await underLock(database, (tx) => {
    tx.send(request, [
      version,
      nowMs,
      arrayOf(changes, ({ jobId }) => jobId),
      arrayOf(changes, ({ attempt }) => attempt),
      arrayOf(changes, ({ mode }) => mode),
      arrayOf(changes, ({ held }) => held),
    ]);
    tx.send(all, [], (rows) => {
      offers = rows;
    });
  });
  return offers;
}
