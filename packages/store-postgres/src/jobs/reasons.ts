import type { JobRules, JobState, Reason } from "@evenkeel/core";
import { concurrencyOf, isPauseKey, stepWaitKey } from "@evenkeel/core/internal";
import { type Cause, executionKey, orderedLine, reasonFor } from "@evenkeel/core/scheduling";
import { arrayOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { limitedBy, type TenantUse } from "../tenants/limited-by.js";

export interface ReasonFacts {
  id: string;
  tenant: string;
  queue: string;
  state: JobState;
  now: number;
  run_at: number;
  rules: string | null;
  cause: string | null;
  wait_key: string | null;
  cancel_requested: boolean | null;
  /** Of a ready or blocked job. */
  surroundings: (TenantUse & { typePaused: boolean; queuePaused: boolean; hasWorker: boolean }) | null;
}

/** An execution key that a job needs: its stored name, the user's, and how many may hold it. */
interface Need {
  job: ReasonFacts;
  name: string;
  key: string;
  limit: number;
}

interface Holding {
  held: number;
  holder_id: string | null;
  head_id: string | null;
}

/** Why each job waits or ended. What a waiting job waits for changes without it, so that is worked out now. */
export async function reasonsFor(
  database: Database,
  jobs: readonly ReasonFacts[],
): Promise<(Reason | null)[]> {
  const needs = jobs.flatMap(needsOf);
  const holdings =
    needs.length === 0
      ? []
      : await read(database, findHolders, [
          arrayOf(needs, (need) => need.name),
          arrayOf(needs, (need) => orderedLine(need.job.tenant)),
        ]);
  const locks = new Map<ReasonFacts, Cause>();
  needs.forEach(({ job, name, key, limit }, index) => {
    const { held = 0, holder_id, head_id } = holdings[index] ?? {};
    const stops = job.state === "blocked" ? name === job.wait_key : held >= limit;
    if (!stops || locks.has(job)) return;
    const jobId = (held > 0 ? holder_id : head_id) ?? undefined;
    // The key has room, and those ahead in line are of the same share: it waits for whatever they wait for.
    if (held < limit && !head_id) return;
    locks.set(job, { code: "lock_held", key, jobId: jobId === job.id ? undefined : jobId });
  });
  return jobs.map((job) => {
    const cause = causeOf(job, locks.get(job));
    return cause && reasonFor(cause);
  });
}

function causeOf(job: ReasonFacts, lock: Cause | undefined): Cause | null {
  const stored: Cause | null = job.cause === null ? null : JSON.parse(job.cause);
  if (job.state === "running") return job.cancel_requested ? { code: "requested" } : null;
  if (job.state === "scheduled") return { code: "delayed", ...stored, untilMs: job.run_at };
  if (job.wait_key === stepWaitKey) return stored;
  if (job.surroundings?.typePaused) return { code: "job_type_paused" };
  if (job.state === "blocked" && lock) return lock;
  if (!job.surroundings) return stored;
  if (job.surroundings.queuePaused) return { code: "queue_paused" };
  const limit = limitedBy(job.surroundings, job.now) ?? lock;
  if (limit) return limit;
  if (!job.surroundings.hasWorker) return { code: "no_worker" };
  // After a resume, a job stays blocked until those before it have been brought back.
  return job.state === "blocked" && !isPauseKey(job.wait_key)
    ? (stored ?? { code: "lock_held" })
    : { code: "waiting_turn" };
}

// A ready job counts too: it becomes blocked only when a slot is free for it.
function needsOf(job: ReasonFacts): Need[] {
  if (job.rules === null || (job.state !== "ready" && job.state !== "blocked")) return [];
  const rules: JobRules = JSON.parse(job.rules);
  const { lock } = rules;
  const needs: Need[] = [];
  if (lock) needs.push({ job, name: executionKey("lock", job.tenant, lock), key: lock.key, limit: 1 });
  for (const concurrency of concurrencyOf(rules)) {
    const { key, limit } = concurrency;
    needs.push({ job, name: executionKey("limit", job.tenant, concurrency), key, limit });
  }
  return needs;
}

const findHolders = statement<Holding>(`
  select coalesce(p.held, 0) as held, p.holder_id, (
    select job_id from evenkeel.waiters where key = need.key and line = need.line order by priority, intake_seq limit 1
  ) as head_id
  from unnest($1::text::text[], $2::text::text[]) with ordinality as need (key, line, n)
  left join lateral (select held, holder_id from evenkeel.permits where key = need.key limit 1) p on true
  order by need.n`);
