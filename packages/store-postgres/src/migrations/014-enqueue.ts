import { defineJobOptions } from "./sql-options.js";

/**
 * Submits from SQL. The checks follow the table of job options as those in core do, and the job then takes the way of
 * any other through `submit`. Everything runs with the caller's rights.
 */
export const enqueue = String.raw`${defineJobOptions}

-- Refuses an input that a worker would not get back unchanged.
create function evenkeel.check_input(input text) returns void language plpgsql set extra_float_digits = 1 as $$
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
end $$;

create function evenkeel.check_trace(trace jsonb) returns void language plpgsql as $$
begin
  if jsonb_typeof(trace) = 'object' and octet_length(trace::text) <= 8192 then
    perform from jsonb_each(trace) where jsonb_typeof(value) <> 'string' or key || (value #>> '{}') ~ '[^\t -~]';
    if not found then return; end if;
  end if;
  perform evenkeel.refuse('trace', 'an object of headers in printable ASCII, of up to 8192 bytes', trace);
end $$;

create function evenkeel.enqueue(name text, tenant text, input json default null, options json default null)
returns uuid language plpgsql as $$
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
end $$;
`;
