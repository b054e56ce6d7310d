import type { KeyUse } from "../ledger/key-records.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { type Cause, reasonFor } from "../lifecycle/cause.js";
import { type Demand, discards, groupedLineOf, isOrdered, keysOf } from "./job-keys.js";
import { claimOf, useOf } from "./key-state.js";
import { isClosed, obstacleTo, opensAtMs, roomOf, termsOf } from "./room.js";

/** A tenant whose jobs each have other keys beside this one would otherwise have a line for every job. */
const maxLinesOfClaim = 12;

/** The key at which a job that has come due must wait, or be discarded. Without one, it is ready. */
export function keyToWaitAt(ledger: Ledger, job: Job): Demand | undefined {
  const demands = keysOf(job);
  const [first] = demands;
  if (!first || isOrdered(first)) return first;
  // A job whose attempt is ending has yet to return its own permits.
  const own = job.state === "running" ? 1 : 0;
  const stops = demands.filter((demand) => {
    if (!discards(job, demand)) return obstacleTo(ledger, job, demand) !== undefined;
    const permit = ledger.permit(demand.key);
    if (isClosed(useOf(permit), ledger.nowMs)) return true;
    return !job.rules?.lock && roomOf(permit, demand, ledger.nowMs) + own < 1;
  });
  // It skips a line that is empty, so a generous limit costs next to nothing.
  const [stop] = stops;
  if (stop && discards(job, stop)) return stop;
  const lines = stop
    ? stops.filter((demand) => !discards(job, demand))
    : demands.filter((demand) => isContended(ledger, demand));
  return fullestOf(ledger, lines);
}

/** Of the keys that a job could wait at, the one that is likely to be the scarcest, since that is the one to share by weight. */
export function fullestOf(ledger: Ledger, demands: readonly Demand[]): Demand | undefined {
  if (demands.length < 2) return demands[0];
  const fullness = (demand: Demand) => {
    const permit = ledger.permit(demand.key);
    const use = useOf(permit);
    if (isClosed(use, ledger.nowMs)) return Infinity;
    return (use.readyUnits - roomOf(permit, demand, ledger.nowMs)) / termsOf(use, demand).limit;
  };
  return demands.reduce((fullest, demand) => (fullness(demand) > fullness(fullest) ? demand : fullest));
}

/** Whether others wait in line for the key. */
export function isContended(ledger: Ledger, demand: Demand): boolean {
  return demand.whenTaken === "queue" && useOf(ledger.permit(demand.key)).blocked > 0;
}

/** What is stored with a job that is blocked on a key. */
export function causeAt(ledger: Ledger, job: Job, demand: Demand): Cause {
  const permit = ledger.permit(demand.key);
  const cause = waitAt(useOf(permit), demand, ledger.nowMs) ?? { code: "lock_held", key: demand.label };
  // The message is stored, since clients of earlier releases read the cause and have no wording for the newer codes.
  if (cause.code !== "lock_held") cause.message = reasonFor(cause).message;
  if (keysOf(job).length > 1 && !isOrdered(demand)) {
    const { lines } = claimOf(permit, job.share.account.id);
    if (groupedLineOf(job) in lines || Object.keys(lines).length < maxLinesOfClaim) cause.isGrouped = true;
  }
  return cause;
}

/** Why a job waits at a key, unless that is for the key's holders. `untilMs` is the soonest that it could start. */
export function waitAt(use: KeyUse, demand: Demand, nowMs: number): Cause | undefined {
  if (use.paused) return { code: "key_paused", key: demand.label };
  if (demand.perMs === undefined && !isClosed(use, nowMs)) return undefined;
  return { code: "rate_limited", key: demand.label, untilMs: opensAtMs(use, demand, nowMs) };
}
