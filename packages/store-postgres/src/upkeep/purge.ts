import { arrayOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { only, read, useIndexes, write } from "../database/indexed.js";
import type { StoredEvent } from "../outbox/stored-event.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import { removeLeftovers } from "./leftovers.js";
import { removeJobs } from "./remove-jobs.js";

const tenantsPerBatch = 20;
const jobsPerBatch = 500;
const schedulesPerBatch = 5_000;
const eventsPerBatch = 20_000;

/** Goes round the deleted tenants, so that those whose jobs are slow to stop keep no other waiting. */
export function createPurge(database: Database, scheduler: Scheduler): () => Promise<{ more: boolean }> {
  let after = "";
  let progressed = false;
  return async () => {
    const tenants = await read(database, nextTenants, [after, tenantsPerBatch]);
    for (const { id } of tenants) {
      after = id;
      if (await purgeTenant(database, scheduler, id)) progressed = true;
    }
    if (tenants.length === tenantsPerBatch) return { more: true };
    const more = progressed;
    after = "";
    progressed = false;
    return { more };
  };
}

/** One batch of what a deleted tenant left. False when nothing more can be done for now. */
export async function purgeTenant(
  database: Database,
  scheduler: Scheduler,
  tenant: string,
): Promise<boolean> {
  const schedules = await write(database, removeSchedules, [tenant, schedulesPerBatch]);
  const jobs = await read(database, leftJobs, [tenant, jobsPerBatch]);
  const unfinished = jobs.filter((job) => !job.finished).map((job) => job.id);
  const cancelled = unfinished.length > 0 ? await scheduler.cancel(unfinished) : [];
  const removed = await removeJobs(
    database,
    jobs.map((job) => job.id),
  );
  const leftovers = await removeLeftovers(database);
  const events = await blankEvents(database, tenant);
  if (events === "more" || leftovers.more || schedules.length === schedulesPerBatch) return true;
  if (jobs.length === jobsPerBatch) return cancelled.length + removed.length > 0;
  if (events === "done" && !only(await read(database, stillRuns, [tenant])).runs)
    await scheduler.forgetShares(tenant);
  return false;
}

// Entries become null and keep their places, because an event's id is its place.
function blankEvents(database: Database, tenant: string): Promise<"more" | "done" | "elsewhere"> {
  return database.transaction(async (tx) => {
    tx.send(useIndexes);
    tx.send(startPurge, [tenant]);
    const [span] = await tx.query(lockPurge, [tenant]);
    if (!span) return "elsewhere";
    if (span.after >= span.through) return "done";
    const through = Math.min(span.after + eventsPerBatch, span.through);
    const rows = await tx.query(lockRounds, [span.after, through, JSON.stringify(tenant)]);
    const blanked = ({ first_id, events }: (typeof rows)[number]) => {
      const entries: (StoredEvent | null)[] = JSON.parse(events);
      return JSON.stringify(
        entries.map((entry, n) => (entry?.[2] === tenant && first_id + n <= through ? null : entry)),
      );
    };
    tx.send(rewriteRounds, [arrayOf(rows, (row) => row.last_id), arrayOf(rows, blanked)]);
    tx.send(advancePurge, [tenant, through]);
    return through < span.through ? "more" : "done";
  });
}

const nextTenants = statement<{ id: string }>(
  "select id from evenkeel.tenants where purge_through is not null and id > $1::text order by id limit $2::integer",
);

const removeSchedules = statement<{ key: string }>(`
  delete from evenkeel.schedules where tenant = $1::text and key = any (array(
    select key from evenkeel.schedules
    where tenant = $1::text and (select deleted from evenkeel.tenants where id = $1::text)
    order by key limit $2::integer
  )) returning key`);

// A running job that has been asked to stop is left until it has.
const leftJobs = statement<{ id: string; finished: boolean }>(`
  select j.id, s.finished_at is not null as finished
  from evenkeel.tenants t
  cross join lateral (
    select id, created_at from evenkeel.jobs where tenant >= t.id and tenant <= t.id order by tenant, id offset 0
  ) j
  left join lateral (select * from evenkeel.job_states where id = j.id limit 1) s on true
  where t.id = $1::text and t.purge_through is not null and (t.deleted or j.created_at <= t.deleted_at)
    and (s.state = 'running' and s.cancel_requested) is not true
  limit $2::integer`);

const stillRuns = statement<{ runs: boolean }>(
  "select exists (select from evenkeel.tenants where id = $1::text and deleted and running > 0) as runs",
);

const startPurge = statement(`
  insert into evenkeel.purges select $1::text, 0
  where not exists (select from evenkeel.purges where tenant = $1::text) on conflict do nothing`);

// It goes on at the next event that is stored, which passes over those that have expired and over a gap in the ids.
const lockPurge = statement<{ after: number; through: number }>(`
  select greatest(p.events_through, coalesce(
      (select first_id - 1 from evenkeel.outbox where last_id > p.events_through order by last_id limit 1), t.purge_through
    )) as after,
    t.purge_through as through
  from evenkeel.purges p join evenkeel.tenants t on t.id = p.tenant
  where p.tenant = $1::text and t.purge_through is not null for update of p skip locked`);

const lockRounds = statement<{ first_id: number; last_id: number; events: string }>(`
  select first_id, last_id, events from evenkeel.outbox
  where last_id > $1::bigint
    and last_id <= (select last_id from evenkeel.outbox where last_id >= $2::bigint order by last_id limit 1)
    and strpos(events, $3::text) > 0
  order by last_id for update`);

const rewriteRounds = statement(`
  update evenkeel.outbox o set events = blanked.events
  from unnest($1::text::bigint[], $2::text::text[]) as blanked (last_id, events)
  where o.last_id = blanked.last_id and o.last_id = any ($1::text::bigint[])`);

const advancePurge = statement(
  "update evenkeel.purges set events_through = $2::bigint where tenant = $1::text",
);
