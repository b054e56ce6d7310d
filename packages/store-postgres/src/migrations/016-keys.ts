/**
 * Keys that are shared by weight, and rate limits. Older code knows neither, so it may not dispatch beside this.
 *
 * No submit touches these tables. The waiters at a mutex or a concurrency key keep their rows, and their tenants' claims
 * take over from \`lines\`.
 */
export const keys = `
-- One tenant at one key that is not an ordered lock. It goes when its key's permit does.
create table evenkeel.claims (
  key text collate "C" not null,
  tenant text collate "C" not null,
  -- Null unless it has a blocked job that the key could wake. The lowest goes first, then the lowest seq.
  turn float8,
  seq bigint not null,
  -- Of the lines that could be woken.
  highest_limit float8 not null,
  -- A ClaimRecord: its tag, and the counts of its waiting jobs.
  state json not null,
  primary key (key, tenant)
) with (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
create index claims_in_turn on evenkeel.claims (key, turn, seq) where turn is not null;
create index claims_by_tenant on evenkeel.claims (tenant);

-- A job that has been woken is no longer a waiter.
delete from evenkeel.waiters
where line like 'share:%' and key not like 'type:%'
  and (select state from evenkeel.job_states where id = job_id) is distinct from 'blocked';

insert into evenkeel.claims (key, tenant, turn, seq, highest_limit, state)
select key, tenant, 0, min(seq), max(permit_limit), json_build_object('weight', 1, 'seq', min(seq), 'lines', json_object_agg(
  line, json_build_object('lane', lane, 'limit', permit_limit, 'blocked', blocked, 'units', 1, 'priority', priority)
))
from (
  select key, line, split_part(line, ':', 3)::integer as permit_limit, count(*) as blocked, min(priority) as priority,
    min(intake_seq) as seq
  from evenkeel.waiters where line like 'share:%' and key not like 'type:%' group by key, line
) line
join (select id, tenant, size || ' ' || queue as lane from evenkeel.shares) share on share.id::text = split_part(line, ':', 2)
group by key, tenant;

delete from evenkeel.lines where not ordered and key not like 'type:%';

-- Statuses read permits, so it is locked last.
alter table evenkeel.permits
  -- A KeyUse: its window, its clock, what an operator has set, and the totals of its claims.
  add column use json,
  add column is_on_offer boolean not null default false,
  -- When it was written, more of its jobs were ready than could start.
  add column is_short boolean not null default false,
  set (fillfactor = 50);
create index permits_on_offer on evenkeel.permits (key) where is_on_offer;
create index permits_short on evenkeel.permits (key) where is_short;

-- From here on, a key has a row for as long as a job waits for it.
insert into evenkeel.permits (key, held, wake_at, use)
select claims.key, 0, 0, json_build_object(
  'blocked', sum((line.value ->> 'blocked')::bigint), 'highestLimit', max(highest_limit), 'weight', count(distinct tenant),
  'terms', json_build_object('limit', max(highest_limit))
)
from evenkeel.claims, json_each(state -> 'lines') line group by claims.key
on conflict (key) do update set use = excluded.use, wake_at = 0;
insert into evenkeel.permits (key, held) select distinct key, 0 from evenkeel.lines where ordered on conflict do nothing;
`;
