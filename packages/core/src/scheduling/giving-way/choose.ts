import type { GiveWayMode } from "../../ports/giving-way.js";
import { elapsedMs } from "../fairness/charges.js";
import { compareRanks, provisionalOf, service } from "../fairness/tags.js";
import { totalOf } from "../fairness/tier-totals.js";
import { unmetDemand } from "../keys/permits.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job, Lane, Share } from "../ledger/records.js";
import { readyAt } from "../ledger/window.js";
import { applyReport, startAttempt } from "../lifecycle/attempts.js";
import { hold, pauseOf } from "../lifecycle/pauses.js";
import { turnAway } from "../lifecycle/waiting.js";
import { lanesFor } from "../planner/lanes.js";
import { type BusyWorker, Pool, serves } from "./pool.js";

export interface Slot {
  worker: BusyWorker;
  /** Its worker's queues have weights, and so no order. */
  weighsQueues: boolean;
}

/** A running attempt that can give way. */
export interface Candidate extends Slot {
  job: Job;
  mode: GiveWayMode;
}

export interface Scene {
  afterMs: number;
  workers: readonly BusyWorker[];
  /** The shares that have been short for `afterMs`, with their first jobs in the ledger. */
  waiters: ReadonlySet<Share>;
  /** Those that have not been asked. */
  candidates: readonly Candidate[];
  /** Those that have been asked, and are still running. */
  asked: readonly Candidate[];
  /** Slots that were given up a moment ago, and that their workers have yet to offer again. */
  freed: readonly Slot[];
}

/** How many are asked in one go. The next review goes on. */
export const maxAsked = 100;

/**
 * Chooses the attempts that give way, and names the requests that no job needs any more. It plays out each move on
 * the ledger, which must then be thrown away. So caps, rates and keys bound it as they bound a round, and nobody
 * gives way for a job that the round would not start in that slot.
 */
export function chooseWhoGivesWay(ledger: Ledger, scene: Scene): { ask: Candidate[]; needless: Candidate[] } {
  const ask: Candidate[] = [];
  const coming = new Set<Slot>([...scene.freed, ...scene.asked]);
  for (const candidate of scene.asked) vacate(ledger, candidate);
  const left = new Set(scene.candidates.filter(({ job }) => elapsedMs(ledger, job) >= scene.afterMs));

  for (const lane of new Set([...scene.waiters].map((share) => share.lane))) {
    const freed = [...coming].filter(({ worker }) => serves(worker, lane));
    const pool = new Pool(ledger, lane, scene.workers, freed.length);
    // Nobody has enough more than these to give way to them, which must not keep out a tenant that has no slot at all.
    const content = new Set<Share>();
    const isShort = (share: Share) => pool.isShort(share) && !content.has(share);
    while (ask.length < maxAsked) {
      const turn = nextInTurn(ledger, lane, pool, scene.waiters, isShort);
      if (!turn) break;
      const { job } = turn;
      const { account } = job.share;
      let slot = freed.find((each) => coming.has(each) && goesTo(ledger, each, lane));
      if (slot) coming.delete(slot);
      else {
        const candidate = furthestOver(ledger, left, pool, turn);
        if (!candidate && pool.held(turn.waiter.account) === 0) break;
        if (!candidate) {
          content.add(turn.waiter);
          continue;
        }
        left.delete(candidate);
        ask.push(candidate);
        vacate(ledger, candidate);
        pool.add(candidate.job.share.account, -1);
        slot = candidate;
      }
      startAttempt(ledger, job, { workerId: slot.worker.id, session: 0 }, 0);
      slot.worker.held.set(account, (slot.worker.held.get(account) ?? 0) + 1);
      pool.add(account, 1);
    }
  }
  return { ask, needless: scene.asked.filter((candidate) => coming.has(candidate)) };
}

/** The job that would take the next free slot, and the waiter for whose sake one is freed. */
interface Turn {
  job: Job;
  waiter: Share;
}

