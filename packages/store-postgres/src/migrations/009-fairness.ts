/**
 * What fair shares remember, the `totalCap` of tiers, and an end to a queueing lock's wait for open transactions.
 * The new columns have constant defaults, so no table is rewritten.
 */
export const fairness = `
alter table evenkeel.tenants
  -- In a tier with a total cap: its service in all lanes, and whether it is parked until the tier has a seat for it.
  add column tier_tag float8 not null default 0,
  add column waits_for_seat boolean not null default false;

alter table evenkeel.lanes
  add column average_turnaround_ms float8,
  add column changed_at float8 not null default date_part('epoch', now()) * 1000;

alter table evenkeel.shares
  -- Of its recent jobs that had an estimate: what they said, and what they cost.
  add column average_estimate_ms float8,
  add column average_estimated_cost_ms float8,
  add column changed_at float8 not null default date_part('epoch', now()) * 1000;

-- Older clients hold a prepared "select *" on tiers, which another column there would break.
create table evenkeel.tier_totals (
  name text collate "C" primary key,
  -- Null once the cap is taken away. The row stays, because its tenants' tags count from its clock.
  cap integer check (cap > 0),
  running integer not null,
  waiting integer not null,
  clock float8 not null default 0,
  kept_since float8
) with (fillfactor = 10);

-- It runs as its owner, so that a role whose grants predate the table can still read jobs, lanes and tiers.
create function evenkeel.capped_tiers() returns setof evenkeel.tier_totals language plpgsql stable rows 1
security definer set search_path = pg_catalog, pg_temp set jit = off as $$
begin
  return query select * from evenkeel.tier_totals where cap is not null;
end $$;

-- A twin that a round has found overdue gives up its key, and starts without waiting for the transactions that pin
-- it. Their pins stay on the key's row, so the new job waits for them in its place, and brings a later input.
create or replace function evenkeel.claim_queueing_key(of_tenant text, of_name text, wanted text, job uuid) returns uuid
language plpgsql as $$
declare
  holder uuid;
begin
  loop
    insert into evenkeel.queueing_keys values (of_tenant, of_name, wanted, job) on conflict do nothing;
    if found then return null; end if;
    select job_id into holder from evenkeel.queueing_keys
    where tenant = of_tenant and name = of_name and key = wanted for key share;
    -- A round has just started the twin.
    continue when not found;
    if coalesce(
      (select holds_key and (cause::json ->> 'overdue') is distinct from 'true' from evenkeel.job_states where id = holder), true
    ) and evenkeel.is_retained(holder) then
      -- An old snapshot may name a twin that has since given up the key and started. A pin does not notice that. This
      -- lock does, with a serialization failure, and is then dropped again so that it holds up no other submit.
      if current_setting('transaction_isolation') <> 'read committed' then
        begin
          perform from evenkeel.queueing_keys where tenant = of_tenant and name = of_name and key = wanted for share;
          raise sqlstate 'KE020';
        exception when sqlstate 'KE020' then null;
        end;
      end if;
      return holder;
    end if;
    update evenkeel.queueing_keys set job_id = job
    where tenant = of_tenant and name = of_name and key = wanted and job_id::text = holder::text;
    if found then return null; end if;
  end loop;
end $$;
`;
