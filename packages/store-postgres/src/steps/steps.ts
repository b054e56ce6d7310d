import { limits, type StepStore, type Wakeups } from "@evenkeel/core";
import { checkStep } from "@evenkeel/core/internal";
import { checkName, invalid } from "@evenkeel/core/kit";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { isJobId } from "../jobs/job-id.js";
import { loadStatuses } from "../jobs/load-statuses.js";
import { inBatches, type Put } from "./batches.js";
import { putSteps, type StepPut } from "./put-steps.js";
import { putValues } from "./put-values.js";
import { spawn } from "./spawn.js";
import { answerOf, type StepRow, storedStep } from "./step-row.js";

// One more value of the largest kind still leaves a page under gRPC's 4 MiB.
const pageBytes = limits.stepBytes;

// A job with no steps gives one row of nulls. octet_length reads no text that is stored out of line.
const readSteps = statement<StepRow & { id: number | null; has_more: boolean }>(`
  select s.* from evenkeel.jobs j left join lateral (
    select id, kind, name, part, value, attempt, created_at, finished_at, until, has_more from (
      select *, row_number() over w as n, lead(id) over w is not null as has_more,
        sum(200 + octet_length(name) + octet_length(part) + coalesce(octet_length(value), 0))
          over (w rows between unbounded preceding and 1 preceding) as bytes_before
      from (select * from evenkeel.steps where job_id = j.id and id > $2::text::bigint order by id limit $3::integer + 1) page
      window w as (order by id)
    ) sized
    where n <= $3::integer and coalesce(bytes_before, 0) < ${pageBytes}
  ) s on true
  where j.id = $1::text::uuid order by s.id`);

const readGroup = statement<{ id: string }>(
  "select id from evenkeel.children_of($1::text::uuid, $2::text, $3::text::uuid, false, $4::integer) as id",
);

export function createSteps(database: Database, wakeups: Wakeups, notify: StepStore["notify"]): StepStore {
  const put = inBatches((puts: StepPut[]) => putSteps(database, puts));
  const putValue = inBatches((puts: Put<"step">[]) => putValues(database, puts));
  return {
    async put(attempt, step) {
      checkStep(step);
      if (!isJobId(attempt.jobId)) return { type: "stale" };
      const stored = step.kind === "step" && (await putValue({ attempt, step }));
      if (stored) return { type: "finished", step: stored };
      if (step.kind !== "spawn") return answerOf(step, await put({ attempt, step }));
      const answer = await spawn(database, attempt, step);
      if (answer.type === "finished") wakeups.publish("work");
      return answer;
    },

    async read(jobId, { after = "0", limit }) {
      if (!/^\d{1,18}$/.test(after)) throw invalid("after", "the next of an earlier page", after);
      const rows = isJobId(jobId) ? await read(database, readSteps, [jobId, after, limit]) : [];
      const last = rows.at(-1);
      if (!last) return null;
      return {
        steps: last.id === null ? [] : rows.map(storedStep),
        next: last.has_more ? String(last.id) : null,
      };
    },

    async results(jobId, group, { after, limit }) {
      if (after !== undefined && !isJobId(after))
        throw invalid("after", "the next of an earlier page", after);
      const values = [jobId, checkName(group, "group"), after ?? null, limit + 1];
      const ids = isJobId(jobId) ? (await read(database, readGroup, values)).map(({ id }) => id) : [];
      const { jobs, cutAfter } = await loadStatuses(database, ids.slice(0, limit));
      return { jobs, next: cutAfter ?? (ids.length > limit ? (ids[limit - 1] ?? null) : null) };
    },

    notify,
  };
}
