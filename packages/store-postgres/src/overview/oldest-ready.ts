/**
 * A subquery for the `id` and `due_at` of the oldest ready job of share `s`. Within a priority the index has the jobs
 * in the order in which they became ready, so it hops from one priority's first job to the next, 50 at the most.
 */
export const oldestReady = `(
  with recursive firsts as (
    (select id, priority, run_at, 1 as hops from evenkeel.job_states
     where state = 'ready' and share_id = s.id and s.ready > 0
       and (priority, enqueue_seq) >= (coalesce((s.cursors -> 0 ->> 0)::integer, -2147483648), coalesce((s.cursors -> 0 ->> 1)::bigint, 0))
     order by priority, enqueue_seq limit 1)
    union all
    select later.*, hops + 1 from firsts, lateral (
      select id, priority, run_at from evenkeel.job_states
      where state = 'ready' and share_id = s.id and priority > firsts.priority order by priority, enqueue_seq limit 1
    ) later
    where hops < 50
  )
  select id, greatest(run_at, (select created_at from evenkeel.jobs where id = firsts.id)) as due_at
  from firsts order by due_at limit 1
)`;
