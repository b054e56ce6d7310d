import type { ProcessIdentity, ProcessStore } from "@evenkeel/core";
import { arrayOf, listOf } from "../database/arrays.js";
import { type Database, type OpenTransaction, statement } from "../database/database.js";
import { read } from "../database/indexed.js";

/** How long a process that ended without a goodbye is remembered, with the attempts that it lost. */
export const goneForMs = 3_600_000;

/** Notes whose these attempts were, before the reaper takes them away. */
export function noteLostAttempts(tx: OpenTransaction, jobIds: readonly string[]): void {
  tx.send(noteLost, [listOf(jobIds)]);
}

export function createProcesses(database: Database): ProcessStore {
  return {
    async beat(processes, ttlMs) {
      const rows = [...new Map(processes.map((process) => [process.id, process])).values()];
      if (rows.length === 0) return;
      await database.query(beat, [
        arrayOf(rows, (row) => row.id),
        arrayOf(rows, (row) => row.kind),
        // Workers describe themselves, and one odd description must not fail the beat of all.
        arrayOf(rows, (row) => row.host.slice(0, 255).replaceAll("\0", "\uFFFD")),
        arrayOf(rows, (row) => row.pid),
        arrayOf(rows, (row) => row.size),
        arrayOf(rows, (row) => listOf(row.queues)),
        arrayOf(rows, (row) => Math.min(row.slots, 2 ** 31 - 1)),
        ttlMs,
      ]);
    },
    async remove(ids) {
      if (ids.length > 0) await database.query(remove, [listOf(ids)]);
    },
    async list() {
      return (await read(database, list)).map(({ started_at, seen_at, ...process }) => ({
        ...process,
        startedAt: new Date(started_at),
        seenAt: new Date(seen_at),
      }));
    },
    prune: async () => (await database.query(prune)).length,
  };
}

// Two replicas can both name a worker that has moved, so rows are always locked in the order of their ids.
const beat = statement(`
  insert into evenkeel.processes (id, kind, host, pid, size, queues, slots, started_at, seen_at, expires_at)
  select p.id, p.kind, p.host, p.pid, p.size, p.queues::text[], p.slots, now, now, now + $8::float8
  from evenkeel.now_ms() as now, unnest(
    $1::text::text[], $2::text::text[], $3::text::text[], $4::text::bigint[], $5::text::text[], $6::text::text[],
    $7::text::integer[]
  ) as p (id, kind, host, pid, size, queues, slots)
  order by p.id collate "C"
  on conflict (id) do update set
    kind = excluded.kind, host = excluded.host, pid = excluded.pid, size = excluded.size, queues = excluded.queues,
    slots = excluded.slots, seen_at = excluded.seen_at, expires_at = excluded.expires_at`);

const remove = statement(`
  with back as (delete from evenkeel.gone_processes where id = any ($1::text::text[]))
  delete from evenkeel.processes
  where id in (select id from evenkeel.processes where id = any ($1::text::text[]) order by id for update)`);

const noteLost = statement(`
  insert into evenkeel.lost_attempts
  select s.worker_id, s.id, s.lease_expires_at from unnest($1::text::uuid[]) as job (id)
  cross join lateral (select * from evenkeel.job_states where id = job.id limit 1) s
  where s.worker_id is not null
  on conflict (worker_id, job_id) do update set at = excluded.at`);

const prune = statement<{ id: string }>(`
  with clock as materialized (select evenkeel.now_ms() as now),
  dead as (
    delete from evenkeel.processes where id in (
      select id from evenkeel.processes where expires_at <= (select now from clock) for update skip locked
    ) returning *
  ),
  remembered as (
    insert into evenkeel.gone_processes select * from dead
    on conflict (id) do update set seen_at = excluded.seen_at, expires_at = excluded.expires_at
  ),
  forgotten as (
    delete from evenkeel.gone_processes where id in (
      select id from evenkeel.gone_processes
      where expires_at < (select now from clock) - ${goneForMs} and id not in (select id from dead) for update skip locked
    )
  ),
  forgotten_attempts as (
    delete from evenkeel.lost_attempts where ctid = any (array(
      select ctid from evenkeel.lost_attempts where at < (select now from clock) - 2 * ${goneForMs} for update skip locked
    ))
  )
  select id from dead`);

const list = statement<
  ProcessIdentity & { started_at: number; seen_at: number; running: number; jobs: string[] }
>(`
  select p.id, p.kind, p.host, p.pid, p.size, to_json(p.queues) as queues, p.slots, p.started_at, p.seen_at,
    held.running, to_json(coalesce(held.ids[1:100], '{}')) as jobs
  from evenkeel.processes p, lateral (
    select count(*) as running, array_agg(id order by id) as ids from evenkeel.job_states where worker_id = p.id
  ) held
  where p.expires_at > (select evenkeel.now_ms())
  order by p.kind, p.id`);
