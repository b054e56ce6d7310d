import type { AttemptError, ChildCounts, JobRules, JobState, JobStatus, Size } from "@evenkeel/core";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { tierIsFull } from "../tenants/limited-by.js";
import { type ReasonFacts, reasonsFor } from "./reasons.js";

// One more job of the largest kind still leaves a page under gRPC's 4 MiB.
const pageBytes = 1024 * 1024;

/** The jobs that exist, in the order of `ids`. `cutAfter` is the last id dealt with, when their bytes ended the page. */
export async function loadStatuses(
  database: Database,
  ids: readonly string[],
): Promise<{ jobs: JobStatus[]; cutAfter: string | null }> {
  if (ids.length === 0) return { jobs: [], cutAfter: null };
  const rows = await read(database, load, [listOf(ids), pageBytes]);
  const reasons = await reasonsFor(database, rows);
  const last = rows.at(-1);
  return {
    jobs: rows.map((row, index) => ({
      id: row.id,
      name: row.name,
      tenant: row.tenant,
      queue: row.queue,
      size: row.size,
      priority: row.priority,
      ...fromRules(row.rules),
      children: row.children,
      state: row.state,
      reason: reasons[index] ?? null,
      ahead: null,
      estimatedStartAt: null,
      workerId: row.worker_id,
      attempt: row.attempt,
      failures: row.failures,
      maxAttempts: row.max_attempts,
      input: row.input === null ? undefined : JSON.parse(row.input),
      output: parse(row.output),
      errors: (row.errors ?? []).map(({ attempt, atMs, kind, name, message, stack, workerId }) => ({
        attempt,
        at: new Date(atMs),
        kind,
        name,
        message,
        ...(typeof stack === "string" && { stack }),
        workerId,
      })),
      progress: parse(row.progress),
      createdAt: new Date(row.created_at),
      runAt: new Date(row.run_at),
      startedAt: row.started_at === null ? null : new Date(row.started_at),
      finishedAt: row.finished_at === null ? null : new Date(row.finished_at),
      costMs: row.cost_ms,
      cpuMs: row.cpu_ms,
    })),
    cutAfter: last && last.bytes_so_far >= pageBytes && last.id !== ids.at(-1) ? last.id : null,
  };
}

function fromRules(text: string | null): Pick<JobStatus, "tags" | "parentId"> {
  const { tags = [], parent }: JobRules = text === null ? {} : JSON.parse(text);
  return { tags, parentId: parent?.id ?? null };
}

function parse(text: string | null): unknown {
  return text === null ? null : JSON.parse(text);
}

interface Row extends ReasonFacts {
  name: string;
  size: Size;
  priority: number;
  state: JobState;
  worker_id: string | null;
  attempt: number;
  failures: number;
  max_attempts: number;
  input: string | null;
  output: string | null;
  progress: string | null;
  errors: (Omit<AttemptError, "at"> & { atMs: number })[] | null;
  created_at: number;
  started_at: number | null;
  finished_at: number | null;
  cost_ms: number;
  cpu_ms: number;
  children: ChildCounts | null;
  bytes_so_far: number;
}

// octet_length reads no text that is stored out of line, so the jobs past the bound cost little.
const load = statement<Row>(`
  with clock as materialized (select evenkeel.now_ms() as now),
  found as (
    select wanted.n, j.id, j.name, j.tenant, j.queue, coalesce(s.size, j.size) as size, j.priority, j.max_attempts,
      j.created_at, j.rules, clock.now,
      coalesce(s.state, case when j.run_at > clock.now then 'scheduled' else 'ready' end) as state,
      greatest(coalesce(s.run_at, j.run_at), r.run_at) as run_at,
      case when r.run_at is null then j.input else r.input end as input,
      coalesce(s.attempt, 0) as attempt, coalesce(s.failures, 0) as failures,
      coalesce(s.cost_ms, 0) as cost_ms, coalesce(s.cpu_ms, 0) as cpu_ms,
      s.worker_id, s.started_at, s.finished_at, s.cancel_requested, s.cause, s.wait_key, s.progress, s.output,
      to_json(s.errors) as errors
    from clock
    cross join unnest($1::text::uuid[]) with ordinality as wanted (id, n)
    cross join lateral (select * from evenkeel.jobs where id = wanted.id limit 1) j
    left join lateral (select * from evenkeel.job_states where id = wanted.id limit 1) s on true
    -- Replacements that no round has applied yet: the last one's input, and the latest run time that any allows.
    left join lateral (
      select input, max(least(run_at, j.created_at + max_wait_ms)) over () as run_at
      from evenkeel.replacements where job_id = wanted.id and s.holds_key is not false order by id desc limit 1
    ) r on true
    offset 0
  ),
  sized as (
    select *, sum(bytes) over (order by n) as bytes_so_far
    from found, lateral (
      select 500 + coalesce(octet_length(rules), 0) + coalesce(octet_length(input), 0) + coalesce(octet_length(output), 0)
        + coalesce(octet_length(progress), 0) + coalesce(octet_length(errors::text), 0) as bytes
    ) measured
  )
  select f.*, (
    select json_build_object(
      'total', (select job_total from evenkeel.parts where job_id = f.id order by last_id desc limit 1),
      'succeeded', succeeded, 'failed', failed, 'cancelled', cancelled
    ) from evenkeel.groups where f.attempt > 0 and job_id = f.id and name = ''
  ) as children, case when f.state in ('ready', 'blocked') then (
    select json_build_object(
      'typePaused', exists (select from evenkeel.type_pauses where name = f.name and paused),
      'queuePaused', exists (select from evenkeel.paused_queues where name = f.queue),
      'hasWorker', exists (
        select from evenkeel.processes p
        where p.kind = 'worker' and p.expires_at > f.now and f.queue = any (p.queues)
          and strpos('sm md lg', p.size) >= strpos('sm md lg', f.size)
      ),
      'paused', t.paused, 'running', t.running, 'starts', t.starts, 'cap', coalesce(t.cap, tier.cap),
      'rateLimit', coalesce(t.rate_limit, tier.rate_limit), 'ratePerMs', coalesce(t.rate_per_ms, tier.rate_per_ms),
      'isTierFull', ${tierIsFull}
    )
    from (select) as one
    left join evenkeel.tenants t on t.id = f.tenant
    left join evenkeel.tiers tier on tier.name = t.tier
  ) end as surroundings
  from sized f where f.bytes_so_far - f.bytes < $2::integer order by f.n`);