function nextInTurn(
  ledger: Ledger,
  lane: Lane,
  pool: Pool,
  waiters: ReadonlySet<Share>,
  isShort: (share: Share) => boolean,
): Turn | undefined {
  let ahead: Job | undefined;
  for (const share of lane.shares.filter(({ runnable }) => runnable).sort(compareRanks)) {
    const total = totalOf(ledger, share.account);
    if (total && total.running >= total.cap) continue;
    const job = firstToStart(ledger, share);
    if (!share.runnable) continue;
    if (!isShort(share)) {
      // It has its share of slots, but has had less time than the waiters, so it would take the slot. If it is behind
      // the clock, one start takes it past every newcomer. Otherwise the waiters are in debt, and must let it catch up.
      if (!isBehindClock(share)) return undefined;
      ahead ??= job;
    } else if (job && waiters.has(share)) {
      if (!ahead || pool.held(share.account) === 0) return { job: ahead ?? job, waiter: share };
    }
  }
  return undefined;
}

/** Moves the jobs that a round would turn away out of the way. */
function firstToStart(ledger: Ledger, share: Share): Job | undefined {
  for (let job = readyAt(share, 0); job; job = readyAt(share, 0)) {
    // An ordered lock wakes only its front, and only a round may ask the store whether that has changed since.
    job.clearance ??= { front: true, pinned: false };
    const demand = unmetDemand(ledger, job);
    if (pauseOf(ledger, job)?.paused) hold(ledger, job);
    else if (demand) turnAway(ledger, job, demand);
    else return job;
  }
  return undefined;
}

export const isBehindClock = ({ runnable, tag, lane }: Share) => runnable && tag <= lane.virtualNow;

function furthestOver(
  ledger: Ledger,
  candidates: Iterable<Candidate>,
  pool: Pool,
  { job: taker, waiter }: Turn,
): Candidate | undefined {
  const excessOf = ({ job }: Candidate) => pool.excess(job.share.account);
  const losesWork = ({ mode }: Candidate) => Number(mode === "at_once");
  // Between a worker's queues its weights decide, and would soon give the slot back.
  const isWeighed = ({ job, weighsQueues }: Candidate) =>
    weighsQueues && job.share.lane.queue !== waiter.lane.queue && pool.held(waiter.account) > 0;
  return [...candidates]
    .filter(
      ({ job: { share } }) =>
        share.account !== taker.share.account && pool.gainsByMove(share.account, waiter.account),
    )
    .filter((candidate) => !isWeighed(candidate))
    .sort(
      (a, b) =>
        excessOf(b) - excessOf(a) ||
        losesWork(a) - losesWork(b) ||
        elapsedMs(ledger, a.job) - elapsedMs(ledger, b.job),
    )
    .find(
      (candidate) =>
        goesTo(ledger, candidate, waiter.lane, candidate.job.share.lane) &&
        (candidate.job.share.lane !== waiter.lane || tagAfter(ledger, candidate.job) > waiter.tag),
    );
}

/** Whether the slot would go to the lane, and not to one that its worker prefers. `vacated` is about to have a job. */
function goesTo(ledger: Ledger, { worker, weighsQueues }: Slot, lane: Lane, vacated?: Lane): boolean {
  if (!serves(worker, lane)) return false;
  const queues = weighsQueues ? [lane.queue] : worker.queues;
  const order = lanesFor(ledger, { workerId: worker.id, session: 0, count: 1, size: worker.size, queues });
  return order.find((each) => each === vacated || each.shares.some(({ runnable }) => runnable)) === lane;
}

/** The tag of the job's share once its attempt has been paid for. */
function tagAfter(ledger: Ledger, job: Job): bigint {
  const { share, lease } = job;
  if (!lease) return share.tag;
  const unpaidMs = Math.max(1, elapsedMs(ledger, job)) - lease.chargedMs;
  return share.tag - provisionalOf(lease) + service(Math.max(0, unpaidMs), lease.weight);
}

function vacate(ledger: Ledger, { job, worker }: Candidate): void {
  const { account } = job.share;
  worker.held.set(account, (worker.held.get(account) ?? 1) - 1);
  const report = { jobId: job.id, attempt: job.attempt, workerId: worker.id, slotMs: elapsedMs(ledger, job) };
  applyReport(ledger, { ...report, outcome: { type: "returned", preempted: true } }, 0, () => false);
}
