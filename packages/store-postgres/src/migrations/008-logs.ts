/** What handlers write with `job.log`. */
export const logs = `
-- A chunk of one attempt's lines, as a JSON array of [time, level, message, fields].
create table evenkeel.logs (
  job_id uuid not null,
  attempt integer not null,
  -- How many lines the attempt had written by the end of this chunk, kept or not.
  through bigint not null,
  -- Lines before this chunk that are not kept, and that no earlier row counts.
  dropped bigint not null,
  line_count integer not null,
  bytes integer not null,
  lines text not null,
  primary key (job_id, attempt, through)
) with (autovacuum_vacuum_scale_factor = 0.05);

-- Older code deletes jobs without knowing this table, and under a role that has no grant on it.
create function evenkeel.remove_logs() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
begin
  delete from evenkeel.logs where job_id = any (array(select id from removed));
  return null;
end $$;

-- A job is deleted with its state. Submits never write that table, so this trigger's creation keeps none waiting.
create trigger remove_logs after delete on evenkeel.job_states referencing old table as removed
for each statement execute function evenkeel.remove_logs();
`;
