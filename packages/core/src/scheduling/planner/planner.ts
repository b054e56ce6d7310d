import { limits } from "../../limits.js";
import type { Credit } from "../../ports/rounds.js";
import { compareRanks } from "../fairness/tags.js";
import { unmetDemand } from "../keys/permits.js";
import { isOfDeletedTenant } from "../ledger/deleted-tenants.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job, Lane, Share } from "../ledger/records.js";
import { readyAt } from "../ledger/window.js";
import { startAttempt } from "../lifecycle/attempts.js";
import { hold, pauseOf } from "../lifecycle/pauses.js";
import { cancelJob } from "../lifecycle/requests.js";
import { turnAway, wait } from "../lifecycle/waiting.js";
import { type DetourNeed, Detours, isBuried } from "./detours.js";
import { forecast, isLoadedRank } from "./forecast.js";
import { Heap } from "./heap.js";
import { lanesFor } from "./lanes.js";
import { inSpendingOrder, mayPrefetch } from "./prefetch.js";
import { withQueuesInTurn } from "./queue-order.js";
import type { Seats } from "./seats.js";

/** What the planner must have in the ledger before it can go on. */
export type Need =
  /** The lane's next runnable shares, after `lane.loadedTo`. */
  | { type: "shares"; lane: Lane; count: number }
  /** Each share's first ready jobs. Only a ledger with `typePauses` can need a `detour`. */
  | { type: "jobs"; counts: Map<Share, number>; detour?: DetourNeed }
  /** A `clearance` for each job. */
  | { type: "clearance"; jobs: Job[] };

export interface Plan {
  /** Each has its lease. */
  started: Job[];
  /** A bound was reached with credits left. */
  more: boolean;
}

const maxNeeds = 24;
const maxTurnedAway = 1_000;
const maxTurnedAwayOfShare = 250;
const pinRecheckMs = 250;
const usualMaxPinnedMs = 5_000;

/**
 * Spends the credits one at a time, in order. It yields whenever the answer could depend on something that is
 * not loaded, so the plan is the same however little the ledger held at first. A ledger with `tierTotals` needs
 * `seats`, dealt for the same credits.
 */
export function* planRound(
  ledger: Ledger,
  credits: readonly Credit[],
  leaseMs: number,
  seats?: Seats,
): Generator<Need, Plan> {
  const started: Job[] = [];
  const orders = new Map<Lane, Heap<Share>>();
  const needsOf = new Map<Lane, number>();
  let unspent = credits.reduce((sum, credit) => sum + credit.count, 0);
  let turnedAway = 0;
  const turnedAwayOf = new Map<Share, number>();
  // Jobs that are turned away cost their share nothing, so one with thousands would keep the lead until all had gone.
  const passedOver = new Set<Share>();
  const detours = new Detours(ledger);
  let inputBytes = 0;
  const inputBytesOf = new Map<string, number>();
  let more = false;
  let hasSlotsLeft = false;
  for (const credit of withQueuesInTurn(inSpendingOrder(credits), started)) {
    let left = credit.count;
    lanes: for (const lane of lanesFor(ledger, credit)) {
      while (left > 0 && lane.ready > 0) {
        // A lease runs while its input is on the way, so a worker gets no more than its link will soon deliver.
        const givenBytes = inputBytesOf.get(credit.workerId) ?? 0;
        if (givenBytes >= (credit.inputRoom ?? Infinity)) {
          more = true;
          break lanes;
        }
        const order =
          orders.get(lane) ??
          new Heap(
            lane.shares.filter((share) => share.runnable && !passedOver.has(share)),
            compareRanks,
          );
        orders.set(lane, order);
        if (seats && !credit.prefetch) turnedAway += seats.clearFront(order);
        const needs = needsOf.get(lane) ?? 0;
        let next = nextIn(ledger, lane, order, unspent, needs, passedOver);
        if (!next) break;
        if (!("type" in next) && isBuried(ledger, next.share)) {
          const { share } = next;
          next = nextBehind(detours, share, unspent);
          if (!next) {
            passedOver.add(share);
            order.dropTop();
            continue;
          }
        }
        if (needs >= maxNeeds || turnedAway >= maxTurnedAway || inputBytes >= limits.batchBytes) {
          return { started, more: true };
        }
        if ("type" in next) {
          yield next;
          needsOf.set(lane, needs + 1);
          orders.clear();
          continue;
        }
        // Nothing overtakes a job that needs a free slot. If others did, they would fill every slot as it came
        // free, and its turn would never come.
        if (credit.prefetch && !mayPrefetch(ledger, next)) break lanes;
        if (clears(ledger, next)) {
          seats?.take(next.share.account);
          startAttempt(ledger, next, credit, leaseMs);
          started.push(next);
          inputBytes += next.inputBytes;
          inputBytesOf.set(credit.workerId, givenBytes + next.inputBytes);
          left -= 1;
          unspent -= 1;
        } else {
          turnedAway += 1;
          const count = (turnedAwayOf.get(next.share) ?? 0) + 1;
          turnedAwayOf.set(next.share, count);
          if (count === maxTurnedAwayOfShare) passedOver.add(next.share);
        }
        if (passedOver.has(next.share)) order.dropTop();
        else order.topChanged();
      }
    }
    unspent -= left;
    more ||= left > 0 && passedOver.size > 0;
    hasSlotsLeft ||= left > 0 && !credit.prefetch;
  }
  if (seats && hasSlotsLeft) more ||= seats.hasMovedUp || seats.areAnyUnused;
  return { started, more };
}

