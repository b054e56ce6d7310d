/** The checks of `core/settings/check.ts` in SQL, which read the same table. */
export const defineChecks = `
create or replace function evenkeel.refuse(field text, expected text, given jsonb) returns void language plpgsql as $$
begin
  raise '% must be %, but got %.', field, expected, case jsonb_typeof(given)
    when 'object' then 'an object' when 'array' then 'an array' else coalesce(left(given::text, 60), 'nothing')
  end using errcode = 'invalid_parameter_value', column = field;
end $$;

-- The fields of an object in their stored form, with the defaults filled in.
create or replace function evenkeel.checked_fields(settings jsonb, given jsonb, prefix text) returns jsonb language plpgsql as $$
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
end $$;

create or replace function evenkeel.checked_value(setting jsonb, given jsonb, field text) returns jsonb language plpgsql as $$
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
end $$;

-- The rules that span the fields of one option.
create or replace function evenkeel.finished_object(option_name text, stored jsonb, field text) returns jsonb language plpgsql as $$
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
end $$;

create or replace function evenkeel.refuse_repeated_key(items jsonb, field text) returns void language plpgsql as $$
begin
  perform evenkeel.refuse(format('%s[%s].key', field, n - 1), 'a key that the list does not have already', item -> 'key')
  from (
    select item, n, row_number() over (partition by item -> 'key', item -> 'scope' order by n) as seen
    from jsonb_array_elements(items) with ordinality as listed (item, n)
  ) counted where seen > 1;
end $$;`;
