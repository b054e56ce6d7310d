import type { UpkeepStore } from "@evenkeel/core";
import { type Database, statement } from "../database/database.js";
import { only, write } from "../database/indexed.js";
import { removedThrough } from "../outbox/gaps.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import { removeLeftovers } from "./leftovers.js";
import { OldJobs } from "./old-jobs.js";

const roundsPerBatch = 1_000;
const notesPerBatch = 5_000;

export function createRetain(
  database: Database,
  scheduler: Scheduler,
  ageUsage: (keepMs: number) => Promise<boolean>,
): UpkeepStore["retain"] {
  const states = ["succeeded", "cancelled", "failed"] as const;
  const oldJobs = states.map((state) => [state, new OldJobs(database, state)] as const);
  return async (retention) => {
    const batches: { jobs: number; more: boolean }[] = [];
    for (const [state, old] of oldJobs) batches.push(await old.remove(retention[state]));
    batches.push(await removeLeftovers(database));
    const jobs = batches.reduce((sum, batch) => sum + batch.jobs, 0);
    const { events, rounds } = only(await write(database, removeEvents, [retention.events, roundsPerBatch]));
    const { notes } = only(await write(database, removeNotes, [notesPerBatch]));
    let more = batches.some((batch) => batch.more);
    if (await scheduler.removeIdleShares()) more = true;
    if (retention.usage !== undefined && (await ageUsage(retention.usage))) more = true;
    return { jobs, events, more: more || rounds === roundsPerBatch || notes >= notesPerBatch };
  };
}

// Only ever the oldest rows, with no gap, so that one mark tells a reader whether it has missed any.
const removeEvents = statement<{ events: number; rounds: number }>(`
  with clock as materialized (select evenkeel.now_ms() as now),
  mark as materialized (
    select ${removedThrough} as removed_through from evenkeel.outbox_mark where id = 1 for update skip locked
  ),
  oldest as (
    select last_id, max(at) over (order by last_id) as at from (
      select last_id, at from evenkeel.outbox where last_id > (select removed_through from mark)
      order by last_id limit $2::integer
    ) batch
  ),
  bound as materialized (
    select max(last_id) as through from oldest, clock
    where at <= now - $1::float8 and last_id <= all (
      select cursor from evenkeel.sinks, clock where seen_at > now - $1::float8 or owned_until > now
    )
  ),
  moved as (
    update evenkeel.outbox_mark
    set removed_through = greatest(removed_through, through), kept_after = case when through < removed_through then through end
    from bound where through is not null
  ),
  removed as (
    delete from evenkeel.outbox
    where last_id > (select removed_through from mark) and last_id <= (select through from bound)
    returning last_id - first_id + 1 as events
  )
  select coalesce(sum(events), 0)::bigint as events, count(*) as rounds from removed`);

const removeNotes = statement<{ notes: number }>(`
  with receipts as (
    delete from evenkeel.receipts where first_id = any (array(
      select first_id from evenkeel.receipts where created_at < (select evenkeel.now_ms()) - 3600000
      order by created_at limit $1::integer for update skip locked
    )) returning 1
  ),
  schedules as (
    delete from evenkeel.schedules where ctid = any (array(
      select ctid from evenkeel.schedules where deleted_at < (select evenkeel.now_ms()) - 86400000
      order by deleted_at limit $1::integer for update skip locked
    )) returning 1
  )
  select (select count(*) from receipts) + (select count(*) from schedules) as notes`);