function nextIn(
  ledger: Ledger,
  lane: Lane,
  order: Heap<Share>,
  credits: number,
  needs: number,
  passedOver: ReadonlySet<Share>,
): Job | Need | undefined {
  while (order.top && !order.top.runnable) order.dropTop();
  const share = order.top;
  if (!share && lane.loadedTo === "all") return undefined;
  // Each further read takes more than the forecast asks for, so that wrong forecasts cannot add up to many reads.
  const slack = 2 ** Math.min(needs, 8) - 1;
  if (!share || !isLoadedRank(lane, share)) return { type: "shares", lane, count: credits + 1 + slack };
  const job = readyAt(share, 0);
  // The job after it gives the share its next place among equal tags.
  if (!job || (share.ready > 1 && !readyAt(share, 1))) {
    const counts = new Map<Share, number>();
    for (const [each, count] of forecast(ledger, lane, credits, passedOver)) {
      const wanted = Math.min(count + 1, each.ready);
      if (!readyAt(each, wanted - 1))
        counts.set(each, wanted + (each === share ? slack : Math.min(slack, count)));
    }
    return { type: "jobs", counts };
  }
  if (!needsClearance(job)) return job;
  const likely = [...forecast(ledger, lane, credits, passedOver)];
  return {
    type: "clearance",
    jobs: likely.flatMap(([each, count]) => each.window.slice(0, count + slack).filter(needsClearance)),
  };
}

function nextBehind(detours: Detours, share: Share, credits: number): Job | Need | undefined {
  const detour = detours.need(share, credits);
  if (detour) return { type: "jobs", counts: new Map(), detour };
  const jobs = detours.jobsOf(share);
  return jobs[0] && needsClearance(jobs[0])
    ? { type: "clearance", jobs: jobs.filter(needsClearance) }
    : jobs[0];
}

function needsClearance(job: Job): boolean {
  return !job.clearance && (job.holdsKey || job.rules?.lock?.mode === "ordered");
}

/** True when the job may start. Otherwise it has been moved out of the way. */
function clears(ledger: Ledger, job: Job): boolean {
  const demand = unmetDemand(ledger, job);
  if (isOfDeletedTenant(job)) cancelJob(ledger, job);
  else if (pauseOf(ledger, job)?.paused) hold(ledger, job);
  else if (job.clearance?.pinned) {
    // Nothing tells of a rollback, so the pin is looked at again on a timer.
    const message = "An open transaction has submitted its queueing twin. It starts once that ends.";
    const lock = job.rules?.queueingLock;
    // Overlapping submits can keep it pinned for ever. Once it is overdue, the next one makes a new job in its place.
    const overdue = ledger.nowMs >= job.createdAtMs + (lock?.maxWaitMs ?? usualMaxPinnedMs);
    const cause = { code: "lock_held", message, key: lock?.key, overdue } as const;
    wait(ledger, job, ledger.nowMs + pinRecheckMs, { cause });
  } else if (demand) turnAway(ledger, job, demand);
  else return true;
  return false;
}
