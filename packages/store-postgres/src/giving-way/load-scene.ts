import type { Size } from "@evenkeel/core";
import { type BusyWorker, type Candidate, giveWayMode, type Scene, type Slot } from "@evenkeel/core/internal";
import { listOf } from "../database/arrays.js";
import { statement } from "../database/database.js";
import { loadJobs } from "../scheduler/load/jobs.js";
import { readNextShares, takeNextShares } from "../scheduler/load/next-shares.js";
import { addQueues, readQueues } from "../scheduler/load/queues.js";
import { loadTenants } from "../scheduler/load/tenants.js";
import type { Workspace } from "../scheduler/workspace.js";
import { type OfferRow, refillMs } from "./offers.js";

/** Those further back in a lane are seen once these have had their turn. */
const sharesPerLane = 200;
/** An attempt that has not given way by then may never do so, and another is asked beside it. */
const patienceMs = 30_000;

const offeredQueues = statement<{ queue: string }>(`
  select distinct unnest(queues) as queue from evenkeel.processes where id = any ($1::text::text[])
`);

const busyWorkers = statement<{ id: string; size: Size; queues: string[]; held: [string, number][] | null }>(`
  select p.id, p.size, to_json(p.queues) as queues, (
    select json_agg(json_build_array(tenant, count))
    from (select tenant, count(*) from evenkeel.job_states where worker_id = p.id group by tenant) held
  ) as held
  from evenkeel.processes p
  where p.kind = 'worker' and p.expires_at > $1::float8 and p.queues && $2::text::text[]
`);

/** Loads the first tenants in the lanes of the workers that have made offers. With none, it reads no workers. */
export async function loadWorkers(workspace: Workspace, offers: readonly OfferRow[]): Promise<BusyWorker[]> {
  const { tx, ledger } = workspace;
  const workerIds = new Set(offers.map(({ workerId }) => workerId));
  const queues = (await tx.query(offeredQueues, [listOf(workerIds)])).map(({ queue }) => queue);
  addQueues(ledger, await readQueues(tx, queues));
  const lanes = [...ledger.queues.values()]
    .flatMap(({ paused, lanes }) => (paused ? [] : [...lanes.values()]))
    .filter(({ ready }) => ready > 0);
  const pages = lanes.map(({ queue, size }) => ({ queue, size, count: sharesPerLane }));
  const shares = await readNextShares(tx, pages);
  if (shares.length === 0) return [];

  const rows = await tx.query(busyWorkers, [ledger.nowMs, listOf(queues)]);
  const holders = rows.flatMap(({ held }) => held?.map(([tenant]) => tenant) ?? []);
  const waiting = lanes.flatMap((lane) => takeNextShares(lane, shares, sharesPerLane));
  await loadTenants(workspace, [...holders, ...waiting]);
  return rows.map(({ held, ...worker }) => ({
    ...worker,
    held: new Map(held?.map(([tenant, count]) => [ledger.account(tenant), count])),
  }));
}

export const attemptsOf = ({ held }: BusyWorker) => [...held.values()].reduce((sum, count) => sum + count, 0);

/** Sorts the offers into those that could be asked, those that have been, and those that have given way. */
export async function loadSlots(
  workspace: Workspace,
  offers: readonly OfferRow[],
  workers: readonly BusyWorker[],
): Promise<Pick<Scene, "candidates" | "asked" | "freed">> {
  const { ledger } = workspace;
  const running = offers.filter((offer) => offer.startedAtMs !== null && (offer.atOnce || offer.atStep));
  await loadJobs(
    workspace,
    running.map(({ jobId }) => jobId),
  );
  const workerOf = new Map(workers.map((worker) => [worker.id, worker]));
  const losses = new Map<string, number>();
  const freed: Slot[] = [];
  for (const { jobId, workerId, weighsQueues, asked, ...offer } of offers) {
    if (offer.startedAtMs !== null || !asked) continue;
    if (asked === "at_once") losses.set(jobId, (losses.get(jobId) ?? 0) + 1);
    const worker = workerOf.get(workerId);
    if (!worker || ledger.nowMs - (offer.endedAtMs ?? ledger.nowMs) > refillMs) continue;
    const counted = freed.filter((slot) => slot.worker === worker).length;
    if (attemptsOf(worker) + counted < (offer.heldWhenAsked ?? 0)) freed.push({ worker, weighsQueues });
  }

  const candidates: Candidate[] = [];
  const asked: Candidate[] = [];
  for (const offer of running) {
    const job = ledger.jobs.get(offer.jobId);
    const worker = workerOf.get(offer.workerId);
    // An attempt that has been cancelled is about to free its slot anyway.
    if (!job || !worker || job.cancelRequested) continue;
    const mode = offer.asked ?? giveWayMode(job, offer, losses.get(job.id) ?? 0);
    if (!mode) continue;
    const candidate = { job, worker, mode, weighsQueues: offer.weighsQueues };
    if (!offer.asked) candidates.push(candidate);
    else if (ledger.nowMs - (offer.askedAtMs ?? 0) < patienceMs) asked.push(candidate);
  }
  return { candidates, asked, freed };
}
