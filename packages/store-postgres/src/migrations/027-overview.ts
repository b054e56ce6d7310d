/** What the dashboard must remember of things that went wrong. Nothing writes these tables while all is well. */
export const overview = `
-- A process whose entry ran out, for an hour.
create table evenkeel.gone_processes (like evenkeel.processes, primary key (id));

-- An attempt whose lease ran out, for an hour. Once it is reaped, nothing else leads from a worker to its jobs.
create table evenkeel.lost_attempts (
  worker_id text collate "C" not null,
  job_id uuid not null,
  at double precision not null,
  primary key (worker_id, job_id)
);

-- A schedule's latest tick that gave no job. Released clients have prepared "select *" on schedules.
create table evenkeel.skipped_ticks (
  tenant text collate "C" not null,
  key text collate "C" not null,
  at double precision not null,
  cause text not null,
  primary key (tenant, key)
) with (fillfactor = 70);

create function evenkeel.forget_skipped_tick() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
begin
  delete from evenkeel.skipped_ticks where tenant = old.tenant and key = old.key;
  return null;
end $$;

-- A deleted schedule keeps its row for a while, with no job.
create trigger forget_when_emptied after update of job on evenkeel.schedules
for each row when (new.job = '') execute function evenkeel.forget_skipped_tick();

create trigger forget_when_removed after delete on evenkeel.schedules
for each row execute function evenkeel.forget_skipped_tick();
`;
