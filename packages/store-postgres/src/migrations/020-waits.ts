/** What rounds and steps both need to know of trees. Their callers have left the planner only the indexes. */
export const waits = `
-- Resolves to the number of jobs, so that a round can tell whether another must follow.
create function evenkeel.nudge(tenants text[], ids uuid[]) returns integer language plpgsql as $$
begin
  if ids is null then return 0; end if;
  insert into evenkeel.arrivals (id, tenant, job_ids) overriding system value
  select nextval('evenkeel.nudge_ids'), tenant, array_agg(id) from (
    select tenant, id, (row_number() over (partition by tenant) - 1) / 100 as part from unnest(tenants, ids) u (tenant, id)
  ) numbered
  group by tenant, part;
  return cardinality(ids);
end $$;

-- Up to most of the ids of a job's children, or of one group's, that lie beyond an id.
create function evenkeel.children_of(parent uuid, of_group text, after uuid, is_newest_first boolean, most integer)
returns setof uuid language plpgsql stable as $$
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
end $$;

-- Compared as a range, so that only the index on both columns can give the order.
create function evenkeel.group_total(parent uuid, of_group text) returns bigint language plpgsql stable as $$
begin
  return coalesce((
    select group_total from evenkeel.parts where job_id = parent and name >= of_group and name <= of_group
    order by name desc, last_id desc limit 1
  ), 0);
end $$;

-- A join's answer as JSON text, or null while it must wait. It also waits for a retry to reopen the children.
create function evenkeel.joined(parent uuid, of_group text, fail_fast boolean) returns text language plpgsql stable as $$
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
end $$;

create function evenkeel.is_over(wait evenkeel.waits) returns boolean language plpgsql stable as $$
begin
  if wait.kind = 'spawn' then return wait.is_offered; end if;
  if wait.kind = 'join' then return evenkeel.joined(wait.job_id, wait.name, wait.fail_fast) is not null; end if;
  return exists (select from evenkeel.notifications where job_id = wait.job_id and name = wait.name and not is_used);
end $$;

-- The tenant's maxBacklog and the room under it, or nulls. Parents that wait for their children or for room are left
-- out of the backlog, or enough of them would leave no room for the children that they wait for. Counting them is the
-- costly part, so it is skipped when there is room for wanted without it.
create function evenkeel.room_in(of_tenant text, wanted bigint, out most integer, out room bigint)
language plpgsql stable as $$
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
end $$;

-- Offers room to the tenant's first waiters, and returns them. An offer is kept until it is used. Otherwise each
-- round would offer the same room again, and the woken would fill it with themselves.
create function evenkeel.offer_room(of_tenant text) returns setof uuid language plpgsql as $$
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
end $$;

-- Any job that has run may be named. For one with no children it touches nothing that a role may lack a grant on.
create function evenkeel.begin_cascades(tenants text[], ids uuid[], actions text[]) returns integer language plpgsql as $$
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
end $$;
`;
