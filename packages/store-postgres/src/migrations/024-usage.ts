/** The usage ledger and the history. Their times are milliseconds since the epoch, and `_us` are whole microseconds. */
export const usage = `
-- waits is a histogram with twelve decimal digits for each bucket, so that sum() merges histograms.
create type evenkeel.charge as (
  tenant text collate "C", queue text collate "C", size text collate "C", name text collate "C",
  attempts bigint, succeeded bigint, failed bigint, slot_us bigint, cpu_us bigint, cost_us bigint,
  started bigint, waits numeric, submitted_at float8
);

-- What one transaction charged, until it is folded into the tables below. It is an array of that type as text, which
-- spares the round its parsing.
create table evenkeel.activity (
  at float8 not null,
  charges text not null
) with (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);
alter table evenkeel.activity alter charges set storage external;
create index activity_by_time on evenkeel.activity (at);

-- The tenant '' has the sum of all the others.
create table evenkeel.usage_days (
  at float8 not null,
  attempts float8 not null,
  succeeded float8 not null,
  failed float8 not null,
  slot_us float8 not null,
  cpu_us float8 not null,
  cost_us float8 not null,
  tenant text collate "C" not null,
  name text collate "C" not null,
  queue text collate "C" not null,
  size text collate "C" not null,
  primary key (tenant, at, name, queue, size)
) with (fillfactor = 90);

create table evenkeel.usage_hours (
  like evenkeel.usage_days,
  -- The six amounts as of 15, 30 and 45 minutes past, for time zones that are not a whole hour from UTC.
  quarters float8[] not null,
  primary key (tenant, at, name, queue, size)
) with (fillfactor = 90);

-- The condition is always true. Only a statement that repeats it can use the index, so that one tenant's usage is
-- never looked for among all the others'.
create index usage_days_by_time on evenkeel.usage_days (at) where size <> '';
create index usage_hours_by_time on evenkeel.usage_hours (at) where size <> '';

-- One tenant in one lane, or with the tenant '' the whole lane.
create type evenkeel.history_cell as (
  tenant text collate "C", queue text collate "C", size text collate "C", backlog float8, running float8,
  started float8, finished float8, failed float8, slot_us float8, entitled_us float8,
  turn_ms float4, cap_ms float4, key_ms float4, pause_ms float4, no_worker_ms float4, waits numeric
);

-- A row holds many cells, so that 100,000 active tenants cost about a thousand writes a minute. By kind, it has
-- the tenants whose ids have one hash, a lane's total, or copies of a lane's top tenants.
create table evenkeel.history (
  at float8 not null,
  span_ms float8 not null,
  cell_count integer not null,
  kind text collate "C" not null check (kind in ('tenant', 'lane', 'top')),
  key text collate "C" not null,
  cells evenkeel.history_cell[] not null,
  primary key (key, span_ms, at, kind)
) with (autovacuum_vacuum_scale_factor = 0.05);
alter table evenkeel.history alter cells set storage external;
create index history_by_time on evenkeel.history (kind, span_ms, at) where key <> '';

-- A deleted tenant's usage up to this time is not to be kept.
create table evenkeel.usage_erasures (
  tenant text collate "C" primary key,
  erased_at float8 not null
);

-- Whoever writes to the ledger or the history holds this row's lock. Rounds never do.
create table evenkeel.usage_mark (
  id integer primary key check (id = 1),
  due_at float8 not null default 0,
  sampled_through float8 not null default 0,
  aged_at float8 not null default 0,
  -- usage_days has the hours before this.
  rolled_through float8 not null
) with (fillfactor = 10);

insert into evenkeel.usage_mark (id, rolled_through) values (1, floor(evenkeel.now_ms() / 3600000) * 3600000);
`;
