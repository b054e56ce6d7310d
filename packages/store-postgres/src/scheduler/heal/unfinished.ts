/** Every unfinished job's state, through the indexes that rounds keep, so that the cost does not grow with history. */
export const unfinishedStates = `(
  select * from evenkeel.job_states where state = 'ready'
  union all select * from evenkeel.job_states where state = 'scheduled'
  union all select * from evenkeel.job_states where state = 'blocked'
  union all select * from evenkeel.job_states where worker_id is not null
)`;

/** The waiters at a key whose jobs are gone or have ended. */
export const ghostWaiters = `
  evenkeel.waiters where (select finished_at is null from evenkeel.job_states where id = waiters.job_id) is not true
    or (select true from evenkeel.jobs where id = waiters.job_id) is null`;

/** These statements walk the whole backlog. */
export const patienceMs = 300_000;

/** The lines of ordered locks and of pauses that nothing would wake. Claims keep the others. */
export const lostLines = `
  select key, line from evenkeel.waiters group by key, line
  having (select true from evenkeel.lines where key = waiters.key and line = waiters.line) is null
    and (line not like 'share:%' or key like 'type:%')`;
