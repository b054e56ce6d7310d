/**
 * A job's tags are in its rules, and this table is their index. Triggers keep it, so it holds for every way in which
 * a job is added or removed, under any role. A job with no rules costs them one test for null.
 */
export const tags = `
create table evenkeel.tags (
  tag text collate "C" not null,
  job_id uuid not null,
  primary key (tag, job_id)
) with (autovacuum_vacuum_scale_factor = 0.05);

create function evenkeel.index_tags() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
begin
  if tg_op = 'INSERT' then
    insert into evenkeel.tags select distinct json_array_elements_text(new.rules::json -> 'tags'), new.id;
  else
    delete from evenkeel.tags
    where tag = any (array(select json_array_elements_text(old.rules::json -> 'tags'))) and job_id = old.id;
  end if;
  return null;
end $$;

create trigger add_tags after insert on evenkeel.jobs
for each row when (strpos(new.rules, '"tags":') > 0) execute function evenkeel.index_tags();

create trigger remove_tags after delete on evenkeel.jobs
for each row when (strpos(old.rules, '"tags":') > 0) execute function evenkeel.index_tags();
`;
