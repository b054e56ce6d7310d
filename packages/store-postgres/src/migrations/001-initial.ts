/**
 * Instants are milliseconds since the epoch, by the database's clock. Names sort bytewise ("C").
 *
 * Submit writes jobs, arrivals, replacements and the two key tables. Everything from scheduler_state to outbox
 * changes only under the scheduler lock, but for the removal of finished jobs and old events. There are no foreign
 * keys: each would make an open application transaction lock a row that rounds write.
 */
export const initial = `
create table evenkeel.clock (
  id integer primary key check (id = 1),
  offset_ms float8 not null
);
insert into evenkeel.clock values (1, 0);

create function evenkeel.now_ms() returns float8 language plpgsql as $$
begin
  return date_part('epoch', clock_timestamp()) * 1000 + (select offset_ms from evenkeel.clock where id = 1);
end $$;

-- What was submitted. Only a queueing lock's replacement ever changes a row.
create table evenkeel.jobs (
  id uuid primary key,
  created_at float8 not null,
  run_at float8 not null,
  timeout_ms float8 not null check (timeout_ms > 0),
  priority integer not null,
  max_attempts integer not null check (max_attempts > 0),
  tenant text collate "C" not null,
  name text collate "C" not null,
  queue text collate "C" not null,
  size text not null check (size in ('sm', 'md', 'lg')),
  -- JobRules as JSON, or null when the job has none.
  rules text,
  input text
);
create index jobs_by_tenant on evenkeel.jobs (tenant, id);

-- Up to 100 of one tenant's jobs that intake has yet to see, in the order of their submit.
create table evenkeel.arrivals (
  id bigint generated always as identity,
  xid xid8 not null default pg_current_xact_id(),
  tenant text collate "C" not null,
  job_ids uuid[] not null check (cardinality(job_ids) between 1 and 100),
  primary key (tenant, id)
);
create index arrivals_by_xid on evenkeel.arrivals (xid, id);

-- New input for a job that waits under a queueing lock. An arrival that names the job comes with it.
create table evenkeel.replacements (
  job_id uuid not null,
  id bigint generated always as identity,
  run_at float8 not null,
  max_wait_ms float8,
  input text,
  primary key (job_id, id)
);

create table evenkeel.idempotency_keys (
  tenant text collate "C" not null,
  name text collate "C" not null,
  key text collate "C" not null,
  job_id uuid not null,
  primary key (tenant, name, key)
);
create index idempotency_keys_by_job on evenkeel.idempotency_keys (job_id);

-- A row that an open transaction pins can outlive its job's wait; job_states.holds_key has the last word.
create table evenkeel.queueing_keys (
  tenant text collate "C" not null,
  name text collate "C" not null,
  key text collate "C" not null,
  job_id uuid not null,
  primary key (tenant, name, key)
);

-- Its one row is the scheduler lock.
create table evenkeel.scheduler_state (
  id integer primary key check (id = 1),
  -- Gives out intake and enqueue order, and the ids of lanes and shares.
  last_seq bigint not null,
  last_event_id bigint not null
) with (fillfactor = 10);
insert into evenkeel.scheduler_state values (1, 0, 0);

create table evenkeel.tiers (
  name text collate "C" primary key,
  weight float8 not null check (weight > 0),
  cap integer check (cap > 0),
  rate_limit integer check (rate_limit > 0),
  rate_per_ms float8 check (rate_per_ms > 0),
  max_backlog integer check (max_backlog > 0),
  usage_allowance_ms float8 check (usage_allowance_ms > 0),
  check ((rate_limit is null) = (rate_per_ms is null))
);
insert into evenkeel.tiers (name, weight)
values ('free', 1), ('bronze', 2), ('silver', 4), ('gold', 8), ('diamond', 16);

create table evenkeel.tenants (
  id text collate "C" primary key,
  tier text collate "C" not null default 'free',
  multiplier float8 not null default 1,
  paused boolean not null default false,
  -- A null limit is the tier's.
  cap integer,
  rate_limit integer,
  rate_per_ms float8,
  max_backlog integer,
  usage_allowance_ms float8,
  running integer not null default 0,
  backlog bigint not null default 0,
  usage_ms float8 not null default 0,
  usage_updated_at float8 not null default 0,
  -- Recent starts, for the rate limit: [[time, count], ...].
  starts json,
  -- None of its scheduled jobs is due before this.
  due_at float8,
  -- When a round must next look at the tenant.
  wake_at float8,
  deleted boolean not null default false,
  -- Jobs created up to this instant belong to the deleted tenant, even after it is set again.
  deleted_at float8,
  -- Not null while a deletion has jobs left to remove, or events up to this id.
  purge_through bigint,
  check (running >= 0 and backlog >= 0 and multiplier > 0)
) with (fillfactor = 50);
create index tenants_to_wake on evenkeel.tenants (wake_at) where wake_at is not null;
create index tenants_to_purge on evenkeel.tenants (id) where purge_through is not null;

create table evenkeel.paused_queues (
  name text collate "C" primary key
);

-- Tags count picoseconds of service per unit of weight. They are whole numbers, so they never lose precision.
create table evenkeel.lanes (
  queue text collate "C" not null,
  size text not null,
  id bigint not null,
  virtual_now numeric not null,
  -- No runnable share has a lower tag, so a scan from here skips dead index rows.
  lowest_tag numeric not null,
  -- Of the shares that are runnable or running.
  total_weight float8 not null,
  active_shares integer not null,
  scheduled bigint not null,
  ready bigint not null,
  blocked bigint not null,
  running integer not null,
  served_ms float8 not null,
  primary key (queue, size),
  check (least(active_shares, scheduled, ready, blocked, running) >= 0)
) with (fillfactor = 10);

create table evenkeel.shares (
  tenant text collate "C" not null,
  queue text collate "C" not null,
  size text not null,
  id bigint not null,
  lane_id bigint not null,
  -- The finish tag: settled service plus the provisional charge of running jobs.
  tag numeric not null,
  provisional numeric not null,
  tier_weight float8 not null,
  -- The enqueue_seq of its next job.
  head_seq bigint not null,
  -- It has a ready job, and its tenant is not paused, capped or over its rate.
  runnable boolean not null,
  -- What it adds to its lane's total_weight.
  weight float8 not null,
  -- Where its ready jobs begin: [[priority, enqueue_seq, last priority], ...].
  cursors json not null,
  ready bigint not null,
  running integer not null,
  backlog bigint not null,
  average_cost_ms float8,
  average_wait_ms float8 not null,
  served_ms float8 not null,
  primary key (tenant, queue, size),
  check (least(ready, running, backlog - ready) >= 0 and provisional >= 0 and (ready > 0 or not runnable))
) with (fillfactor = 50);
create index shares_in_turn on evenkeel.shares (lane_id, tag, (-tier_weight), head_seq) where runnable;

-- A job's changing half, from intake on. A job with no row here is ready or scheduled, as its run_at says.
create table evenkeel.job_states (
  id uuid primary key,
  share_id bigint not null,
  intake_seq bigint not null,
  enqueue_seq bigint not null,
  run_at float8 not null,
  cost_ms float8 not null,
  cpu_ms float8 not null,
  priority integer not null,
  event_seq integer not null,
  attempt integer not null,
  failures integer not null,
  cancel_requested boolean not null,
  -- It waits for its first run, and so keeps its queueing key.
  holds_key boolean not null,
  tenant text collate "C" not null,
  state text collate "C" not null,
  -- jobs.size, until running out of memory moves it up.
  size text not null,
  started_at float8,
  finished_at float8,
  worker_id text collate "C",
  lease_expires_at float8,
  -- The rest of a running attempt: [session, weight at dispatch, estimate, cost charged, slot time, CPU time, overdue].
  lease text,
  -- Since when workers have not known the job's name.
  unknown_since float8,
  -- The execution key that it is blocked on, or was woken by.
  wait_key text collate "C",
  -- Tenant, name and queueing key in one, while it waits.
  queueing_key text collate "C",
  -- A Cause, as JSON.
  cause text,
  -- { attempt, atMs, kind, name, message, stack?, workerId }, oldest first.
  errors jsonb[],
  progress text,
  output text,
  constraint job_states_shape check (
    case state
      when 'running' then worker_id is not null and lease_expires_at is not null and finished_at is null
      when 'ready' then worker_id is null and finished_at is null
      when 'succeeded' then worker_id is null and finished_at is not null
      when 'scheduled' then worker_id is null and finished_at is null
      when 'blocked' then worker_id is null and finished_at is null and wait_key is not null
      else state in ('failed', 'cancelled') and worker_id is null and finished_at is not null
    end and failures <= attempt
  )
);
create index job_states_ready on evenkeel.job_states (share_id, priority, enqueue_seq) where state = 'ready';
create index job_states_scheduled on evenkeel.job_states (tenant, run_at, intake_seq) where state = 'scheduled';
create index job_states_running on evenkeel.job_states (worker_id) where worker_id is not null;
create index job_states_finished on evenkeel.job_states (state, finished_at) where finished_at is not null;
create index job_states_twins on evenkeel.job_states (queueing_key) where queueing_key is not null;
create index job_states_unusual on evenkeel.job_states (state, id) where state in ('blocked', 'failed', 'cancelled');

-- An execution key that is held, or whose waiters need a look at wake_at.
create table evenkeel.permits (
  key text collate "C" primary key,
  held integer not null check (held >= 0),
  -- One of the jobs that hold it, when known.
  holder_id uuid,
  wake_at float8
);
create index permits_to_wake on evenkeel.permits (wake_at) where wake_at is not null;

-- A line is the jobs that wait for one key and that could stand in for each other: one tenant's for an ordered
-- lock, else one share's with one limit.
create table evenkeel.waiters (
  key text collate "C" not null,
  line text collate "C" not null,
  priority integer not null,
  intake_seq bigint not null,
  job_id uuid not null,
  primary key (key, line, priority, intake_seq)
);

-- The lines that a release may wake. An unordered line leaves the table while its woken jobs are ready.
create table evenkeel.lines (
  key text collate "C" not null,
  line text collate "C" not null,
  ordered boolean not null,
  permit_limit integer not null,
  turn bigint not null,
  primary key (key, line)
);
create index lines_in_turn on evenkeel.lines (key, ordered, turn);

-- One row a round: a JSON array with an entry for each id from first_id to last_id, null where it was purged.
create table evenkeel.outbox (
  last_id bigint primary key,
  first_id bigint not null check (first_id <= last_id),
  at float8 not null,
  events text not null
);
-- Compressing would cost each round more than writing does.
alter table evenkeel.outbox alter column events set storage external;
`;
