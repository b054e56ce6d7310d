import type { JobState, Reason } from "@evenkeel/core";
import {
  allDemandsOf,
  type Demand,
  hasRoom,
  isPauseKey,
  type KeyUse,
  stepWaitKey,
  waitAt,
} from "@evenkeel/core/internal";
import { type Cause, orderedLine, reasonFor } from "@evenkeel/core/scheduling";
import { arrayOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { permitOf } from "../keys/key-status.js";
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

/** A key that a job needs. */
interface Need {
  job: ReasonFacts;
  demand: Demand;
}

interface Holding {
  held: number;
  holder_id: string | null;
  head_id: string | null;
  use: Partial<KeyUse> | null;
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
          arrayOf(needs, (need) => need.demand.key),
          arrayOf(needs, (need) => orderedLine(need.job.tenant)),
        ]);
  const locks = new Map<ReasonFacts, Cause>();
  for (const [index, need] of needs.entries()) {
    const holding = holdings[index];
    const cause = holding && causeAtKey(need, holding);
    const other = locks.get(need.job);
    if (cause && (!other || lastsUntil(cause) > lastsUntil(other))) locks.set(need.job, cause);
  }
  return jobs.map((job) => {
    const cause = causeOf(job, locks.get(job));
    return cause && reasonFor(cause);
  });
}

function causeAtKey({ job, demand }: Need, { held, holder_id, head_id, use }: Holding): Cause | undefined {
  const permit = permitOf({ key: demand.key, held, use });
  const isInLine = job.state === "blocked" && job.wait_key === demand.key;
  const isFull = !hasRoom(permit, demand, job.now);
  const wait = waitAt(permit.use, demand, job.now);
  if (wait?.untilMs !== undefined && isInLine) {
    // It may have room itself, while the key saves up for a larger job whose turn comes first.
    const untilMs = Math.max(wait.untilMs, permit.use.opensAtMs ?? 0);
    return untilMs > job.now ? { ...wait, untilMs } : undefined;
  }
  if (wait) return isFull ? wait : undefined;
  // The key has room, and those ahead in line are of the same share: it waits for whatever they wait for.
  if (!isFull && !(isInLine && head_id)) return undefined;
  const jobId = (held > 0 ? holder_id : head_id) ?? undefined;
  return { code: "lock_held", key: demand.label, jobId: jobId === job.id ? undefined : jobId };
}

/** Of several keys that stop a job, the one that is known to stay closed for longest is named. */
function lastsUntil({ code, untilMs = 0 }: Cause): number {
  return code === "key_paused" ? Infinity : untilMs;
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
  // The key has opened since that cause was stored, and the job waits for those ahead of it to start.
  if (stored?.code === "key_paused") return { code: "waiting_turn" };
  if (stored?.code === "rate_limited") return { ...stored, untilMs: job.now };
  // After a resume, a job stays blocked until those before it have been brought back.
  return job.state === "blocked" && !isPauseKey(job.wait_key)
    ? (stored ?? { code: "lock_held" })
    : { code: "waiting_turn" };
}

// A ready job counts too: it becomes blocked only when a slot is free for it.
function needsOf(job: ReasonFacts): Need[] {
  if (job.rules === null || (job.state !== "ready" && job.state !== "blocked")) return [];
  return allDemandsOf(job.tenant, JSON.parse(job.rules)).map((demand) => ({ job, demand }));
}

const findHolders = statement<Holding>(`
  select coalesce(p.held, 0) as held, p.holder_id, p.use, (
    select job_id from evenkeel.waiters where key = need.key and line = need.line order by priority, intake_seq limit 1
  ) as head_id
  from unnest($1::text::text[], $2::text::text[]) with ordinality as need (key, line, n)
  left join lateral (select held, holder_id, use from evenkeel.permits where key = need.key limit 1) p on true
  order by need.n`);
