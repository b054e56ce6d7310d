/**
 * Submit is one function call: atomic in any transaction, one round trip, and planned once for each session.
 * Its settings keep those plans on the indexes, whatever the tables held when they were made.
 *
 * A batch comes as one array for each column. An array that would hold only nulls may be empty.
 */
export const submit = `
create index queueing_keys_by_job on evenkeel.queueing_keys (job_id);

-- What a submit was answered, where a repeat could not work that out from the jobs. Kept for an hour.
create table evenkeel.receipts (
  first_id uuid primary key,
  created_at float8 not null,
  answer text not null
) with (autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);
create index receipts_by_age on evenkeel.receipts (created_at);

-- The jobs that no counter has yet. One that was replaced before its intake is here more than once.
create view evenkeel.arriving as
select named.id, a.tenant, j.queue, j.size, j.run_at
from evenkeel.arrivals a
cross join lateral unnest(a.job_ids) as named (id)
cross join lateral (select queue, size, run_at from evenkeel.jobs where id = named.id limit 1) j
where (select true from evenkeel.job_states s where s.id = named.id) is null;

-- The same for one tenant, as a number. Outside the two bounds it is a quick estimate, never too low.
create function evenkeel.count_arriving(of_tenant text, exact_from bigint, exact_to bigint) returns bigint
language plpgsql stable as $$
declare
  named bigint := (select coalesce(sum(cardinality(job_ids)), 0) from evenkeel.arrivals where tenant = of_tenant);
begin
  if named = 0 or named < exact_from or named > exact_to then return named; end if;
  return (select count(distinct id) from evenkeel.arriving where tenant = of_tenant);
end $$;

-- Whether a key that names this job still counts. A deleted tenant's jobs are gone before they are removed.
create function evenkeel.is_retained(job uuid) returns boolean language plpgsql as $$
begin
  return exists (
    select from evenkeel.jobs j
    where j.id = job
      and j.created_at > coalesce((select t.deleted_at from evenkeel.tenants t where t.id = j.tenant), '-infinity')
  );
end $$;

-- Returns the earlier job that has the key, or null when the new one got it.
-- The cast keeps the update on the primary key.
create function evenkeel.claim_idempotency_key(of_tenant text, of_name text, wanted text, job uuid) returns uuid
language plpgsql as $$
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
end $$;

-- Likewise. A twin's key stays pinned, so that no round starts the twin before this transaction ends.
create function evenkeel.claim_queueing_key(of_tenant text, of_name text, wanted text, job uuid) returns uuid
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
    if coalesce((select holds_key from evenkeel.job_states where id = holder), true) and evenkeel.is_retained(holder) then
      return holder;
    end if;
    update evenkeel.queueing_keys set job_id = job
    where tenant = of_tenant and name = of_name and key = wanted and job_id::text = holder::text;
    if found then return null; end if;
  end loop;
end $$;

-- Claims a batch's keys in sorted order, so that two batches cannot deadlock. For each job that is not new, twins
-- has the one that stands in for it; queued says that a queueing lock found it.
create function evenkeel.admit(
  ids uuid[], tenants text[], names text[], idempotency text[], queueing text[], out twins uuid[], out queued boolean[]
) language plpgsql as $$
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
end $$;

-- Null unless this request has been stored before.
create function evenkeel.earlier_answer(ids uuid[]) returns text language plpgsql as $$
begin
  return coalesce(
    (select answer from evenkeel.receipts where first_id = ids[1]),
    (select json_build_object('stored', count(*))::text from evenkeel.jobs
     where id between ids[1] and ids[cardinality(ids)] having count(*) > 0)
  );
end $$;

-- Answers with JSON: {} when every job is new, else "twins", "refused", or "stored" for a repeat.
-- replace_waits is null for a job that keeps its twin, and else its maxWait, which may be infinite.
create function evenkeel.submit(
  ids uuid[], tenants text[], names text[], queues text[], sizes text[], priorities integer[], attempts integer[],
  timeouts float8[], delays float8[], run_ats float8[], rule_texts text[], inputs text[],
  idempotency text[], queueing text[], replace_waits float8[],
  repeatable boolean, lock_wait text, channel text
) returns text language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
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
end $$;
`;
