const churns = "autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false";

/** The tables of steps, children and waits. Older code would leave parents waiting, so it may not dispatch beside this. */
export const trees = `
alter table evenkeel.job_states add column has_waited boolean;

create table evenkeel.steps (
  job_id uuid not null,
  -- A wait gets a new one as it finishes, so these give the order of finishing.
  id bigint generated always as identity,
  created_at float8 not null,
  finished_at float8,
  until float8,
  attempt integer not null,
  -- The job's totals as of this row, so that its limits are checked by one look at its last.
  steps_so_far integer not null,
  bytes_so_far integer not null,
  kind text collate "C" not null,
  name text collate "C" not null,
  part text collate "C" not null,
  value text,
  primary key (job_id, kind, name, part)
) with (autovacuum_vacuum_scale_factor = 0.05);
create index steps_in_order on evenkeel.steps (job_id, id);

-- The children of one spawn have consecutive ids, and a parent's later spawns have higher ones. So these ranges of
-- the primary key of jobs are the index of children, and a child needs no row of its own.
create table evenkeel.parts (
  job_id uuid not null,
  first_id uuid not null,
  last_id uuid not null,
  -- The children up to last_id: of the parent, and of this group.
  job_total bigint not null,
  group_total bigint not null,
  name text collate "C" not null,
  primary key (job_id, last_id)
);
create index parts_of_group on evenkeel.parts (job_id, name, last_id);

-- A spawn inserts a row, and only rounds update it. The name '' stands for all the job's groups together.
create table evenkeel.groups (
  job_id uuid not null,
  succeeded bigint not null default 0,
  failed bigint not null default 0,
  cancelled bigint not null default 0,
  name text collate "C" not null,
  primary key (job_id, name)
) with (fillfactor = 70, ${churns});

create table evenkeel.notifications (
  job_id uuid not null,
  id bigint generated always as identity,
  created_at float8 not null,
  is_used boolean not null default false,
  name text collate "C" not null,
  key text collate "C",
  payload text,
  primary key (job_id, id)
) with (autovacuum_vacuum_scale_factor = 0.05);
create index notifications_unused on evenkeel.notifications (job_id, name, id) where not is_used;
create unique index notifications_by_key on evenkeel.notifications (job_id, name, key) where key is not null;

create table evenkeel.waits (
  job_id uuid not null,
  -- The job's intake_seq. Room is offered in this order.
  place bigint not null,
  count integer,
  fail_fast boolean not null,
  is_offered boolean not null default false,
  kind text collate "C" not null,
  name text collate "C" not null,
  tenant text collate "C" not null,
  primary key (job_id, kind, name)
) with (${churns});
create index waits_of_parents on evenkeel.waits (tenant, job_id) where kind in ('join', 'spawn') and not is_offered;
create index waits_for_room on evenkeel.waits (tenant, is_offered, place) where kind = 'spawn';

-- A cancel or a retry has reached the job's children up to this id. A cancel's row stays, for a part that commits late.
create table evenkeel.cascades (
  job_id uuid primary key,
  after uuid,
  action text not null check (action in ('cancel', 'retry')),
  tenant text collate "C" not null
) with (fillfactor = 70, ${churns});

-- A removed job whose steps and children have yet to follow it, a batch at a time.
create table evenkeel.leftovers (
  job_id uuid primary key,
  after uuid,
  look_at float8 not null default 0
) with (${churns});
create index leftovers_due on evenkeel.leftovers (look_at);

-- Like remove_logs, it serves code and roles that do not know the tables.
create function evenkeel.note_leftovers() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
begin
  insert into evenkeel.leftovers (job_id) select id from removed
  where coalesce(
    (select true from evenkeel.steps where job_id = removed.id limit 1),
    (select true from evenkeel.notifications where job_id = removed.id limit 1),
    (select true from evenkeel.waits where job_id = removed.id limit 1)
  ) on conflict do nothing;
  return null;
end $$;

-- A trigger on jobs could not be made without holding up submits. So upkeep checks that the job itself is gone too.
create trigger note_leftovers after delete on evenkeel.job_states referencing old table as removed
for each statement execute function evenkeel.note_leftovers();

-- An arrival with one of these ids is a nudge. It brings no new job, but has a round look at some that it knows.
-- They are negative, so that a nudge never waits behind its tenant's submits.
create sequence evenkeel.nudge_ids minvalue -9000000000000000 maxvalue -1 start -9000000000000000;

-- Statuses, rounds and retention read these for any job, under roles that were given their grants before they existed.
grant select on evenkeel.parts, evenkeel.groups, evenkeel.waits, evenkeel.leftovers to public;
grant usage on sequence evenkeel.nudge_ids to public;
`;
