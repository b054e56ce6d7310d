// A job's steps are written in turn, under one advisory lock, and its spawns and joins under another. So a large spawn
// holds up no other step. Rounds take neither.
export const stepsLockOf = (job: string) => `pg_advisory_xact_lock(uuid_hash_extended(${job}, 1))`;
const lockGroups = "pg_advisory_xact_lock(uuid_hash_extended(job, 2))";

// The fence reads the lease and does not lock it, so no round waits. A write that passes just as the lease ends does no
// harm: the first write of a step stands for every later attempt, and a late part nudges its parent.
const readLease = `
  select cancel_requested into is_stopping from evenkeel.job_states
  where id = job and (worker_id, attempt) is not distinct from (worker, of_attempt)`;

const readLast = `
  select steps_so_far, bytes_so_far into step_count, byte_count from evenkeel.steps where job_id = job order by id desc limit 1`;

/** What attempts and applications write beside the rounds. */
export const steps = `
-- Every kind of step but a spawn.
create function evenkeel.put_step(
  job uuid, of_attempt integer, worker text, of_kind text, of_name text, of_part text, given text, delay float8,
  given_until float8, fail_fast boolean, is_behind boolean, now float8, most_steps integer, most_bytes integer,
  out answer text, out step evenkeel.steps
) language plpgsql as $$
declare
  is_stopping boolean;
  is_new boolean;
  is_done boolean := true;
  step_count integer;
  byte_count integer;
  used bigint;
  ends_at float8;
begin
  perform ${stepsLockOf("job")};
  if of_kind = 'join' then perform ${lockGroups}; end if;
  ${readLease};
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

  ${readLast};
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
end $$;

-- It does not go through evenkeel.submit, whose count of the backlog includes the parents that wait.
create function evenkeel.spawn(
  job uuid, of_attempt integer, worker text, of_tenant text, of_group text, of_part text, most_steps integer, most_children integer,
  names text[], queues text[], sizes text[], priorities integer[], attempts integer[], timeouts float8[], delays float8[],
  run_ats float8[], rule_texts text[], rule_numbers integer[], inputs text[],
  out answer text, out max_backlog integer, out step evenkeel.steps
) language plpgsql as $$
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
  perform ${lockGroups};
  ${readLease};
  if not found then answer := 'stale'; return; end if;
  answer := 'finished';
  select * into step from evenkeel.steps where job_id = job and kind = 'spawn' and name = of_group and part = of_part;
  if found then return; end if;

  -- Read before the tenant is, so that a deletion which this spawn does not see still covers its jobs.
  now := evenkeel.now_ms();
  ${readLast};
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
    ${readLast};
  end if;
  insert into evenkeel.steps (job_id, kind, name, part, attempt, created_at, finished_at, steps_so_far, bytes_so_far, value)
  values (
    job, 'spawn', of_group, of_part, of_attempt, now, now, coalesce(step_count, 0) + 1, coalesce(byte_count, 0),
    format('{"count":%s}', adding)
  ) returning * into step;
end $$;

-- It only inserts. Whether the job waits already or comes to wait later, a round sees both the wait and this row.
create function evenkeel.notify(job uuid, of_name text, given text, of_key text, channel text) returns text
language plpgsql set enable_seqscan = off set jit = off as $$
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
end $$;
`;
