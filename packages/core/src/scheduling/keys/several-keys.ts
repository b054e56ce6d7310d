import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { move } from "../lifecycle/move.js";
import { hold, pauseOf } from "../lifecycle/pauses.js";
import { turnAway, wake } from "../lifecycle/waiting.js";
import { firstPlace, newPlace } from "../trees/places.js";
import { causeAt, fullestOf, isContended } from "./blocking.js";
import { type Demand, discards, isOrdered, keysOf, lineOf } from "./job-keys.js";
import { claimOf, touchClaim, useOf } from "./key-state.js";
import { isClosed, obstacleTo, termsOf } from "./room.js";

// A job waits at one key at a time and holds none, so there is no deadlock. It takes a turn at each key that is
// scarce, and becomes ready once it has had them all and every key has room.

/** A job that has come back to a key so often, and found it taken again, has room kept for it. */
const maxReturns = 2;
const leastInLine = 16;

/** Takes a job whose turn has come at one key to the next key that it must wait at, or makes it ready. */
export function passOn(ledger: Ledger, job: Job, from: Demand): void {
  if (pauseOf(ledger, job)?.paused) {
    hold(ledger, job);
    return;
  }
  const demands = keysOf(job);
  const bitOf = (demand: Demand) => 1 << demands.indexOf(demand);
  const passed = (job.cause?.passed ?? 0) | bitOf(from);
  const others = demands.filter((demand) => demand !== from);
  const isOwedTurn = (demand: Demand) =>
    !(passed & bitOf(demand)) && isContended(ledger, demand) && useOf(ledger.permit(demand.key)).isScarce;
  const next =
    fullestOf(
      ledger,
      others.filter((demand) => isInTheWay(ledger, job, demand)),
    ) ?? others.find(isOwedTurn);
  if (!next) {
    // Behind its tenant's later jobs, it could miss its turn every time.
    if (job.enqueueSeq !== firstPlace(job)) job.enqueueSeq = newPlace(job, job.intakeSeq);
    move(ledger, job, "ready", { keepsPlace: true });
    return;
  }
  const returns = (job.cause?.returns ?? 0) + (passed & bitOf(next) ? 1 : 0);
  const keeps = returns >= maxReturns ? keysToKeep(ledger, job, next) : [];
  if (keeps.length === 0 && rests(ledger, job, from, next)) return;
  const cause = { ...causeAt(ledger, job, next), passed, returns };
  move(ledger, job, "blocked", { waitKey: next.key, cause });
  for (const { key, units = 1 } of keeps) {
    useOf(ledger.permit(key)).kept = { jobId: job.id, units };
    ledger.dirty.permits.add(ledger.permit(key));
  }
}

/** Wakes the front of an ordered lock. It then waits its turn at its other keys like any job. */
export function wakeFront(ledger: Ledger, job: Job, key: string): boolean {
  const [lock, ...others] = keysOf(job);
  if (lock && useOf(ledger.permit(key)).paused) {
    if (job.state === "ready") turnAway(ledger, job, lock);
    return false;
  }
  const isBlockedHere = job.state === "blocked" && job.waitKey === key;
  const next = others.find((demand) => isInTheWay(ledger, job, demand) || isContended(ledger, demand));
  if (!isBlockedHere || !next || pauseOf(ledger, job)?.paused) return wake(ledger, job, key);
  turnAway(ledger, job, next);
  return true;
}

/** Whether a job is first at an ordered lock, or is to be discarded, is found out when a slot is free for it. */
function isInTheWay(ledger: Ledger, job: Job, demand: Demand): boolean {
  if (!isOrdered(demand) && !discards(job, demand)) return obstacleTo(ledger, job, demand) !== undefined;
  return isClosed(useOf(ledger.permit(demand.key)), ledger.nowMs);
}

/**
 * A key is kept only while its job waits for one that is no slower, so that an hourly quota holds up no lock. No key has
 * two keepers, and a job keeps all of them or none, so no keeper waits for another.
 */
function keysToKeep(ledger: Ledger, job: Job, waitsAt: Demand): Demand[] {
  const useAt = ({ key }: Demand) => useOf(ledger.permit(key));
  const periodOf = (demand: Demand) => termsOf(useAt(demand), demand).perMs ?? 0;
  const demands = keysOf(job);
  const isTaken = (demand: Demand) => (useAt(demand).kept?.jobId ?? job.id) !== job.id;
  if (demands.some((demand) => isTaken(demand) || isClosed(useAt(demand), ledger.nowMs))) return [];
  return demands.filter((demand) => demand.whenTaken === "queue" && periodOf(demand) >= periodOf(waitsAt));
}

/**
 * The jobs behind this one have the same keys. If they all followed it, a whole backlog would move each time that
 * another key became the scarce one. So once the next key's line has more than it could soon start, this one rests.
 */
function rests(ledger: Ledger, job: Job, from: Demand, next: Demand): boolean {
  if (!job.cause?.isGrouped || isOrdered(next)) return false;
  const tenant = job.share.account.id;
  const name = lineOf(job, from);
  const [here, there] = [claimOf(ledger.permit(from.key), tenant), claimOf(ledger.permit(next.key), tenant)];
  const [line, ahead] = [here.lines[name], there.lines[name]];
  if (!line || !ahead || ahead.restsOn) return false;
  const use = useOf(there.permit);
  const part = (termsOf(use, next).limit * there.weight) / Math.max(use.weight, there.weight, 1e-9);
  const below = Math.max(leastInLine, Math.ceil(part / (next.units || 1)));
  if (ahead.blocked < 2 * below) return false;
  line.restsOn = { key: next.key, below };
  touchClaim(ledger, here);
  return true;
}
