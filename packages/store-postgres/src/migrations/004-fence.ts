/**
 * The upgrade fence: code that is older than the schema must not dispatch jobs whose rules it does not know.
 *
 * A writer version is the number of migrations that the code knows. Code from this migration on names its version
 * when it takes the scheduler lock. Code of format 1 names none, so the triggers refuse what it would commit.
 */
export const fence = `
alter table evenkeel.scheduler_state
  -- Every transaction that writes under the lock raises it, so a replica can tell that its memory is out of date.
  add column version bigint not null default 0,
  -- Who raised it last. After a failover, the same version can be reached by another history.
  add column written_by text not null default '',
  add column least_writer integer not null default 0;

alter table evenkeel.evenkeel_migrations add column allows_older_code boolean not null default false;

-- Every release reports this SQLSTATE as schema_mismatch, and quotes the message.
create function evenkeel.refuse_older_code() returns void language plpgsql as $$
begin
  raise 'Upgrade Evenkeel: a newer version has migrated this schema, and this one may only submit and read'
    using errcode = '42883';
end $$;

create function evenkeel.check_writer(writer integer) returns void language plpgsql as $$
begin
  if writer < (select least_writer from evenkeel.scheduler_state where id = 1) then
    perform evenkeel.refuse_older_code();
  end if;
  perform set_config('evenkeel_fence.passed', 'yes', true);
end $$;

create function evenkeel.refuse_older_write() returns trigger language plpgsql as $$
begin
  perform evenkeel.refuse_older_code();
  return null;
end $$;

create trigger fence before update on evenkeel.scheduler_state
for each row when (new.version = old.version) execute function evenkeel.refuse_older_write();

-- A tick that older code fired would lose those of its schedule's options that the code does not know.
create trigger fence before update of last_job_id on evenkeel.schedules for each row when (
  new.last_job_id is not null and new.last_job_id is distinct from old.last_job_id
  and current_setting('evenkeel_fence.passed', true) is distinct from 'yes'
) execute function evenkeel.refuse_older_write();

-- A round with nothing to write meets no trigger, so an idle replica of format 1 would stay ready and keep its
-- workers. Every round reads this clock, and the settings that its lock statement makes give it away.
create or replace function evenkeel.now_ms() returns float8 language plpgsql as $$
begin
  if current_setting('enable_sort') = 'off' then
    if current_setting('evenkeel_fence.passed', true) is distinct from 'yes' and current_setting('enable_memoize') = 'off'
      and current_setting('lock_timeout') = '1s' and current_setting('idle_in_transaction_session_timeout') = '3s'
    then
      perform evenkeel.refuse_older_code();
    end if;
  end if;
  return date_part('epoch', clock_timestamp()) * 1000 + (select offset_ms from evenkeel.clock where id = 1);
end $$;

-- Takes the scheduler lock for the rest of the transaction.
create function evenkeel.lock_scheduler(writer integer) returns evenkeel.scheduler_state language plpgsql as $$
declare
  state evenkeel.scheduler_state;
begin
  -- The planner settings leave every statement of the transaction one plan, nested loops over indexes, whatever the
  -- statistics say. Plain index scans also mark dead rows, which bitmap scans do not.
  perform set_config('lock_timeout', '1s', true),
    set_config('idle_in_transaction_session_timeout', '3s', true),
    set_config('plan_cache_mode', 'force_generic_plan', true),
    set_config('enable_seqscan', 'off', true),
    set_config('enable_bitmapscan', 'off', true),
    set_config('enable_hashjoin', 'off', true),
    set_config('enable_mergejoin', 'off', true),
    set_config('enable_memoize', 'off', true),
    set_config('enable_sort', 'off', true),
    set_config('max_parallel_workers_per_gather', '0', true),
    set_config('extra_float_digits', '1', true),
    set_config('jit', 'off', true),
    set_config('evenkeel_fence.passed', 'yes', true);
  -- Waiters for a row are not served in order, so rounds that follow each other closely could keep a cancel waiting
  -- for ever. Those for an advisory lock are.
  perform pg_advisory_xact_lock('evenkeel.scheduler_state'::regclass::oid::integer, 1);
  select * into strict state from evenkeel.scheduler_state where id = 1 for update;
  if writer < state.least_writer then perform evenkeel.refuse_older_code(); end if;
  return state;
end $$;
`;
