/**
 * A database can go back in time: a lagging standby is promoted, a backup is restored, or a crash takes the last
 * commits. Readers may then hold ids of events that it no longer has. If those ids were given out again, such a
 * reader would skip the new events. So whenever that may have happened, ids go on after a gap.
 *
 * The functions run as their owner, so that a role whose grants predate the table can use them.
 */
export const continuity = `
-- PostgreSQL empties an unlogged table in every recovery, and a standby never has its rows. A dump does copy the
-- row, but not the table's oid and the row's xmin.
create unlogged table evenkeel.continuity (
  table_oid oid not null default 'evenkeel.continuity'::regclass,
  written_by xid not null default pg_current_xact_id()::xid
);
insert into evenkeel.continuity default values;

alter table evenkeel.outbox_mark
  -- Ids that no event has.
  add column gaps int8multirange not null default '{}',
  -- Code of format 1 would page through a gap for ever. So removed_through is moved past it, which tells that code
  -- that its cursor has expired, and this says how far retention has really got until it has caught up.
  add column kept_after bigint;

create function evenkeel.is_continuous() returns boolean language plpgsql
security definer set search_path = pg_catalog, pg_temp set jit = off as $$
begin
  return exists (select from evenkeel.continuity where table_oid = tableoid and written_by = xmin);
end $$;

-- Leaves a gap if one is due. Call it in a transaction of its own.
create function evenkeel.resume_events() returns void language plpgsql
security definer set search_path = pg_catalog, pg_temp as $$
declare
  kept bigint;
  resumed bigint;
begin
  if evenkeel.is_continuous() then return; end if;
  select last_event_id into kept from evenkeel.lock_scheduler(2147483647);
  if evenkeel.is_continuous() then return; end if;
  -- Only the clock knows of histories that the database has forgotten, as when one backup is restored twice. It
  -- counts a million a second, which no rate of events overtakes.
  resumed := greatest(
    kept + 1000000000, (extract(epoch from clock_timestamp() - timestamptz '2025-01-01Z') * 1000000)::bigint
  );
  update evenkeel.scheduler_state set last_event_id = resumed, version = version + 1, written_by = '' where id = 1;
  update evenkeel.outbox_mark set gaps = gaps + int8multirange(int8range(kept, resumed, '(]')),
    kept_after = coalesce(kept_after, removed_through), removed_through = resumed
  where id = 1;
  delete from evenkeel.continuity;
  insert into evenkeel.continuity default values;
end $$;

-- Behind a pooler a failover can pass with no sign, so every write of events is checked.
create function evenkeel.check_continuity() returns trigger language plpgsql as $$
begin
  if evenkeel.is_continuous() then return new; end if;
  raise 'The database has been recovered or restored, so event ids must first move on' using errcode = 'KE001';
end $$;

create trigger continuity before insert on evenkeel.outbox for each row execute function evenkeel.check_continuity();
`;
