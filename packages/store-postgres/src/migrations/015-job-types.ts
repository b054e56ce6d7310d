/** Pausing a job type. Older code would start its jobs, so it may not dispatch beside this. */
export const jobTypes = `
-- A row outlives its pause until rounds have brought back all the jobs that it held, which are in waiters.
create table evenkeel.type_pauses (
  name text collate "C" primary key,
  paused boolean not null,
  -- How far rounds have got in looking for the jobs that were waiting when the pause began.
  sweep text
) with (fillfactor = 10);

-- A job's status reads this table, under roles that were given their grants before it existed. They still need the schema.
grant select on evenkeel.type_pauses to public;
`;
