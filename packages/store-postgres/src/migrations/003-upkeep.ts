/** What lives beside the scheduler: schedules, processes, sinks, and the settings that keep hot tables small. */
export const upkeep = `
create table evenkeel.schedules (
  tenant text collate "C" not null,
  key text collate "C" not null,
  cron text not null,
  time_zone text not null,
  missed text not null check (missed in ('once', 'skip')),
  overlap text not null check (overlap in ('allow', 'skip')),
  -- A NewJob as JSON, without its input.
  job text not null,
  input text,
  -- The first tick that has not been dealt with. Null when there is none.
  next_at float8,
  -- When to look at it: next_at, or later after a failure.
  due_at float8,
  -- No tick up to here fires again, even if the clock steps back.
  fired_through float8,
  last_run_at float8,
  last_job_id uuid,
  -- A deleted schedule stays for a while, to remember fired_through.
  deleted_at float8,
  primary key (tenant, key),
  check (deleted_at is null or due_at is null)
) with (fillfactor = 70);
create index schedules_due on evenkeel.schedules (due_at) where due_at is not null;
create index schedules_deleted on evenkeel.schedules (deleted_at) where deleted_at is not null;

create table evenkeel.processes (
  id text collate "C" primary key,
  kind text not null check (kind in ('dispatcher', 'worker')),
  host text not null,
  pid bigint not null,
  size text,
  queues text[] not null,
  slots integer not null,
  started_at float8 not null,
  seen_at float8 not null,
  expires_at float8 not null
) with (fillfactor = 50);

create table evenkeel.sinks (
  name text collate "C" primary key,
  cursor bigint not null,
  memo text,
  owner text,
  owned_until float8 not null,
  seen_at float8 not null,
  last_error text
) with (fillfactor = 10);

-- Retention has removed the events up to this id.
create table evenkeel.outbox_mark (
  id integer primary key check (id = 1),
  removed_through bigint not null
) with (fillfactor = 10);
insert into evenkeel.outbox_mark values (1, 0);

-- How far the events of a deleted tenant have been blanked.
create table evenkeel.purges (
  tenant text collate "C" primary key,
  events_through bigint not null
);

create index tenants_paused on evenkeel.tenants (id) where paused;

-- The default waits for a fifth of a table to die, which grows with the history while the churn does not.
alter table evenkeel.job_states set (
  autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 20000, autovacuum_vacuum_cost_delay = 1
);
alter table evenkeel.jobs set (autovacuum_vacuum_scale_factor = 0.05);
alter table evenkeel.outbox set (autovacuum_vacuum_scale_factor = 0.05);
alter table evenkeel.tenants set (autovacuum_vacuum_scale_factor = 0.02);
alter table evenkeel.shares set (autovacuum_vacuum_scale_factor = 0.02);

-- These are often empty, and giving their pages back takes a lock that would stall rounds and submits.
alter table evenkeel.arrivals set (autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
alter table evenkeel.replacements set (autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
alter table evenkeel.queueing_keys set (autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
alter table evenkeel.permits set (autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
alter table evenkeel.waiters set (autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
alter table evenkeel.lines set (autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
`;
