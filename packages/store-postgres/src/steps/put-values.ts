import { limits, type StoredStep } from "@evenkeel/core";
import { arrayOf, listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { only, useIndexes } from "../database/indexed.js";
import { stepsLockOf } from "../migrations/021-steps.js";
import type { Put } from "./batches.js";

const lockJobs = statement(`select count(${stepsLockOf("job")}::text) from unnest($1::text::uuid[]) as job`);

// It does what evenkeel.put_step does for a new value, for a whole batch in one statement, and leaves all other cases to that.
const insertValues = statement<{ now: number; stored: string[] | null }>(`
  with clock as materialized (select evenkeel.now_ms() as now),
  added as (
    insert into evenkeel.steps (job_id, kind, name, part, attempt, created_at, finished_at, steps_so_far, bytes_so_far, value)
    select job, 'step', name, '', attempt, now, now, step_count, byte_count, value from clock, (
      select u.*, coalesce(last.steps_so_far, 0) + row_number() over earlier as step_count,
        coalesce(last.bytes_so_far, 0) + sum(coalesce(octet_length(u.value), 0)) over earlier as byte_count
      from (
        select unnest($1::text::uuid[]) as job, unnest($2::text::integer[]) as attempt, unnest($3::text::text[]) as worker,
          unnest($4::text::text[]) as name, unnest($5::text::text[]) as value
      ) u
      left join lateral (select * from evenkeel.steps where job_id = u.job order by id desc limit 1) last on true
      where (select worker_id = u.worker and attempt = u.attempt from evenkeel.job_states where id = u.job)
        and (select true from evenkeel.steps where job_id = u.job and kind = 'step' and name = u.name and part = '') is null
      window earlier as (partition by u.job rows unbounded preceding)
    ) counted
    where step_count <= ${limits.steps} and byte_count <= ${limits.jobStepBytes}
    returning job_id::text || name as key
  )
  select (select now from clock) as now, json_agg(key) as stored from added`);

const keyOf = ({ attempt, step }: Put<"step">) => attempt.jobId + step.name;

/** Stores the values that are new, leased and within the limits, which is nearly all. They must be in the order of their jobs. */
export async function putValues(
  database: Database,
  puts: readonly Put<"step">[],
): Promise<(StoredStep | null)[]> {
  const byKey = new Map(puts.map((put) => [keyOf(put), put]));
  const unique = [...byKey.values()];
  // The rows are awaited only afterwards, so that the commit goes out with the statements.
  const { rows } = await database.transaction(async (tx) => {
    tx.send(useIndexes);
    tx.send(lockJobs, [listOf(new Set(unique.map(({ attempt }) => attempt.jobId)))]);
    const rows = tx.query(insertValues, [
      arrayOf(unique, ({ attempt }) => attempt.jobId),
      arrayOf(unique, ({ attempt }) => attempt.attempt),
      arrayOf(unique, ({ attempt }) => attempt.workerId),
      arrayOf(unique, ({ step }) => step.name),
      arrayOf(unique, ({ step }) => step.value),
    ]);
    rows.catch(() => {});
    return { rows };
  });
  const { now, stored } = only(await rows);
  const added = new Set(stored?.map((key) => byKey.get(key)));
  return puts.map((put) => {
    if (!added.has(put)) return null;
    const { kind, name, value } = put.step;
    const step = { kind, name, attempt: put.attempt.attempt, createdAtMs: now, finishedAtMs: now };
    return value === undefined ? step : Object.assign(step, { value });
  });
}
