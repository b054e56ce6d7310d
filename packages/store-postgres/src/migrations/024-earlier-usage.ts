/**
 * The jobs from before the ledger are counted as they were at this migration, since rounds record all that they are
 * charged after it. That is done later, in batches by id. Until its batch, the first change to such a job or its
 * removal leaves a copy of it. Triggers make the copies, because older code still removes jobs.
 */
export const earlierUsage = `
alter table evenkeel.usage_mark
  -- The earlier jobs are those with an id and an intake_seq up to these.
  add column earlier_last uuid,
  add column earlier_seq bigint,
  add column counted_through uuid not null default '00000000-0000-0000-0000-000000000000';

create table evenkeel.earlier_states (
  id uuid primary key,
  started_at float8,
  finished_at float8,
  cost_ms float8 not null,
  cpu_ms float8 not null,
  attempt integer not null,
  failures integer not null,
  tenant text collate "C" not null,
  state text collate "C" not null,
  size text not null,
  cause text
);

create table evenkeel.earlier_names (
  id uuid primary key,
  name text collate "C" not null,
  queue text collate "C" not null
);

create function evenkeel.copy_earlier() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set jit = off as $$
begin
  if old.id <= (select counted_through from evenkeel.usage_mark where id = 1) then return null; end if;
  if tg_table_name = 'jobs' then
    insert into evenkeel.earlier_names values (old.id, old.name, old.queue) on conflict do nothing;
  else
    insert into evenkeel.earlier_states values (
      old.id, old.started_at, old.finished_at, old.cost_ms, old.cpu_ms, old.attempt, old.failures, old.tenant, old.state,
      old.size, old.cause
    ) on conflict do nothing;
  end if;
  return null;
end $$;

-- Spares the rounds the trigger once all is counted. Its lock stops no submit, and is not waited for long.
create function evenkeel.end_earlier() returns void language plpgsql
security definer set search_path = pg_catalog, pg_temp set lock_timeout = '100ms' as $$
begin
  if not exists (select from evenkeel.usage_mark where counted_through >= earlier_last) then return; end if;
  alter table evenkeel.job_states disable trigger copy_earlier;
  update evenkeel.usage_mark set earlier_last = null;
exception when lock_not_available then null;
end $$;

update evenkeel.usage_mark set
  earlier_last = (select id from evenkeel.job_states order by id desc limit 1),
  earlier_seq = (select last_seq from evenkeel.scheduler_state);

if (select earlier_last from evenkeel.usage_mark) is not null then
  execute (
    select format(
      'create trigger copy_earlier after update or delete on evenkeel.job_states for each row
       when (old.id <= %1$L and old.intake_seq <= %2$s) execute function evenkeel.copy_earlier();
       create trigger copy_earlier after delete on evenkeel.jobs for each row
       when (old.id <= %1$L) execute function evenkeel.copy_earlier()',
      earlier_last, earlier_seq
    ) from evenkeel.usage_mark
  );
end if;
`;
