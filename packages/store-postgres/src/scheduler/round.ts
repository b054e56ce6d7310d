import type { Resume, RoundRequest, RoundResult } from "@evenkeel/core";
import {
  applyReport,
  handBack,
  intake,
  type Ledger,
  likelyLanes,
  promoteIfDue,
  unsettle,
} from "@evenkeel/core/scheduling";
import type { OpenTransaction } from "../database/database.js";
import { dispatch, firstPages } from "./dispatch.js";
import { duePage, keyPage, readAgenda } from "./intake/agenda.js";
import { chooseArrivals, type IntakePosition, takeArrivals } from "./intake/arrivals.js";
import { chooseDue, markServed } from "./intake/due.js";
import { loadPermits } from "./keys/load-keys.js";
import { applyReplacements } from "./keys/queueing.js";
import { wakeWaiters } from "./keys/wake-waiters.js";
import { readJobs } from "./load/job-rows.js";
import { readLeaders, takeLeaders } from "./load/leaders.js";
import { readHeld, readWorkerSizes } from "./load/leases.js";
import { addQueues, readQueues } from "./load/queues.js";
import type { RunningJobs } from "./load/running-jobs.js";
import { readTenants } from "./load/tenants.js";
import type { SchedulerState } from "./lock.js";
import { type Saved, Workspace } from "./workspace.js";

/** What a replica keeps between rounds. It only saves reads: the database confirms all of it. */
export interface Memory {
  position: IntakePosition;
  running: RunningJobs;
}

/**
 * One round. Statements that do not depend on each other share a round trip, so a plain round makes three or
 * four: the lock and the survey; further tenants and the arrivals; the first jobs; the writes and the commit.
 */
export async function runRound(
  tx: OpenTransaction,
  lock: Promise<SchedulerState>,
  request: RoundRequest,
  memory: Memory,
): Promise<{ result: RoundResult; saved: Saved; position: IntakePosition; xid: string }> {
  const { leaseMs, resumes = [], reports = [] } = request;
  const { position } = memory;
  const credits = request.credits?.filter((credit) => credit.count > 0) ?? [];
  const ranOutOfMemory = reports.some(({ outcome }) => outcome?.type === "failed" && outcome.kind === "oom");
  const recalled = memory.running.recall(reports.map((report) => report.jobId));
  const [agenda, workspace, queueRows, leaders, tenantRows, reported, held, hasWorker] = await Promise.all([
    // Before the clock is read, so that all that it finds has happened by then.
    readAgenda(tx, position.cursor),
    Workspace.open(tx, lock, request.meter),
    readQueues(tx, new Set([...credits.flatMap((credit) => credit.queues), ...recalled.queues])),
    readLeaders(tx, firstPages(credits)),
    readTenants(tx, recalled.tenants),
    recalled.read(tx),
    readHeld(
      tx,
      resumes.map((resume) => resume.workerId),
    ),
    ranOutOfMemory ? readWorkerSizes(tx, request.onDemand) : () => false,
  ]);
  const { ledger } = workspace;
  addQueues(ledger, queueRows);
  await workspace.addTenants(recalled.tenants, tenantRows);

  const arrivals = await chooseArrivals(tx, agenda, position);
  const due = chooseDue(agenda, ledger.nowMs);
  const [arrived, others] = await Promise.all([
    takeArrivals(
      tx,
      arrivals.chosen,
      credits.reduce((sum, credit) => sum + credit.count, 0),
    ),
    readJobs(tx, [...due.flatMap(({ ids }) => ids), ...held.map(({ jobId }) => jobId)]),
    workspace.loadTenants([
      ...[...likelyLanes(ledger, credits)].flatMap(([lane, count]) => takeLeaders(lane, leaders, count + 1)),
      ...[...reported, ...arrivals.chosen, ...due].map(({ tenant }) => tenant),
    ]),
    loadPermits(tx, ledger, agenda.keys),
  ]);
  await workspace.addJobs([...reported, ...others, ...arrived.fresh]);
  if (arrivals.chosen.length > 0) workspace.markWritten();

  const dueJobs = markServed(ledger, due);
  const verdicts = reports.map((report) => applyReport(ledger, report, leaseMs, hasWorker));
  for (const resume of resumes) handBackUnheld(ledger, resume, held);
  for (const job of dueJobs) promoteIfDue(ledger, job);
  for (const { record } of arrived.fresh) {
    const job = ledger.jobs.get(record.id);
    if (job?.state === null) intake(ledger, job);
  }
  await applyReplacements(workspace, await workspace.loadJobs(arrived.keyedIds));
  for (const key of agenda.keys) unsettle(ledger, key);
  await wakeWaiters(workspace);
  const plan = await dispatch(workspace, credits, leaseMs);
  const saved = await workspace.save();

  let wakeAtMs = Math.min(agenda.nextWakeAtMs ?? Infinity, saved.permitsWakeAtMs ?? Infinity);
  for (const account of ledger.dirty.accounts) wakeAtMs = Math.min(wakeAtMs, account.wakeAtMs ?? Infinity);
  const pageWasFull = agenda.due.length === duePage || agenda.keys.length === keyPage;
  const result = {
    verdicts,
    assignments: plan.assignments,
    ended: endedIn(saved),
    more: plan.more || arrivals.more || pageWasFull || wakeAtMs <= ledger.nowMs,
    nextDueMs: wakeAtMs === Infinity ? null : Math.max(0, wakeAtMs - ledger.nowMs),
  };
  return { result, saved, position: arrivals.next, xid: workspace.state.xid };
}

function handBackUnheld(
  ledger: Ledger,
  resume: Resume,
  leased: readonly { jobId: string; workerId: string }[],
): void {
  const held = new Set(resume.held.map(({ jobId, attempt }) => `${jobId}/${attempt}`));
  for (const { jobId, workerId } of leased) {
    const job = workerId === resume.workerId ? ledger.jobs.get(jobId) : undefined;
    if (job?.lease && job.lease.session < resume.session && !held.has(`${jobId}/${job.attempt}`))
      handBack(ledger, job);
  }
}

function endedIn({ changes }: Saved): RoundResult["ended"] {
  const ends: RoundResult["ended"] = [];
  for (const { job, size, ended } of changes) {
    const { account, lane } = job.share;
    if (ended)
      ends.push({
        tier: account.tier,
        queue: lane.queue,
        size,
        outcome: ended.outcome,
        slotMs: ended.slotMs,
      });
  }
  return ends;
}
