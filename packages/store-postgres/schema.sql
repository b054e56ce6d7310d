-- What the migrations build, for reading. A test keeps it up to date.

create type evenkeel.charge as (
  tenant text,
  queue text,
  size text,
  name text,
  attempts bigint,
  succeeded bigint,
  failed bigint,
  slot_us bigint,
  cpu_us bigint,
  cost_us bigint,
  started bigint,
  waits numeric,
  submitted_at double precision
);

create type evenkeel.history_cell as (
  tenant text,
  queue text,
  size text,
  backlog double precision,
  running double precision,
  started double precision,
  finished double precision,
  failed double precision,
  slot_us double precision,
  entitled_us double precision,
  turn_ms real,
  cap_ms real,
  key_ms real,
  pause_ms real,
  no_worker_ms real,
  waits numeric
);

create table evenkeel.activity (
  at double precision not null,
  charges text storage external not null
) with (toast_tuple_target=8160, autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.arrivals (
  id bigint not null generated always as identity,
  xid xid8 not null default pg_current_xact_id(),
  tenant text collate "C" not null,
  job_ids uuid[] not null,
  CHECK (cardinality(job_ids) >= 1 AND cardinality(job_ids) <= 100),
  PRIMARY KEY (tenant, id)
) with (autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.cascades (
  job_id uuid not null,
  after uuid,
  action text not null,
  tenant text collate "C" not null,
  CHECK (action = ANY (ARRAY['cancel'::text, 'retry'::text])),
  PRIMARY KEY (job_id)
) with (fillfactor=70, autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.claims (
  key text collate "C" not null,
  tenant text collate "C" not null,
  turn double precision,
  seq bigint not null,
  highest_limit double precision not null,
  state json not null,
  PRIMARY KEY (key, tenant)
) with (fillfactor=50, autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.clock (
  id integer not null,
  offset_ms double precision not null,
  CHECK (id = 1),
  PRIMARY KEY (id)
);

create unlogged table evenkeel.continuity (
  table_oid oid not null default 'evenkeel.continuity'::regclass,
  written_by xid not null default (pg_current_xact_id())::xid
);

create table evenkeel.earlier_names (
  id uuid not null,
  name text collate "C" not null,
  queue text collate "C" not null,
  PRIMARY KEY (id)
);

create table evenkeel.earlier_states (
  id uuid not null,
  started_at double precision,
  finished_at double precision,
  cost_ms double precision not null,
  cpu_ms double precision not null,
  attempt integer not null,
  failures integer not null,
  tenant text collate "C" not null,
  state text collate "C" not null,
  size text not null,
  cause text,
  PRIMARY KEY (id)
);

create table evenkeel.evenkeel_migrations (
  name text collate "C" not null,
  applied_at timestamp with time zone not null default now(),
  allows_older_code boolean not null default false,
  PRIMARY KEY (name)
);

create table evenkeel.gone_processes (
  id text collate "C" not null,
  kind text not null,
  host text not null,
  pid bigint not null,
  size text,
  queues text[] not null,
  slots integer not null,
  started_at double precision not null,
  seen_at double precision not null,
  expires_at double precision not null,
  PRIMARY KEY (id)
);

create table evenkeel.groups (
  job_id uuid not null,
  succeeded bigint not null default 0,
  failed bigint not null default 0,
  cancelled bigint not null default 0,
  name text collate "C" not null,
  PRIMARY KEY (job_id, name)
) with (fillfactor=70, autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.history (
  at double precision not null,
  span_ms double precision not null,
  cell_count integer not null,
  kind text collate "C" not null,
  key text collate "C" not null,
  cells evenkeel.history_cell[] storage external not null,
  CHECK (kind = ANY (ARRAY['tenant'::text, 'lane'::text, 'top'::text])),
  PRIMARY KEY (key, span_ms, at, kind)
) with (autovacuum_vacuum_scale_factor=0.05);

create table evenkeel.idempotency_keys (
  tenant text collate "C" not null,
  name text collate "C" not null,
  key text collate "C" not null,
  job_id uuid not null,
  PRIMARY KEY (tenant, name, key)
);

create table evenkeel.job_states (
  id uuid not null,
  share_id bigint not null,
  intake_seq bigint not null,
  enqueue_seq bigint not null,
  run_at double precision not null,
  cost_ms double precision not null,
  cpu_ms double precision not null,
  priority integer not null,
  event_seq integer not null,
  attempt integer not null,
  failures integer not null,
  cancel_requested boolean not null,
  holds_key boolean not null,
  tenant text collate "C" not null,
  state text collate "C" not null,
  size text not null,
  started_at double precision,
  finished_at double precision,
  worker_id text collate "C",
  lease_expires_at double precision,
  lease text,
  unknown_since double precision,
  wait_key text collate "C",
  queueing_key text collate "C",
  cause text,
  errors jsonb[],
  progress text,
  output text,
  has_waited boolean,
  CHECK ( CASE state WHEN 'running'::text THEN worker_id IS NOT NULL AND lease_expires_at IS NOT NULL AND finished_at IS NULL WHEN 'ready'::text THEN worker_id IS NULL AND finished_at IS NULL WHEN 'succeeded'::text THEN worker_id IS NULL AND finished_at IS NOT NULL WHEN 'scheduled'::text THEN worker_id IS NULL AND finished_at IS NULL WHEN 'blocked'::text THEN worker_id IS NULL AND finished_at IS NULL AND wait_key IS NOT NULL ELSE (state = ANY (ARRAY['failed'::text, 'cancelled'::text])) AND worker_id IS NULL AND finished_at IS NOT NULL END AND failures <= attempt),
  PRIMARY KEY (id)
) with (autovacuum_vacuum_scale_factor=0.02, autovacuum_vacuum_threshold=20000, autovacuum_vacuum_cost_delay=1);

create table evenkeel.jobs (
  id uuid not null,
  created_at double precision not null,
  run_at double precision not null,
  timeout_ms double precision not null,
  priority integer not null,
  max_attempts integer not null,
  tenant text collate "C" not null,
  name text collate "C" not null,
  queue text collate "C" not null,
  size text not null,
  rules text,
  input text,
  CHECK (max_attempts > 0),
  CHECK (size = ANY (ARRAY['sm'::text, 'md'::text, 'lg'::text])),
  CHECK (timeout_ms > 0::double precision),
  PRIMARY KEY (id)
) with (autovacuum_vacuum_scale_factor=0.05);

create table evenkeel.lanes (
  queue text collate "C" not null,
  size text not null,
  id bigint not null,
  virtual_now numeric not null,
  lowest_tag numeric not null,
  total_weight double precision not null,
  active_shares integer not null,
  scheduled bigint not null,
  ready bigint not null,
  blocked bigint not null,
  running integer not null,
  served_ms double precision not null,
  average_turnaround_ms double precision,
  changed_at double precision not null default (date_part('epoch'::text, now()) * (1000)::double precision),
  CHECK (LEAST(active_shares::bigint, scheduled, ready, blocked, running::bigint) >= 0),
  PRIMARY KEY (queue, size)
) with (fillfactor=10);

create unlogged table evenkeel.leaders (
  version text collate "C" not null,
  id text not null,
  host text not null,
  urls text[] not null,
  secret text not null,
  fingerprint text,
  expires_at timestamp with time zone not null,
  PRIMARY KEY (version)
) with (fillfactor=10, vacuum_truncate=false);

create table evenkeel.leftovers (
  job_id uuid not null,
  after uuid,
  look_at double precision not null default 0,
  PRIMARY KEY (job_id)
) with (autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.lines (
  key text collate "C" not null,
  line text collate "C" not null,
  ordered boolean not null,
  permit_limit integer not null,
  turn bigint not null,
  PRIMARY KEY (key, line)
) with (autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.logs (
  job_id uuid not null,
  attempt integer not null,
  through bigint not null,
  dropped bigint not null,
  line_count integer not null,
  bytes integer not null,
  lines text not null,
  PRIMARY KEY (job_id, attempt, through)
) with (autovacuum_vacuum_scale_factor=0.05);

create table evenkeel.lost_attempts (
  worker_id text collate "C" not null,
  job_id uuid not null,
  at double precision not null,
  PRIMARY KEY (worker_id, job_id)
);

create table evenkeel.notifications (
  job_id uuid not null,
  id bigint not null generated always as identity,
  created_at double precision not null,
  is_used boolean not null default false,
  name text collate "C" not null,
  key text collate "C",
  payload text,
  PRIMARY KEY (job_id, id)
) with (autovacuum_vacuum_scale_factor=0.05);

create table evenkeel.offers (
  job_id uuid not null,
  attempt integer not null,
  worker_id text collate "C" not null,
  session integer not null,
  weighs_queues boolean not null,
  at_once boolean not null,
  at_step boolean not null,
  asked text,
  asked_at double precision,
  held_when_asked integer,
  ended_at double precision,
  CHECK (asked = ANY (ARRAY['at_once'::text, 'at_step'::text])),
  PRIMARY KEY (job_id, attempt)
) with (autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.offers_state (
  id integer not null,
  version bigint not null,
  CHECK (id = 1),
  PRIMARY KEY (id)
) with (fillfactor=10);

create table evenkeel.once (
  job_id uuid not null,
  name text collate "C" not null,
  PRIMARY KEY (job_id, name)
) with (autovacuum_vacuum_scale_factor=0.05);

create table evenkeel.outbox (
  last_id bigint not null,
  first_id bigint not null,
  at double precision not null,
  events text storage external not null,
  CHECK (first_id <= last_id),
  PRIMARY KEY (last_id)
) with (autovacuum_vacuum_scale_factor=0.05);

create table evenkeel.outbox_mark (
  id integer not null,
  removed_through bigint not null,
  gaps int8multirange not null default '{}'::int8multirange,
  kept_after bigint,
  CHECK (id = 1),
  PRIMARY KEY (id)
) with (fillfactor=10);

create table evenkeel.parts (
  job_id uuid not null,
  first_id uuid not null,
  last_id uuid not null,
  job_total bigint not null,
  group_total bigint not null,
  name text collate "C" not null,
  PRIMARY KEY (job_id, last_id)
);

create table evenkeel.paused_queues (
  name text collate "C" not null,
  PRIMARY KEY (name)
);

create table evenkeel.permits (
  key text collate "C" not null,
  held integer not null,
  holder_id uuid,
  wake_at double precision,
  use json,
  is_on_offer boolean not null default false,
  is_short boolean not null default false,
  CHECK (held >= 0),
  PRIMARY KEY (key)
) with (autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false, fillfactor=50);

create table evenkeel.processes (
  id text collate "C" not null,
  kind text not null,
  host text not null,
  pid bigint not null,
  size text,
  queues text[] not null,
  slots integer not null,
  started_at double precision not null,
  seen_at double precision not null,
  expires_at double precision not null,
  CHECK (kind = ANY (ARRAY['dispatcher'::text, 'worker'::text])),
  PRIMARY KEY (id)
) with (fillfactor=50);

create table evenkeel.purges (
  tenant text collate "C" not null,
  events_through bigint not null,
  PRIMARY KEY (tenant)
);

create table evenkeel.queueing_keys (
  tenant text collate "C" not null,
  name text collate "C" not null,
  key text collate "C" not null,
  job_id uuid not null,
  PRIMARY KEY (tenant, name, key)
) with (autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.receipts (
  first_id uuid not null,
  created_at double precision not null,
  answer text not null,
  PRIMARY KEY (first_id)
) with (autovacuum_vacuum_scale_factor=0.05, vacuum_truncate=false);

create table evenkeel.replacements (
  job_id uuid not null,
  id bigint not null generated always as identity,
  run_at double precision not null,
  max_wait_ms double precision,
  input text,
  PRIMARY KEY (job_id, id)
) with (autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.scheduler_state (
  id integer not null,
  last_seq bigint not null,
  last_event_id bigint not null,
  version bigint not null default 0,
  written_by text not null default ''::text,
  least_writer integer not null default 0,
  CHECK (id = 1),
  PRIMARY KEY (id)
) with (fillfactor=10);

create table evenkeel.schedules (
  tenant text collate "C" not null,
  key text collate "C" not null,
  cron text not null,
  time_zone text not null,
  missed text not null,
  overlap text not null,
  job text not null,
  input text,
  next_at double precision,
  due_at double precision,
  fired_through double precision,
  last_run_at double precision,
  last_job_id uuid,
  deleted_at double precision,
  CHECK (deleted_at IS NULL OR due_at IS NULL),
  CHECK (missed = ANY (ARRAY['once'::text, 'skip'::text])),
  CHECK (overlap = ANY (ARRAY['allow'::text, 'skip'::text])),
  PRIMARY KEY (tenant, key)
) with (fillfactor=70);

create table evenkeel.shares (
  tenant text collate "C" not null,
  queue text collate "C" not null,
  size text not null,
  id bigint not null,
  lane_id bigint not null,
  tag numeric not null,
  provisional numeric not null,
  tier_weight double precision not null,
  head_seq bigint not null,
  runnable boolean not null,
  weight double precision not null,
  cursors json not null,
  ready bigint not null,
  running integer not null,
  backlog bigint not null,
  average_cost_ms double precision,
  average_wait_ms double precision not null,
  served_ms double precision not null,
  average_estimate_ms double precision,
  average_estimated_cost_ms double precision,
  changed_at double precision not null default (date_part('epoch'::text, now()) * (1000)::double precision),
  CHECK (LEAST(ready, running::bigint, backlog - ready) >= 0 AND provisional >= 0::numeric AND (ready > 0 OR NOT runnable)),
  PRIMARY KEY (changed_at, id)
) with (fillfactor=50, autovacuum_vacuum_scale_factor=0.02);

create table evenkeel.sinks (
  name text collate "C" not null,
  cursor bigint not null,
  memo text,
  owner text,
  owned_until double precision not null,
  seen_at double precision not null,
  last_error text,
  PRIMARY KEY (name)
) with (fillfactor=10);

create table evenkeel.skipped_ticks (
  tenant text collate "C" not null,
  key text collate "C" not null,
  at double precision not null,
  cause text not null,
  PRIMARY KEY (tenant, key)
) with (fillfactor=70);

create table evenkeel.steps (
  job_id uuid not null,
  id bigint not null generated always as identity,
  created_at double precision not null,
  finished_at double precision,
  until double precision,
  attempt integer not null,
  steps_so_far integer not null,
  bytes_so_far integer not null,
  kind text collate "C" not null,
  name text collate "C" not null,
  part text collate "C" not null,
  value text,
  PRIMARY KEY (job_id, kind, name, part)
) with (autovacuum_vacuum_scale_factor=0.05);

create table evenkeel.tags (
  tag text collate "C" not null,
  job_id uuid not null,
  PRIMARY KEY (tag, job_id)
) with (autovacuum_vacuum_scale_factor=0.05);

create table evenkeel.tenants (
  id text collate "C" not null,
  tier text collate "C" not null default 'free'::text,
  multiplier double precision not null default 1,
  paused boolean not null default false,
  cap integer,
  rate_limit integer,
  rate_per_ms double precision,
  max_backlog integer,
  usage_allowance_ms double precision,
  running integer not null default 0,
  backlog bigint not null default 0,
  usage_ms double precision not null default 0,
  usage_updated_at double precision not null default 0,
  starts json,
  due_at double precision,
  wake_at double precision,
  deleted boolean not null default false,
  deleted_at double precision,
  purge_through bigint,
  tier_tag double precision not null default 0,
  waits_for_seat boolean not null default false,
  CHECK (running >= 0 AND backlog >= 0 AND multiplier > 0::double precision),
  PRIMARY KEY (id)
) with (fillfactor=50, autovacuum_vacuum_scale_factor=0.02);

create table evenkeel.tier_totals (
  name text collate "C" not null,
  cap integer,
  running integer not null,
  waiting integer not null,
  clock double precision not null default 0,
  kept_since double precision,
  CHECK (cap > 0),
  PRIMARY KEY (name)
) with (fillfactor=10);

create table evenkeel.tiers (
  name text collate "C" not null,
  weight double precision not null,
  cap integer,
  rate_limit integer,
  rate_per_ms double precision,
  max_backlog integer,
  usage_allowance_ms double precision,
  CHECK ((rate_limit IS NULL) = (rate_per_ms IS NULL)),
  CHECK (cap > 0),
  CHECK (max_backlog > 0),
  CHECK (rate_limit > 0),
  CHECK (rate_per_ms > 0::double precision),
  CHECK (usage_allowance_ms > 0::double precision),
  CHECK (weight > 0::double precision),
  PRIMARY KEY (name)
);

create table evenkeel.type_pauses (
  name text collate "C" not null,
  paused boolean not null,
  sweep text,
  PRIMARY KEY (name)
) with (fillfactor=10);

create table evenkeel.usage_days (
  at double precision not null,
  attempts double precision not null,
  succeeded double precision not null,
  failed double precision not null,
  slot_us double precision not null,
  cpu_us double precision not null,
  cost_us double precision not null,
  tenant text collate "C" not null,
  name text collate "C" not null,
  queue text collate "C" not null,
  size text collate "C" not null,
  PRIMARY KEY (tenant, at, name, queue, size)
) with (fillfactor=90);

create table evenkeel.usage_erasures (
  tenant text collate "C" not null,
  erased_at double precision not null,
  PRIMARY KEY (tenant)
);

create table evenkeel.usage_hours (
  at double precision not null,
  attempts double precision not null,
  succeeded double precision not null,
  failed double precision not null,
  slot_us double precision not null,
  cpu_us double precision not null,
  cost_us double precision not null,
  tenant text collate "C" not null,
  name text collate "C" not null,
  queue text collate "C" not null,
  size text collate "C" not null,
  quarters double precision[] not null,
  PRIMARY KEY (tenant, at, name, queue, size)
) with (fillfactor=90);

create table evenkeel.usage_mark (
  id integer not null,
  due_at double precision not null default 0,
  sampled_through double precision not null default 0,
  aged_at double precision not null default 0,
  rolled_through double precision not null,
  earlier_last uuid,
  earlier_seq bigint,
  counted_through uuid not null default '00000000-0000-0000-0000-000000000000'::uuid,
  CHECK (id = 1),
  PRIMARY KEY (id)
) with (fillfactor=10);

create table evenkeel.waiters (
  key text collate "C" not null,
  line text collate "C" not null,
  priority integer not null,
  intake_seq bigint not null,
  job_id uuid not null,
  PRIMARY KEY (key, line, priority, intake_seq)
) with (autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

create table evenkeel.waits (
  job_id uuid not null,
  place bigint not null,
  count integer,
  fail_fast boolean not null,
  is_offered boolean not null default false,
  kind text collate "C" not null,
  name text collate "C" not null,
  tenant text collate "C" not null,
  PRIMARY KEY (job_id, kind, name)
) with (autovacuum_vacuum_scale_factor=0.02, vacuum_truncate=false);

CREATE INDEX activity_by_time ON evenkeel.activity USING btree (at);
CREATE INDEX arrivals_by_xid ON evenkeel.arrivals USING btree (xid, id);
CREATE INDEX claims_by_tenant ON evenkeel.claims USING btree (tenant);
CREATE INDEX claims_in_turn ON evenkeel.claims USING btree (key, turn, seq) WHERE turn IS NOT NULL;
CREATE INDEX history_by_time ON evenkeel.history USING btree (kind, span_ms, at) WHERE key <> ''::text;
CREATE INDEX idempotency_keys_by_job ON evenkeel.idempotency_keys USING btree (job_id);
CREATE INDEX job_states_finished ON evenkeel.job_states USING btree (state, finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX job_states_ready ON evenkeel.job_states USING btree (share_id, priority, enqueue_seq) WHERE state = 'ready'::text;
CREATE INDEX job_states_running ON evenkeel.job_states USING btree (worker_id) WHERE worker_id IS NOT NULL;
CREATE INDEX job_states_scheduled ON evenkeel.job_states USING btree (tenant, run_at, intake_seq) WHERE state = 'scheduled'::text;
CREATE INDEX job_states_twins ON evenkeel.job_states USING btree (queueing_key) WHERE queueing_key IS NOT NULL;
CREATE INDEX job_states_unusual ON evenkeel.job_states USING btree (state, id) WHERE state = ANY (ARRAY['blocked'::text, 'failed'::text, 'cancelled'::text]);
CREATE INDEX jobs_by_tenant ON evenkeel.jobs USING btree (tenant, id);
CREATE INDEX leftovers_due ON evenkeel.leftovers USING btree (look_at);
CREATE INDEX lines_in_turn ON evenkeel.lines USING btree (key, ordered, turn);
CREATE UNIQUE INDEX notifications_by_key ON evenkeel.notifications USING btree (job_id, name, key) WHERE key IS NOT NULL;
CREATE INDEX notifications_unused ON evenkeel.notifications USING btree (job_id, name, id) WHERE NOT is_used;
CREATE INDEX parts_of_group ON evenkeel.parts USING btree (job_id, name, last_id);
CREATE INDEX permits_on_offer ON evenkeel.permits USING btree (key) WHERE is_on_offer;
CREATE INDEX permits_short ON evenkeel.permits USING btree (key) WHERE is_short;
CREATE INDEX permits_to_wake ON evenkeel.permits USING btree (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX queueing_keys_by_job ON evenkeel.queueing_keys USING btree (job_id);
CREATE INDEX receipts_by_age ON evenkeel.receipts USING btree (created_at);
CREATE INDEX schedules_deleted ON evenkeel.schedules USING btree (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX schedules_due ON evenkeel.schedules USING btree (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX shares_by_tenant ON evenkeel.shares USING btree (tenant, queue, size);
CREATE INDEX shares_idle ON evenkeel.shares USING btree (lane_id, changed_at) WHERE backlog = 0 AND running = 0;
CREATE INDEX shares_in_turn ON evenkeel.shares USING btree (lane_id, tag, (- tier_weight), head_seq) WHERE runnable;
CREATE INDEX shares_with_jobs ON evenkeel.shares USING btree (tenant) WHERE backlog > 0 OR running > 0;
CREATE INDEX steps_in_order ON evenkeel.steps USING btree (job_id, id);
CREATE INDEX tenants_in_line ON evenkeel.tenants USING btree (tier, tier_tag) WHERE waits_for_seat;
CREATE INDEX tenants_paused ON evenkeel.tenants USING btree (id) WHERE paused;
CREATE INDEX tenants_to_purge ON evenkeel.tenants USING btree (id) WHERE purge_through IS NOT NULL;
CREATE INDEX tenants_to_wake ON evenkeel.tenants USING btree (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX usage_days_by_time ON evenkeel.usage_days USING btree (at) WHERE size <> ''::text;
CREATE INDEX usage_hours_by_time ON evenkeel.usage_hours USING btree (at) WHERE size <> ''::text;
CREATE INDEX waits_for_room ON evenkeel.waits USING btree (tenant, is_offered, place) WHERE kind = 'spawn'::text;
CREATE INDEX waits_of_parents ON evenkeel.waits USING btree (tenant, job_id) WHERE (kind = ANY (ARRAY['join'::text, 'spawn'::text])) AND NOT is_offered;

-- view evenkeel.arriving (id, tenant, queue, size, run_at)

CREATE OR REPLACE FUNCTION evenkeel.admit(ids uuid[], tenants text[], names text[], idempotency text[], queueing text[], OUT twins uuid[], OUT queued boolean[])
 RETURNS record
 LANGUAGE plpgsql
AS $function$
declare
  entry record;
  leader integer;
  claimed integer := 0;
  leaders integer[] := array_fill(null::integer, array[cardinality(ids)]);
begin
  twins := array_fill(null::uuid, array[cardinality(ids)]);
  queued := array_fill(false, array[cardinality(ids)]);

  -- Idempotency keys are nearly always new, and then one statement takes them all.
  if cardinality(idempotency) > 0 then
    insert into evenkeel.idempotency_keys
    select * from (select unnest(tenants) as tenant, unnest(names) as name, unnest(idempotency) as key, unnest(ids) as id) k
    where k.key is not null order by k.tenant collate "C", k.name collate "C", k.key collate "C", k.id
    on conflict do nothing;
    get diagnostics claimed = row_count;
  end if;
  if claimed < cardinality(array_remove(idempotency, null)) then
    for entry in
      select k.*, row_number() over same = 1 as leads
      from unnest(tenants, names, idempotency) with ordinality as k (tenant, name, key, n) where k.key is not null
      window same as (partition by k.tenant collate "C", k.name collate "C", k.key collate "C" order by k.n)
      order by k.tenant collate "C", k.name collate "C", k.key collate "C", k.n
    loop
      if entry.leads then
        leader := entry.n;
        twins[leader] := evenkeel.claim_idempotency_key(entry.tenant, entry.name, entry.key, ids[leader]);
      else
        leaders[entry.n] := leader;
      end if;
    end loop;
  end if;

  if cardinality(queueing) > 0 then
    for entry in
      select k.*, row_number() over same = 1 as leads
      from unnest(tenants, names, queueing, twins, leaders) with ordinality as k (tenant, name, key, twin, led_by, n)
      where k.key is not null and k.twin is null and k.led_by is null
      window same as (partition by k.tenant collate "C", k.name collate "C", k.key collate "C" order by k.n)
      order by k.tenant collate "C", k.name collate "C", k.key collate "C", k.n
    loop
      if entry.leads then
        leader := entry.n;
        twins[leader] := evenkeel.claim_queueing_key(entry.tenant, entry.name, entry.key, ids[leader]);
      else
        twins[entry.n] := coalesce(twins[leader], ids[leader]);
      end if;
      continue when twins[entry.n] is null;
      queued[entry.n] := true;
      continue when idempotency[entry.n] is null;
      update evenkeel.idempotency_keys set job_id = twins[entry.n]
      where tenant = entry.tenant and name = entry.name and key = idempotency[entry.n];
    end loop;
  end if;

  for n in 1 .. cardinality(ids) loop
    continue when leaders[n] is null;
    twins[n] := coalesce(twins[leaders[n]], ids[leaders[n]]);
  end loop;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.begin_cascades(tenants text[], ids uuid[], actions text[])
 RETURNS integer
 LANGUAGE plpgsql
AS $function$
begin
  select array_agg(tenant), array_agg(id), array_agg(action) into tenants, ids, actions
  from unnest(tenants, ids, actions) u (tenant, id, action)
  where (select true from evenkeel.parts where job_id = u.id limit 1);
  if ids is null then return 0; end if;
  insert into evenkeel.cascades (tenant, job_id, action) select * from unnest(tenants, ids, actions)
  on conflict (job_id) do update set action = excluded.action, after = null;
  update evenkeel.steps set finished_at = null, value = null
  where job_id = any (array(select id from unnest(ids, actions) u (id, action) where action = 'retry')) and kind = 'join'
    and case when kind = 'join' then value::json ->> 'succeeded' <> value::json ->> 'total' end;
  return evenkeel.nudge(tenants, ids);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.capped_tiers()
 RETURNS SETOF evenkeel.tier_totals
 LANGUAGE plpgsql
 STABLE SECURITY DEFINER ROWS 1
 SET search_path TO 'pg_catalog', 'pg_temp'
 SET jit TO 'off'
AS $function$
begin
  return query select * from evenkeel.tier_totals where cap is not null;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.check_continuity()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
begin
  if evenkeel.is_continuous() then return new; end if;
  raise 'The database has been recovered or restored, so event ids must first move on' using errcode = 'KE001';
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.check_input(input text)
 RETURNS void
 LANGUAGE plpgsql
 SET extra_float_digits TO '1'
AS $function$
declare
  bare text;
  token text;
begin
  if octet_length(input) > 1048576 then
    raise 'input is % bytes of JSON, over the limit of 1048576.', octet_length(input)
    using errcode = 'program_limit_exceeded', column = 'input';
  end if;
  -- Without its strings, every bracket and digit that is left is structure or a number.
  bare := regexp_replace(replace(replace(input, repeat(chr(92), 2), ''), chr(92) || '"', ''), '"[^"]*"', '', 'g');
  if exists (
    select from (
      select sum(case when bracket in ('[', '{') then 1 else -1 end) over (order by n) as depth
      from string_to_table(regexp_replace(bare, '[^][{}]+', '', 'g'), null) with ordinality as brackets (bracket, n)
    ) levels where depth > 64
  ) then
    raise 'input is nested deeper than the limit of 64.' using errcode = 'program_limit_exceeded', column = 'input';
  end if;
  for token in select (regexp_matches(bare, '[0-9][0-9.eE+-]{4,}', 'g'))[1] loop
    continue when token::numeric <= 9007199254740991;
    if token ~ '[^0-9]' then continue when token::numeric <= 1.7976931348623157e308;
    elsif token::numeric < 1e21 then continue when token::float8::text::numeric = token::numeric;
    end if;
    raise 'input has a number too large to keep exactly. Send it as a string.'
    using errcode = 'invalid_parameter_value', column = 'input';
  end loop;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.check_trace(trace jsonb)
 RETURNS void
 LANGUAGE plpgsql
AS $function$
begin
  if jsonb_typeof(trace) = 'object' and octet_length(trace::text) <= 8192 then
    perform from jsonb_each(trace) where jsonb_typeof(value) <> 'string' or key || (value #>> '{}') ~ '[^\t -~]';
    if not found then return; end if;
  end if;
  perform evenkeel.refuse('trace', 'an object of headers in printable ASCII, of up to 8192 bytes', trace);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.check_writer(writer integer)
 RETURNS void
 LANGUAGE plpgsql
AS $function$
begin
  if writer < (select least_writer from evenkeel.scheduler_state where id = 1) then
    perform evenkeel.refuse_older_code();
  end if;
  perform set_config('evenkeel_fence.passed', 'yes', true);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.checked_fields(settings jsonb, given jsonb, prefix text)
 RETURNS jsonb
 LANGUAGE plpgsql
AS $function$
declare
  setting jsonb;
  checked jsonb;
  stored jsonb := '{}';
  unknown text;
begin
  for setting in select jsonb_array_elements(settings) loop
    checked := given -> (setting ->> 'name');
    if checked is null and setting -> 'required' is null then checked := setting -> 'default';
    else checked := evenkeel.checked_value(setting, checked, prefix || (setting ->> 'name'));
    end if;
    if checked is not null then stored := stored || jsonb_build_object(setting ->> 'storedName', checked); end if;
    given := given - (setting ->> 'name');
  end loop;
  if given = '{}' then return stored; end if;
  unknown := prefix || (select left(min(key), 60) from jsonb_object_keys(given) as key);
  raise '% is not an option.', to_json(unknown) using errcode = 'invalid_parameter_value', column = unknown,
    hint = 'The options are ' || (select string_agg(s ->> 'name', ', ') from jsonb_array_elements(settings) s) || '.';
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.checked_value(setting jsonb, given jsonb, field text)
 RETURNS jsonb
 LANGUAGE plpgsql
AS $function$
declare
  kind constant text := coalesce(jsonb_typeof(given), 'null');
  word constant text := case when kind = 'string' then given #>> '{}' end;
  amount numeric := case when kind = 'number' then given::numeric end;
  lowest constant numeric := coalesce(setting ->> 'min', setting ->> 'minMs', '0');
  highest numeric := coalesce(setting ->> 'max', setting ->> 'maxMs');
  parts text[];
  stored jsonb;
  expected text;
begin
  if given = 'null' and setting -> 'nullable' is not null then return null; end if;
  case setting ->> 'type'
  when 'name' then
    if octet_length(word) between 1 and 255 then return given; end if;
    expected := 'a string of 1 to 255 bytes';
  when 'boolean' then
    if kind = 'boolean' then return given; end if;
    expected := 'true or false';
  when 'choice' then
    if kind = 'string' and setting -> 'choices' @> given then return given; end if;
    expected := 'one of ' || (setting ->> 'choices');
  when 'integer' then
    highest := coalesce(highest, 1000000000);
    if amount = trunc(amount) and amount between lowest and highest then return to_jsonb(trunc(amount)); end if;
    expected := format('a whole number from %s to %s', lowest, highest);
  when 'number' then
    if amount between lowest and highest then return to_jsonb(amount::float8); end if;
    expected := format('a number from %s to %s', lowest, highest);
  when 'duration' then
    highest := coalesce(highest, 3153600000000);
    parts := regexp_match(word, '^([0-9]{1,20}(?:[.][0-9]{1,20})?|[.][0-9]{1,20})(ms|s|m|h|d)$');
    amount := coalesce(amount, parts[1]::numeric
      * case parts[2] when 'ms' then 1 when 's' then 1000 when 'm' then 60000 when 'h' then 3600000 else 86400000 end);
    if amount between lowest and highest then
      return to_jsonb(trim_scale(round(amount, case when setting -> 'keepsFraction' is null then 0 else 9 end)));
    end if;
    expected := format('a duration from %s to %s ms: milliseconds, or text with a unit such as "30s"', lowest, highest);
  when 'instant' then
    parts := regexp_match(word, '^([0-9]{4})-(0[1-9]|1[0-2])-([0-9]{2})[Tt ]((?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9])'
      '(?:([.][0-9]{1,3})[0-9]{0,9})?(?:[Zz]|([+-](?:[01][0-9]|2[0-3]):[0-5][0-9]))$');
    if parts[1] > '0000' then
      -- The day is added, so that 30 February shows as another day where a cast would raise an error of its own.
      amount := extract(epoch from make_date(parts[1]::integer, parts[2]::integer, 1) + (parts[3]::integer - 1));
      if extract(day from to_timestamp(amount) at time zone 'UTC') = parts[3]::integer then
        amount := 1000 * (amount + extract(epoch from parts[4]::time) + coalesce(parts[5]::numeric, 0)
          - extract(epoch from coalesce(parts[6], '00:00')::interval));
        if amount between -62135596800000 and 253402300799999 then return to_jsonb(round(amount)); end if;
      end if;
    end if;
    expected := 'RFC 3339 text with an offset, such as "2030-01-31T09:00:00Z"';
  when 'list' then
    if kind <> 'array' then
      if setting -> 'orOne' is not null then return evenkeel.checked_value(setting -> 'of', given, field); end if;
    elsif jsonb_array_length(given) <= highest then
      select jsonb_agg(evenkeel.checked_value(setting -> 'of', item, format('%s[%s]', field, n - 1)) order by n)
      into stored from jsonb_array_elements(given) with ordinality as items (item, n);
      if setting -> 'hasDistinctKeys' is not null then perform evenkeel.refuse_repeated_key(stored, field); end if;
      return stored;
    end if;
    expected := format('an array of up to %s values', highest);
  when 'object' then
    if kind <> 'object' and setting -> 'shorthand' is not null then
      given := jsonb_build_object(setting ->> 'shorthand', evenkeel.checked_value('{"type": "name"}', given, field));
    end if;
    if jsonb_typeof(given) = 'object' then
      stored := evenkeel.checked_fields(setting #> '{fields,rows}', given, field || '.');
      return evenkeel.finished_object(setting ->> 'name', stored, field);
    end if;
    expected := 'an object';
  end case;
  perform evenkeel.refuse(field, expected, given);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.children_of(parent uuid, of_group text, after uuid, is_newest_first boolean, most integer)
 RETURNS SETOF uuid
 LANGUAGE plpgsql
 STABLE
AS $function$
declare
  low constant uuid := coalesce(after, '00000000-0000-0000-0000-000000000000');
  high constant uuid := coalesce(after, 'ffffffff-ffff-ffff-ffff-ffffffffffff');
  part evenkeel.parts;
  given integer;
begin
  -- One part at a time, since a page seldom needs a second and a parent may have thousands.
  if is_newest_first then
    select * into part from evenkeel.parts where job_id = parent and last_id >= high order by last_id limit 1;
    part.last_id := coalesce(part.last_id, high);
  else
    part.last_id := low;
  end if;
  while most > 0 loop
    if is_newest_first then
      return query select id from evenkeel.jobs where id between part.first_id and least(part.last_id, high) and id <> high
      order by id desc limit most;
    else
      return query select id from evenkeel.jobs where id between greatest(part.first_id, low) and part.last_id and id <> low
      order by id limit most;
    end if;
    get diagnostics given = row_count;
    most := most - given;
    if is_newest_first then
      select * into part from evenkeel.parts where job_id = parent and last_id < part.last_id order by last_id desc limit 1;
    elsif of_group is null then
      select * into part from evenkeel.parts where job_id = parent and last_id > part.last_id order by last_id limit 1;
    else
      select * into part from evenkeel.parts
      where job_id = parent and (name, last_id) > (of_group, part.last_id) and name <= of_group order by name, last_id limit 1;
    end if;
    exit when not found;
  end loop;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.claim_idempotency_key(of_tenant text, of_name text, wanted text, job uuid)
 RETURNS uuid
 LANGUAGE plpgsql
AS $function$
declare
  holder uuid;
begin
  loop
    insert into evenkeel.idempotency_keys values (of_tenant, of_name, wanted, job) on conflict do nothing;
    if found then return null; end if;
    select job_id into holder from evenkeel.idempotency_keys
    where tenant = of_tenant and name = of_name and key = wanted;
    continue when not found;
    if holder = job then return null; end if;
    if evenkeel.is_retained(holder) then return holder; end if;
    update evenkeel.idempotency_keys set job_id = job
    where tenant = of_tenant and name = of_name and key = wanted and job_id::text = holder::text;
    if found then return null; end if;
  end loop;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.claim_once(job uuid, of_name text, expected xid8)
 RETURNS text
 LANGUAGE plpgsql
 SET enable_seqscan TO 'off'
 SET jit TO 'off'
AS $function$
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
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.claim_queueing_key(of_tenant text, of_name text, wanted text, job uuid)
 RETURNS uuid
 LANGUAGE plpgsql
AS $function$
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
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.copy_earlier()
 RETURNS trigger
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'pg_catalog', 'pg_temp'
 SET jit TO 'off'
AS $function$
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
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.count_arriving(of_tenant text, exact_from bigint, exact_to bigint)
 RETURNS bigint
 LANGUAGE plpgsql
 STABLE
AS $function$
declare
  named bigint := (select coalesce(sum(cardinality(job_ids)), 0) from evenkeel.arrivals where tenant = of_tenant);
begin
  if named = 0 or named < exact_from or named > exact_to then return named; end if;
  return (select count(distinct id) from evenkeel.arriving where tenant = of_tenant);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.earlier_answer(ids uuid[])
 RETURNS text
 LANGUAGE plpgsql
AS $function$
begin
  return coalesce(
    (select answer from evenkeel.receipts where first_id = ids[1]),
    (select json_build_object('stored', count(*))::text from evenkeel.jobs
     where id between ids[1] and ids[cardinality(ids)] having count(*) > 0)
  );
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.end_earlier()
 RETURNS void
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'pg_catalog', 'pg_temp'
 SET lock_timeout TO '100ms'
AS $function$
begin
  if not exists (select from evenkeel.usage_mark where counted_through >= earlier_last) then return; end if;
  alter table evenkeel.job_states disable trigger copy_earlier;
  update evenkeel.usage_mark set earlier_last = null;
exception when lock_not_available then null;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.enqueue(name text, tenant text, input json DEFAULT NULL::json, options json DEFAULT NULL::json)
 RETURNS uuid
 LANGUAGE plpgsql
AS $function$
declare
  given constant jsonb := coalesce(nullif(options::jsonb, 'null'), '{}');
  -- As every job's id, it starts with the time in microseconds, so that ids rise.
  new_id constant uuid := lpad(to_hex((extract(epoch from clock_timestamp()) * 1000000)::bigint), 13, '0')
    || left(encode(sha256(uuid_send(gen_random_uuid())), 'hex'), 15) || '0000';
  -- The store makes its channel's name from the schema's in the same way.
  channel constant text := 'evenkeel_' || left(encode(sha256(
    convert_to((parse_ident('evenkeel.jobs'))[1], 'UTF8')
  ), 'hex'), 24);
  job jsonb;
  rules jsonb;
  answer jsonb;
begin
  perform evenkeel.checked_value('{"type": "name"}', to_jsonb(name), 'name');
  perform evenkeel.checked_value('{"type": "name"}', to_jsonb(tenant), 'tenant');
  if input is not null then perform evenkeel.check_input(input::text); end if;
  if jsonb_typeof(given) <> 'object' then perform evenkeel.refuse('options', 'an object', given); end if;
  job := evenkeel.checked_fields(evenkeel.job_options(), given - 'trace', '');
  if job -> 'delayMs' is not null and job -> 'runAtMs' is not null then
    perform evenkeel.refuse('runAt', 'left out when there is a delay', given -> 'runAt');
  end if;
  if job @> '{"atMostOnce": true, "preemptible": true}' then
    perform evenkeel.refuse('preemptible', 'left out when there is atMostOnce', given -> 'preemptible');
  end if;
  rules := job - '{queue,size,priority,maxAttempts,timeoutMs,delayMs,runAtMs,idempotencyKey}'::text[];
  if given -> 'trace' is not null then
    perform evenkeel.check_trace(given -> 'trace');
    rules := rules || jsonb_build_object('trace', given -> 'trace');
  end if;

  answer := evenkeel.submit(
    array[new_id], array[tenant], array[name], array[job ->> 'queue'], array[job ->> 'size'],
    array[(job ->> 'priority')::integer], array[(job ->> 'maxAttempts')::integer], array[(job ->> 'timeoutMs')::float8],
    array[(job ->> 'delayMs')::float8], array[(job ->> 'runAtMs')::float8], array[nullif(rules, '{}')::text],
    array[input::text], array_remove(array[job ->> 'idempotencyKey'], null),
    array_remove(array[job #>> '{queueingLock,key}'], null),
    array[case when job #>> '{queueingLock,onConflict}' = 'replace' then
      coalesce((job #>> '{queueingLock,maxWaitMs}')::float8, 'infinity') end],
    false, '', channel
  );
  if answer #> '{refused,0,deleted}' = 'true' then
    raise 'The tenant % was deleted. Set it again to give it work.', to_json(tenant)
    using errcode = 'object_not_in_prerequisite_state', column = 'tenant';
  elsif answer -> 'refused' is not null then
    raise 'The tenant % has reached its maxBacklog of %. Try again later, or raise the limit.',
      to_json(tenant), answer #> '{refused,0,max_backlog}' using errcode = 'configuration_limit_exceeded', column = 'tenant';
  end if;
  return coalesce((answer #>> '{twins,0}')::uuid, new_id);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.expect(holds boolean, otherwise text)
 RETURNS void
 LANGUAGE plpgsql
AS $function$
begin
  if holds is not true then
    raise 'Evenkeel will plan this round again: %', otherwise using errcode = 'KE010';
  end if;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.finished_object(option_name text, stored jsonb, field text)
 RETURNS jsonb
 LANGUAGE plpgsql
AS $function$
declare
  initial_ms numeric;
begin
  if option_name = 'backoff' then
    initial_ms := coalesce((stored -> 'initialMs')::numeric, least(1000, (stored -> 'maxMs')::numeric));
    if (stored -> 'maxMs')::numeric < initial_ms then
      perform evenkeel.refuse(field || '.max', 'no less than initial', stored -> 'maxMs');
    end if;
    return jsonb_build_object('initialMs', initial_ms, 'maxMs', greatest(3600000, initial_ms)) || stored;
  elsif option_name = 'queueingLock' and stored -> 'maxWaitMs' is not null and stored ->> 'onConflict' <> 'replace' then
    perform evenkeel.refuse(field || '.maxWait', 'left out unless onConflict is "replace"', stored -> 'maxWaitMs');
  elsif field like 'rateLimits[%' and (stored -> 'units') > (stored -> 'limit') then
    perform evenkeel.refuse(field || '.units', 'at most the limit of ' || (stored ->> 'limit'), stored -> 'units');
  end if;
  return stored;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.forget_skipped_tick()
 RETURNS trigger
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'pg_catalog', 'pg_temp'
 SET enable_seqscan TO 'off'
 SET jit TO 'off'
AS $function$
begin
  delete from evenkeel.skipped_ticks where tenant = old.tenant and key = old.key;
  return null;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.group_total(parent uuid, of_group text)
 RETURNS bigint
 LANGUAGE plpgsql
 STABLE
AS $function$
begin
  return coalesce((
    select group_total from evenkeel.parts where job_id = parent and name >= of_group and name <= of_group
    order by name desc, last_id desc limit 1
  ), 0);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.has_stopped_clock()
 RETURNS boolean
 LANGUAGE sql
 STABLE
AS $function$ select false $function$;

CREATE OR REPLACE FUNCTION evenkeel.index_tags()
 RETURNS trigger
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'pg_catalog', 'pg_temp'
 SET enable_seqscan TO 'off'
 SET jit TO 'off'
AS $function$
begin
  if tg_op = 'INSERT' then
    insert into evenkeel.tags select distinct json_array_elements_text(new.rules::json -> 'tags'), new.id;
  else
    delete from evenkeel.tags
    where tag = any (array(select json_array_elements_text(old.rules::json -> 'tags'))) and job_id = old.id;
  end if;
  return null;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.is_continuous()
 RETURNS boolean
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'pg_catalog', 'pg_temp'
 SET jit TO 'off'
AS $function$
begin
  return exists (select from evenkeel.continuity where table_oid = tableoid and written_by = xmin);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.is_over(wait evenkeel.waits)
 RETURNS boolean
 LANGUAGE plpgsql
 STABLE
AS $function$
begin
  if wait.kind = 'spawn' then return wait.is_offered; end if;
  if wait.kind = 'join' then return evenkeel.joined(wait.job_id, wait.name, wait.fail_fast) is not null; end if;
  return exists (select from evenkeel.notifications where job_id = wait.job_id and name = wait.name and not is_used);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.is_retained(job uuid)
 RETURNS boolean
 LANGUAGE plpgsql
AS $function$
begin
  return exists (
    select from evenkeel.jobs j
    where j.id = job
      and j.created_at > coalesce((select t.deleted_at from evenkeel.tenants t where t.id = j.tenant), '-infinity')
  );
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.job_options()
 RETURNS jsonb
 LANGUAGE sql
 IMMUTABLE
AS $function$ select $json$[
  {"name":"queue","storedName":"queue","type":"name","default":"default"},
  {"name":"size","storedName":"size","type":"choice","default":"sm","choices":["sm","md","lg"]},
  {"name":"priority","storedName":"priority","type":"integer","default":0,"min":-2147483647,"max":2147483647},
  {"name":"estCost","storedName":"estCostMs","type":"duration","maxMs":604800000,"keepsFraction":true},
  {"name":"delay","storedName":"delayMs","type":"duration"},
  {"name":"runAt","storedName":"runAtMs","type":"instant"},
  {"name":"maxAttempts","storedName":"maxAttempts","type":"integer","default":5,"min":1},
  {"name":"atMostOnce","storedName":"atMostOnce","type":"boolean"},
  {"name":"preemptible","storedName":"preemptible","type":"boolean"},
  {"name":"backoff","storedName":"backoff","type":"object","fields":{"rows":[{"name":"initial","storedName":"initialMs","type":"duration"},{"name":"factor","storedName":"factor","type":"number","default":2,"min":1,"max":1000},{"name":"max","storedName":"maxMs","type":"duration"}]}},
  {"name":"timeout","storedName":"timeoutMs","type":"duration","default":3600000,"minMs":1},
  {"name":"idempotencyKey","storedName":"idempotencyKey","type":"name"},
  {"name":"queueingLock","storedName":"queueingLock","type":"object","fields":{"rows":[{"name":"key","storedName":"key","type":"name","required":true},{"name":"onConflict","storedName":"onConflict","type":"choice","default":"keep","choices":["keep","replace"]},{"name":"maxWait","storedName":"maxWaitMs","type":"duration"}]},"shorthand":"key"},
  {"name":"lock","storedName":"lock","type":"object","fields":{"rows":[{"name":"key","storedName":"key","type":"name","required":true},{"name":"scope","storedName":"scope","type":"choice","default":"tenant","choices":["tenant","global"]},{"name":"mode","storedName":"mode","type":"choice","default":"ordered","choices":["ordered","mutex"]}]},"shorthand":"key"},
  {"name":"concurrency","storedName":"concurrency","type":"list","max":8,"of":{"type":"object","fields":{"rows":[{"name":"key","storedName":"key","type":"name","required":true},{"name":"limit","storedName":"limit","type":"integer","required":true,"min":1},{"name":"scope","storedName":"scope","type":"choice","default":"tenant","choices":["tenant","global"]},{"name":"onConflict","storedName":"onConflict","type":"choice","default":"block","choices":["block","discard"]}]}},"orOne":true,"hasDistinctKeys":true},
  {"name":"rateLimits","storedName":"rateLimits","type":"list","max":8,"of":{"type":"object","fields":{"rows":[{"name":"key","storedName":"key","type":"name","required":true},{"name":"limit","storedName":"limit","type":"integer","required":true,"min":1},{"name":"per","storedName":"perMs","type":"duration","required":true,"minMs":1},{"name":"scope","storedName":"scope","type":"choice","default":"tenant","choices":["tenant","global"]},{"name":"units","storedName":"units","type":"number","default":1,"min":0,"max":1000000000}]}},"hasDistinctKeys":true},
  {"name":"tags","storedName":"tags","type":"list","max":16,"of":{"type":"name"}},
  {"name":"onFailure","storedName":"onFailure","type":"object","fields":{"rows":[{"name":"name","storedName":"name","type":"name","required":true},{"name":"queue","storedName":"queue","type":"name","default":"default"},{"name":"size","storedName":"size","type":"choice","default":"sm","choices":["sm","md","lg"]},{"name":"priority","storedName":"priority","type":"integer","default":0,"min":-2147483647,"max":2147483647},{"name":"maxAttempts","storedName":"maxAttempts","type":"integer","default":5,"min":1},{"name":"timeout","storedName":"timeoutMs","type":"duration","default":3600000,"minMs":1},{"name":"backoff","storedName":"backoff","type":"object","fields":{"rows":[{"name":"initial","storedName":"initialMs","type":"duration"},{"name":"factor","storedName":"factor","type":"number","default":2,"min":1,"max":1000},{"name":"max","storedName":"maxMs","type":"duration"}]}}]},"shorthand":"name"}
]$json$::jsonb $function$;

CREATE OR REPLACE FUNCTION evenkeel.joined(parent uuid, of_group text, fail_fast boolean)
 RETURNS text
 LANGUAGE plpgsql
 STABLE
AS $function$
declare
  total constant bigint := evenkeel.group_total(parent, of_group);
  counts evenkeel.groups;
begin
  select * into counts from evenkeel.groups where job_id = parent and name = of_group;
  if found then
    if counts.succeeded + counts.failed + counts.cancelled < total and not (fail_fast and counts.failed + counts.cancelled > 0) then
      return null;
    end if;
    if exists (select from evenkeel.cascades where job_id = parent and action = 'retry') then return null; end if;
  end if;
  return format(
    '{"total":%s,"succeeded":%s,"failed":%s,"cancelled":%s}',
    total, coalesce(counts.succeeded, 0), coalesce(counts.failed, 0), coalesce(counts.cancelled, 0)
  );
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.lock_scheduler(writer integer)
 RETURNS evenkeel.scheduler_state
 LANGUAGE plpgsql
AS $function$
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
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.note_leftovers()
 RETURNS trigger
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'pg_catalog', 'pg_temp'
 SET enable_seqscan TO 'off'
 SET jit TO 'off'
AS $function$
begin
  insert into evenkeel.leftovers (job_id) select id from removed
  where coalesce(
    (select true from evenkeel.steps where job_id = removed.id limit 1),
    (select true from evenkeel.notifications where job_id = removed.id limit 1),
    (select true from evenkeel.waits where job_id = removed.id limit 1)
  ) on conflict do nothing;
  return null;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.notify(job uuid, of_name text, given text, of_key text, channel text)
 RETURNS text
 LANGUAGE plpgsql
 SET enable_seqscan TO 'off'
 SET jit TO 'off'
AS $function$
declare
  of_tenant constant text := (select tenant from evenkeel.jobs where id = job);
  job_state constant text := (select state from evenkeel.job_states where id = job);
begin
  if of_tenant is null then return 'gone'; end if;
  if job_state in ('succeeded', 'failed', 'cancelled') then
    perform from evenkeel.notifications where job_id = job and name = of_name and key = of_key;
    return case when found then 'duplicate' else job_state end;
  end if;
  insert into evenkeel.notifications (job_id, name, key, payload, created_at)
  values (job, of_name, of_key, given, evenkeel.now_ms()) on conflict do nothing;
  if not found then return 'duplicate'; end if;
  perform evenkeel.nudge(array[of_tenant], array[job]);
  if channel <> '' then perform pg_notify(channel, 'work'); end if;
  return 'created';
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.now_ms()
 RETURNS double precision
 LANGUAGE plpgsql
AS $function$
begin
  if current_setting('enable_sort') = 'off' then
    if current_setting('evenkeel_fence.passed', true) is distinct from 'yes' and current_setting('enable_memoize') = 'off'
      and current_setting('lock_timeout') = '1s' and current_setting('idle_in_transaction_session_timeout') = '3s'
    then
      perform evenkeel.refuse_older_code();
    end if;
  end if;
  return date_part('epoch', clock_timestamp()) * 1000 + (select offset_ms from evenkeel.clock where id = 1);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.nudge(tenants text[], ids uuid[])
 RETURNS integer
 LANGUAGE plpgsql
AS $function$
begin
  if ids is null then return 0; end if;
  insert into evenkeel.arrivals (id, tenant, job_ids) overriding system value
  select nextval('evenkeel.nudge_ids'), tenant, array_agg(id) from (
    select tenant, id, (row_number() over (partition by tenant) - 1) / 100 as part from unnest(tenants, ids) u (tenant, id)
  ) numbered
  group by tenant, part;
  return cardinality(ids);
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.offer_room(of_tenant text)
 RETURNS SETOF uuid
 LANGUAGE plpgsql
AS $function$
declare
  wanted bigint := (select coalesce(sum(count), 0) from evenkeel.waits where tenant = of_tenant and kind = 'spawn' and is_offered);
  waiter record;
  backlog record;
begin
  for waiter in
    select job_id, count from evenkeel.waits where tenant = of_tenant and kind = 'spawn' and not is_offered order by place limit 20
  loop
    select * into backlog from evenkeel.room_in(of_tenant, wanted + waiter.count);
    -- One that can never fit, as the limit has been lowered, goes on to be refused.
    if waiter.count <= backlog.most then
      wanted := wanted + waiter.count;
      exit when wanted > backlog.room;
    end if;
    update evenkeel.waits set is_offered = true where job_id = waiter.job_id and kind = 'spawn';
    return next waiter.job_id;
  end loop;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.put_step(job uuid, of_attempt integer, worker text, of_kind text, of_name text, of_part text, given text, delay double precision, given_until double precision, fail_fast boolean, is_behind boolean, now double precision, most_steps integer, most_bytes integer, OUT answer text, OUT step evenkeel.steps)
 RETURNS record
 LANGUAGE plpgsql
AS $function$
declare
  is_stopping boolean;
  is_new boolean;
  is_done boolean := true;
  step_count integer;
  byte_count integer;
  used bigint;
  ends_at float8;
begin
  perform pg_advisory_xact_lock(uuid_hash_extended(job, 1));
  if of_kind = 'join' then perform pg_advisory_xact_lock(uuid_hash_extended(job, 2)); end if;
  
  select cancel_requested into is_stopping from evenkeel.job_states
  where id = job and (worker_id, attempt) is not distinct from (worker, of_attempt);
  if not found then answer := 'stale'; return; end if;
  select * into step from evenkeel.steps where job_id = job and kind = of_kind and name = of_name and part = of_part;
  is_new := not found;
  answer := 'finished';
  if step.finished_at is not null then return; end if;

  ends_at := case when is_new then ceil(coalesce(given_until, now + delay)) else step.until end;
  if of_kind = 'sleep' then
    is_done := ends_at <= now or (is_new and delay is not distinct from 0);
  elsif of_kind = 'join' then
    given := evenkeel.joined(job, of_name, fail_fast);
    is_done := given is not null;
  elsif of_kind = 'waitFor' then
    select id, coalesce('{"payload":' || payload || '}', '{}') into used, given from (
      select * from evenkeel.notifications where job_id = job and name = of_name and not is_used order by id limit 1
    ) oldest where not is_behind and (created_at > ends_at) is not true;
    if not found and (ends_at <= now or (is_new and delay is not distinct from 0)) then given := 'null'; end if;
    is_done := given is not null;
  end if;
  if not is_done then answer := 'waiting'; end if;
  if not (is_new or is_done) then return; end if;

  
  select steps_so_far, bytes_so_far into step_count, byte_count from evenkeel.steps where job_id = job order by id desc limit 1;
  step_count := coalesce(step_count, 0) + is_new::integer;
  byte_count := coalesce(byte_count, 0) + coalesce(octet_length(given), 0);
  if is_new and step_count > most_steps then answer := 'too_many_steps'; return; end if;
  if byte_count > most_bytes then answer := 'too_many_bytes'; return; end if;
  if used is not null then
    update evenkeel.notifications set is_used = true, payload = null where job_id = job and id = used;
  end if;
  if is_new then
    insert into evenkeel.steps (job_id, kind, name, part, attempt, created_at, finished_at, until, steps_so_far, bytes_so_far, value)
    values (job, of_kind, of_name, of_part, of_attempt, now, case when is_done then now end, ends_at, step_count, byte_count, given)
    returning * into step;
  else
    update evenkeel.steps set id = default, finished_at = now, steps_so_far = step_count, bytes_so_far = byte_count, value = given
    where job_id = job and kind = of_kind and name = of_name and part = of_part
    returning * into step;
  end if;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.refuse(field text, expected text, given jsonb)
 RETURNS void
 LANGUAGE plpgsql
AS $function$
begin
  raise '% must be %, but got %.', field, expected, case jsonb_typeof(given)
    when 'object' then 'an object' when 'array' then 'an array' else coalesce(left(given::text, 60), 'nothing')
  end using errcode = 'invalid_parameter_value', column = field;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.refuse_older_code()
 RETURNS void
 LANGUAGE plpgsql
AS $function$
begin
  raise 'Upgrade Evenkeel: a newer version has migrated this schema, and this one may only submit and read'
    using errcode = '42883';
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.refuse_older_write()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
begin
  perform evenkeel.refuse_older_code();
  return null;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.refuse_repeated_key(items jsonb, field text)
 RETURNS void
 LANGUAGE plpgsql
AS $function$
begin
  perform evenkeel.refuse(format('%s[%s].key', field, n - 1), 'a key that the list does not have already', item -> 'key')
  from (
    select item, n, row_number() over (partition by item -> 'key', item -> 'scope' order by n) as seen
    from jsonb_array_elements(items) with ordinality as listed (item, n)
  ) counted where seen > 1;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.remove_logs()
 RETURNS trigger
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'pg_catalog', 'pg_temp'
 SET enable_seqscan TO 'off'
 SET jit TO 'off'
AS $function$
begin
  delete from evenkeel.logs where job_id = any (array(select id from removed));
  return null;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.remove_once()
 RETURNS trigger
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'pg_catalog', 'pg_temp'
 SET enable_seqscan TO 'off'
 SET jit TO 'off'
AS $function$
begin
  delete from evenkeel.once where job_id = any (array(select id from removed));
  return null;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.resume_events()
 RETURNS void
 LANGUAGE plpgsql
 SECURITY DEFINER
 SET search_path TO 'pg_catalog', 'pg_temp'
AS $function$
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
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.room_in(of_tenant text, wanted bigint, OUT most integer, OUT room bigint)
 RETURNS record
 LANGUAGE plpgsql
 STABLE
AS $function$
begin
  select coalesce(t.max_backlog, (select max_backlog from evenkeel.tiers where name = coalesce(t.tier, 'free'))),
    coalesce(t.backlog, 0) into most, room
  from (select) as one left join evenkeel.tenants t on t.id = of_tenant;
  room := most - room;
  if most is null then return; end if;
  room := room - (select coalesce(sum(cardinality(job_ids)), 0) from evenkeel.arrivals where tenant = of_tenant and id > 0);
  if room >= wanted then return; end if;
  room := room + (
    select count(distinct job_id) from evenkeel.waits where tenant = of_tenant and kind in ('join', 'spawn') and not is_offered
  );
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.spawn(job uuid, of_attempt integer, worker text, of_tenant text, of_group text, of_part text, most_steps integer, most_children integer, names text[], queues text[], sizes text[], priorities integer[], attempts integer[], timeouts double precision[], delays double precision[], run_ats double precision[], rule_texts text[], rule_numbers integer[], inputs text[], OUT answer text, OUT max_backlog integer, OUT step evenkeel.steps)
 RETURNS record
 LANGUAGE plpgsql
AS $function$
declare
  adding constant integer := cardinality(names);
  -- An element of jsonb is found at once, and one of an array of texts only by walking those before it.
  all_rules constant jsonb := to_jsonb(rule_texts);
  is_stopping boolean;
  step_count integer;
  byte_count integer;
  now float8;
  in_group bigint;
  latest evenkeel.parts;
  prefix text;
  ids uuid[];
begin
  perform pg_advisory_xact_lock(uuid_hash_extended(job, 2));
  
  select cancel_requested into is_stopping from evenkeel.job_states
  where id = job and (worker_id, attempt) is not distinct from (worker, of_attempt);
  if not found then answer := 'stale'; return; end if;
  answer := 'finished';
  select * into step from evenkeel.steps where job_id = job and kind = 'spawn' and name = of_group and part = of_part;
  if found then return; end if;

  -- Read before the tenant is, so that a deletion which this spawn does not see still covers its jobs.
  now := evenkeel.now_ms();
  
  select steps_so_far, bytes_so_far into step_count, byte_count from evenkeel.steps where job_id = job order by id desc limit 1;
  in_group := evenkeel.group_total(job, of_group);
  select most into max_backlog from evenkeel.room_in(of_tenant, -most_children);
  answer := case
    when is_stopping then 'cancelled'
    when not evenkeel.is_retained(job) or (select deleted from evenkeel.tenants where id = of_tenant) then 'tenant_deleted'
    when exists (select from evenkeel.steps where job_id = job and kind = 'join' and name = of_group) then 'joined'
    when step_count >= most_steps then 'too_many_steps'
    when in_group + adding > most_children then 'too_many_children'
    when adding > max_backlog then 'never_fits'
    else 'finished'
  end;
  if answer <> 'finished' then return; end if;

  if adding > 0 then
    if max_backlog is not null then
      -- A tenant's parents often spawn at one moment, and would all see the same room.
      perform pg_advisory_xact_lock(hashtextextended('evenkeel.spawn ' || of_tenant, 0));
      if (select room from evenkeel.room_in(of_tenant, adding)) < adding then answer := 'waiting'; return; end if;
    end if;
    select * into latest from evenkeel.parts where job_id = job order by last_id desc limit 1;
    -- As every job's id, these start with the time in microseconds. It must rise from part to part, whatever the clock does.
    prefix := lpad(to_hex(greatest(
      (extract(epoch from clock_timestamp()) * 1000000)::bigint,
      ('x' || lpad(left(replace(latest.last_id::text, '-', ''), 13), 16, '0'))::bit(64)::bigint + 1
    )), 13, '0') || left(encode(sha256(uuid_send(gen_random_uuid())), 'hex'), 15);
    ids := array(select (prefix || lpad(to_hex(n), 4, '0'))::uuid from generate_series(0, adding - 1) n);
    insert into evenkeel.jobs (id, created_at, run_at, timeout_ms, priority, max_attempts, tenant, name, queue, size, rules, input)
    select u.id, now, coalesce(u.run_at, now + coalesce(u.delay, 0)), u.timeout_ms, u.priority, u.max_attempts, of_tenant,
      u.name, u.queue, u.size, all_rules ->> (u.rules - 1), u.input
    from (
      select unnest(ids) as id, unnest(run_ats) as run_at, unnest(delays) as delay, unnest(timeouts) as timeout_ms,
        unnest(priorities) as priority, unnest(attempts) as max_attempts, unnest(names) as name, unnest(queues) as queue,
        unnest(sizes) as size, unnest(rule_numbers) as rules, unnest(inputs) as input
    ) u;
    for n in 1 .. adding by 100 loop
      insert into evenkeel.arrivals (tenant, job_ids) values (of_tenant, ids[n : n + 99]);
    end loop;
    -- With no ON CONFLICT, which would wait for a round that has updated the row.
    if latest.job_id is null then insert into evenkeel.groups (job_id, name) values (job, ''); end if;
    if in_group = 0 then insert into evenkeel.groups (job_id, name) values (job, of_group); end if;
    insert into evenkeel.parts
    values (job, ids[1], ids[adding], coalesce(latest.job_total, 0) + adding, in_group + adding, of_group);
    -- The parent may have been cancelled since the fence. The round that takes this sees to that.
    perform evenkeel.nudge(array[of_tenant], array[job]);
    
  select steps_so_far, bytes_so_far into step_count, byte_count from evenkeel.steps where job_id = job order by id desc limit 1;
  end if;
  insert into evenkeel.steps (job_id, kind, name, part, attempt, created_at, finished_at, steps_so_far, bytes_so_far, value)
  values (
    job, 'spawn', of_group, of_part, of_attempt, now, now, coalesce(step_count, 0) + 1, coalesce(byte_count, 0),
    format('{"count":%s}', adding)
  ) returning * into step;
end $function$;

CREATE OR REPLACE FUNCTION evenkeel.submit(ids uuid[], tenants text[], names text[], queues text[], sizes text[], priorities integer[], attempts integer[], timeouts double precision[], delays double precision[], run_ats double precision[], rule_texts text[], inputs text[], idempotency text[], queueing text[], replace_waits double precision[], repeatable boolean, lock_wait text, channel text)
 RETURNS text
 LANGUAGE plpgsql
 SET enable_seqscan TO 'off'
 SET enable_bitmapscan TO 'off'
 SET jit TO 'off'
 SET plan_cache_mode TO 'force_generic_plan'
AS $function$
declare
  total constant integer := cardinality(ids);
  keyed constant boolean := cardinality(idempotency) + cardinality(queueing) > 0;
  one_tenant constant boolean := tenants[1] = all (tenants);
  submitted_at float8;
  limited boolean := true;
  twins uuid[] := '{}';
  queued boolean[] := '{}';
  all_new boolean := true;
  refused json;
  answer text;
begin
  if lock_wait <> '' then answer := set_config('lock_timeout', lock_wait, true); end if;

  if keyed then
    if repeatable then
      -- Waits for a first try that is still under way. An application's transaction could pile up too many locks.
      if lock_wait <> '' then perform pg_advisory_xact_lock(uuid_hash_extended(ids[1], 0)); end if;
      answer := evenkeel.earlier_answer(ids);
      if answer is not null then return answer; end if;
    end if;
    select a.twins, a.queued into twins, queued from evenkeel.admit(ids, tenants, names, idempotency, queueing) a;
    all_new := cardinality(array_remove(twins, null)) = 0;
    -- The keys made it wait for a first try in an application's transaction.
    if repeatable and not all_new then
      answer := evenkeel.earlier_answer(ids);
      if answer is not null then return answer; end if;
    end if;
  end if;

  -- Read before the tenant is, so that a deletion which this submit does not see still covers its jobs.
  submitted_at := evenkeel.now_ms();
  if one_tenant then
    select t.deleted or coalesce(t.max_backlog, (
      select max_backlog from evenkeel.tiers where name = coalesce(t.tier, 'free')
    )) is not null into limited
    from (select) as one left join evenkeel.tenants t on t.id = tenants[1];
  end if;
  if limited then
    select json_agg(checked) into refused from (
      select b.tenant, b.adding, t.deleted, l.max_backlog, case when l.max_backlog is not null and b.adding > 0 then
        coalesce(t.backlog, 0)
          + evenkeel.count_arriving(b.tenant, l.max_backlog - coalesce(t.backlog, 0) - b.adding + 1, null)
      end as backlog
      from (
        select u.tenant, count(*) filter (where u.twin is null) as adding
        from unnest(tenants, twins) as u (tenant, twin) group by u.tenant
      ) b
      left join lateral (select * from evenkeel.tenants where id = b.tenant limit 1) t on true
      cross join lateral (
        select coalesce(t.max_backlog, max_backlog) as max_backlog
        from evenkeel.tiers where name = coalesce(t.tier, 'free') limit 1
      ) l
      offset 0
    ) checked
    where checked.deleted or checked.backlog + checked.adding > checked.max_backlog;
  end if;
  if refused is not null then
    -- The first try may be what filled the backlog.
    answer := case when repeatable then evenkeel.earlier_answer(ids) end;
    if answer is not null then return answer; end if;
    if keyed then
      -- An exception would undo these too, but would need a subtransaction for every submit.
      for n in 1 .. total loop
        continue when twins[n] is not null and not queued[n];
        delete from evenkeel.idempotency_keys where tenant = tenants[n] and name = names[n] and key = idempotency[n];
        continue when twins[n] is not null;
        delete from evenkeel.queueing_keys where tenant = tenants[n] and name = names[n] and key = queueing[n];
      end loop;
    end if;
    return json_build_object('refused', refused)::text;
  end if;

  -- Only the first job looks for a conflict: that finds a repeat, and waits for one that is under way.
  if twins[1] is null then
    insert into evenkeel.jobs (
      id, created_at, run_at, timeout_ms, priority, max_attempts, tenant, name, queue, size, rules, input
    ) values (
      ids[1], submitted_at, coalesce(run_ats[1], submitted_at + coalesce(delays[1], 0)), timeouts[1], priorities[1],
      attempts[1], tenants[1], names[1], queues[1], sizes[1], rule_texts[1], inputs[1]
    ) on conflict do nothing;
    if not found then return coalesce(evenkeel.earlier_answer(ids), '{"stored": 0}'); end if;
  end if;
  if total > 1 then
    -- In the select list, unnest streams. In FROM it would copy the inputs to a temporary file.
    insert into evenkeel.jobs (
      id, created_at, run_at, timeout_ms, priority, max_attempts, tenant, name, queue, size, rules, input
    )
    select u.id, submitted_at, coalesce(u.run_at, submitted_at + coalesce(u.delay, 0)), u.timeout_ms, u.priority,
      u.max_attempts, u.tenant, u.name, u.queue, u.size, u.rules, u.input
    from (
      select unnest(ids) as id, unnest(run_ats) as run_at, unnest(delays) as delay, unnest(timeouts) as timeout_ms,
        unnest(priorities) as priority, unnest(attempts) as max_attempts, unnest(tenants) as tenant,
        unnest(names) as name, unnest(queues) as queue, unnest(sizes) as size, unnest(rule_texts) as rules,
        unnest(inputs) as input, unnest(twins) as twin
      offset 1
    ) u
    where u.twin is null;
  end if;

  if all_new and one_tenant then
    for n in 1 .. total by 100 loop
      insert into evenkeel.arrivals (tenant, job_ids) values (tenants[1], ids[n : n + 99]);
    end loop;
  else
    insert into evenkeel.arrivals (tenant, job_ids)
    select placed.tenant, array_agg(placed.id order by placed.place)
    from (
      select u.tenant, coalesce(u.twin, u.id) as id,
        row_number() over (partition by u.tenant collate "C" order by min(u.n)) - 1 as place
      from unnest(ids, tenants, twins, queued, replace_waits) with ordinality as u (id, tenant, twin, is_queued, wait, n)
      where u.twin is null or (u.is_queued and u.wait is not null)
      group by 1, 2
    ) placed
    group by placed.tenant, placed.place / 100
    order by placed.place / 100;
  end if;

  answer := '{}';
  if not all_new then
    for n in 1 .. cardinality(replace_waits) loop
      continue when replace_waits[n] is null or not queued[n];
      insert into evenkeel.replacements (job_id, run_at, max_wait_ms, input) values (
        twins[n], coalesce(run_ats[n], submitted_at + coalesce(delays[n], 0)), nullif(replace_waits[n], 'infinity'), inputs[n]
      );
    end loop;
    answer := json_build_object('twins', twins, 'queued', queued)::text;
    -- When idempotency keys answered for every job, they will again.
    if repeatable and (true = any (queued) or array_position(twins, null) is not null) then
      insert into evenkeel.receipts values (ids[1], submitted_at, answer) on conflict do nothing;
    end if;
  end if;

  if channel <> '' then perform pg_notify(channel, 'work'); end if;
  return answer;
end $function$;
