import type { AttemptRef, OnDemandLane, Size } from "@evenkeel/core";
import { sizes } from "@evenkeel/core/kit";
import type { HasWorker } from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";

type Held = AttemptRef & { workerId: string };

const heldBy = statement<Held>(`
  select s.id as "jobId", s.attempt, s.worker_id as "workerId"
  from unnest($1::text::text[]) worker (id)
  cross join lateral (select * from evenkeel.job_states where worker_id = worker.id offset 0) s
  where s.cancel_requested or not $2
`);

export async function readHeld(
  session: Session,
  workerIds: readonly string[],
  options = { cancelledOnly: false },
): Promise<Held[]> {
  return workerIds.length > 0 ? session.query(heldBy, [listOf(workerIds), options.cancelledOnly]) : [];
}

// lease_expires_at has no index, so that a heartbeat rewrites none. The order pins the plan to the running jobs'.
const expired = statement<{ id: string }>(`
  select id from evenkeel.job_states
  where worker_id is not null and lease_expires_at <= (select evenkeel.now_ms())
  order by worker_id
  limit $1
`);

export async function readExpired(session: Session, limit: number): Promise<string[]> {
  return (await session.query(expired, [limit])).map((row) => row.id);
}

const liveLanes = statement<{ queue: string; size: Size }>(`
  select distinct unnest(queues) as queue, size from evenkeel.processes
  where kind = 'worker' and expires_at > (select evenkeel.now_ms())
`);

export async function readWorkerSizes(
  session: Session,
  onDemand: readonly OnDemandLane[] = [],
): Promise<HasWorker> {
  const rows = await session.query(liveLanes);
  // A live worker also takes smaller jobs, but an autoscaler watches only the lane of its own size.
  return (queue, size) =>
    onDemand.some((lane) => lane.queue === queue && lane.size === size) ||
    rows.some((row) => row.queue === queue && sizes.indexOf(row.size) >= sizes.indexOf(size));
}
