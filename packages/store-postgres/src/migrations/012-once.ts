/** The marks that `client.once` leaves in applications' transactions. */
export const once = `
create table evenkeel.once (
  job_id uuid not null,
  name text collate "C" not null,
  primary key (job_id, name)
) with (autovacuum_vacuum_scale_factor = 0.05);

-- The insert waits for another attempt's open transaction, and locks nothing that a round touches.
create function evenkeel.claim_once(job uuid, of_name text, expected xid8) returns text language plpgsql
set enable_seqscan = off set jit = off as $$
declare
  is_first boolean;
begin
  -- Outside a transaction the mark would commit alone, and a failure after it would lose the writes for good.
  if pg_current_xact_id() <> expected then return 'outside'; end if;
  insert into evenkeel.once select id, of_name from evenkeel.jobs where id = job on conflict do nothing;
  is_first := found;
  -- Checked last, because a job that was removed meanwhile has taken its earlier mark with it.
  if not exists (select from evenkeel.jobs where id = job) then return 'gone'; end if;
  return case when is_first then 'first' else 'repeat' end;
end $$;

-- Like remove_logs, it serves code and roles that do not know the table.
create function evenkeel.remove_once() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
begin
  delete from evenkeel.once where job_id = any (array(select id from removed));
  return null;
end $$;

create trigger remove_once after delete on evenkeel.job_states referencing old table as removed
for each statement execute function evenkeel.remove_once();
`;
