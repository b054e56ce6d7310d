import { estimateMsOf } from "../fairness/estimates.js";
import { weightNow } from "../fairness/standing.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Claim, Job, Permit } from "../ledger/records.js";
import { type Demand, groupedLineOf, isOrdered, keysOf, lineOf } from "./job-keys.js";
import { isGlobalKey } from "./key-names.js";
import { claimOf, laneName, liftedTo, touchClaim, turnOf, useOf } from "./key-state.js";
import { noUnits } from "./rate-window.js";
import { offerOf, termsOf } from "./room.js";

// The counts of waiting jobs that keys and claims keep. `move` calls these as a job enters and leaves a state.

/** For how long room stays on offer while none of the jobs that it went to starts. */
export const offerMs = 3_000;

/** What a job's start is likely to add to its tenant's tag at a key, before the division by weight. */
export function costOf(job: Job, demand: Demand): number {
  return demand.units ?? estimateMsOf(job.share, job.rules?.estCostMs);
}

export function enterKeys(ledger: Ledger, job: Job, wasInLine: boolean): void {
  if (!wasInLine) catchUp(ledger, job);
  for (const demand of keysOf(job)) {
    if (isOrdered(demand)) continue;
    if (job.state === "ready") enterReady(ledger, job, demand, activeClaim(ledger, job, demand), wasInLine);
    else if (job.waitKey === demand.key) enterLine(job, demand, activeClaim(ledger, job, demand));
  }
}

/** True when the job was ready, or in a claim's line. */
export function leaveKeys(ledger: Ledger, job: Job): boolean {
  let wasInLine = false;
  for (const demand of keysOf(job)) {
    const permit = ledger.permit(demand.key);
    if (permit.use?.kept?.jobId === job.id) stopKeeping(ledger, permit);
    if (isOrdered(demand) || (job.state !== "ready" && job.waitKey !== demand.key)) continue;
    const claim = claimOf(permit, job.share.account.id);
    if (job.state === "ready") leaveReady(ledger, job, demand, claim);
    else leaveLine(ledger, job, demand, claim);
    if (isEmpty(claim.ready) && isEmpty(claim.lines)) setWeight(claim, 0);
    if (useOf(permit).blocked > 0) permit.unsettled = true;
    touchClaim(ledger, claim);
    wasInLine = true;
  }
  return wasInLine;
}

export function stopKeeping(ledger: Ledger, permit: Permit): void {
  useOf(permit).kept = null;
  permit.unsettled = true;
  ledger.dirty.permits.add(permit);
}

export function setWeight(claim: Claim, weight: number): void {
  const use = useOf(claim.permit);
  // A key with no waiting job sheds the rounding errors of this running sum.
  use.weight = weight === 0 && use.blocked + use.ready === 0 ? 0 : use.weight + weight - claim.weight;
  claim.weight = weight;
}

/** Idle time earns no credit, and a debt is remembered. A tenant whose jobs wait at another of their keys is not idle. */
function catchUp(ledger: Ledger, job: Job): void {
  const demands = keysOf(job);
  if (job.state === "blocked" && !demands.some((each) => each.key === job.waitKey && !isOrdered(each)))
    return;
  const claims = demands.flatMap((each) =>
    isOrdered(each) ? [] : claimOf(ledger.permit(each.key), job.share.account.id),
  );
  const idle = claims.filter(({ weight }) => weight === 0);
  if (idle.length === 0) return;
  if (idle.length < claims.length && claims.some(({ lines }) => groupedLineOf(job) in lines)) return;
  for (const claim of idle) {
    const { clock } = useOf(claim.permit);
    Object.assign(claim, { isNew: claim.tag <= clock, tag: liftedTo(claim, clock), seq: job.intakeSeq });
    touchClaim(ledger, claim);
  }
}

function activeClaim(ledger: Ledger, job: Job, { key, limit, perMs }: Demand): Claim {
  const { account } = job.share;
  const claim = claimOf(ledger.permit(key), account.id);
  const use = useOf(claim.permit);
  setWeight(claim, weightNow(ledger, account));
  if (use.terms?.limit !== limit || use.terms.perMs !== perMs) use.terms = { limit, perMs };
  touchClaim(ledger, claim);
  return claim;
}

function enterReady(ledger: Ledger, job: Job, demand: Demand, claim: Claim, isWoken: boolean): void {
  const { share, priority } = job;
  const use = useOf(claim.permit);
  const units = demand.units ?? 1;
  // At a tenant's own rate limit, its other lanes would take the room that was saved up before this job had a slot.
  const hasRivals = isGlobalKey(demand.key) || (isWoken && demand.perMs !== undefined);
  // A share that is parked now would only keep the room from others.
  if (hasRivals && share.account.reviewed?.mayStart !== false) {
    if (!ledger.queues.get(share.lane.queue)?.paused) addToOffer(ledger, demand, claim);
  }
  const lane = laneName(share.lane);
  const own = claim.ready[lane] ?? { ...noneReady, priority, movedAtMs: ledger.nowMs };
  claim.ready[lane] = own;
  if (priority > own.priority) Object.assign(own, { priority, urgentUnits: own.units });
  if (priority < own.priority) own.urgentUnits += units;
  own.jobs += 1;
  own.units += units;
  own.cost += costOf(job, demand);
  use.ready += 1;
  use.readyUnits += units;
}

export const noneReady = { jobs: 0, units: 0, cost: 0, urgentUnits: 0, isFull: false };

function addToOffer({ nowMs }: Ledger, demand: Demand, claim: Claim): void {
  const use = useOf(claim.permit);
  const units = demand.units ?? 1;
  const turn = turnOf(claim);
  const latestMs = nowMs + Math.max(offerMs, termsOf(use, demand).perMs ?? 0);
  const untilMs = nowMs + offerMs;
  const offer = offerOf(use, nowMs) ?? { units: 0, horizon: turn, level: turn, untilMs, latestMs };
  use.offer = offer;
  offer.units += units;
  offer.horizon = Math.max(offer.horizon, turn);
}

function leaveReady({ nowMs }: Ledger, job: Job, demand: Demand, claim: Claim): void {
  const lane = laneName(job.share.lane);
  const own = claim.ready[lane];
  // A job that an earlier release made ready was never counted.
  if (!own) return;
  const use = useOf(claim.permit);
  const units = demand.units ?? 1;
  // A tenant that could not use its turn, say because it was paused, has earned no more credit than an idle one.
  if (own.isFull && nowMs - own.movedAtMs > offerMs) claim.tag = liftedTo(claim, use.clock);
  own.cost = Math.max(0, own.cost - (demand.units ?? own.cost / own.jobs));
  own.jobs -= 1;
  own.units = Math.max(0, own.units - units);
  if (job.priority < own.priority) own.urgentUnits = Math.max(0, own.urgentUnits - units);
  own.isFull = false;
  own.movedAtMs = nowMs;
  if (own.jobs === 0) delete claim.ready[lane];
  use.ready = Math.max(0, use.ready - 1);
  use.readyUnits = use.ready === 0 ? 0 : use.readyUnits - units;
  const offer = offerOf(use, nowMs);
  if (!offer) return;
  offer.units -= units;
  offer.untilMs = Math.min(offer.latestMs, nowMs + offerMs);
  if (use.ready === 0 || offer.units <= noUnits) use.offer = null;
}

function enterLine(job: Job, demand: Demand, claim: Claim): void {
  const { limit, perMs, units = 1 } = demand;
  const { priority } = job;
  const use = useOf(claim.permit);
  const name = lineOf(job, demand);
  const lane = laneName(job.share.lane);
  const line = claim.lines[name] ?? { lane, limit, perMs, blocked: 0, units, priority };
  claim.lines[name] = line;
  const own = claim.ready[lane];
  const overtakes = own !== undefined && priority < own.priority;
  if (overtakes) own.isFull = false;
  // A job that only joins the end of a line changes nobody's turn, so a flood at a closed key wakes nothing.
  if (line.blocked === 0 || priority < line.priority || overtakes || job.attempt > 0 || job.cause?.passed)
    claim.permit.unsettled = true;
  line.priority = Math.min(line.priority, priority);
  line.blocked += 1;
  if (use.blocked === 0) use.isScarce = true;
  use.blocked += 1;
  use.highestLimit = Math.max(use.highestLimit, limit);
}

function leaveLine(ledger: Ledger, job: Job, demand: Demand, claim: Claim): void {
  const name = lineOf(job, demand);
  const line = claim.lines[name];
  if (!line) return;
  const use = useOf(claim.permit);
  line.blocked -= 1;
  if (line.blocked === 0) delete claim.lines[name];
  use.blocked = Math.max(0, use.blocked - 1);
  if (use.blocked === 0) Object.assign(use, { highestLimit: 0, isScarce: false, opensAtMs: null });
  if (!job.cause?.isGrouped) return;
  for (const { key } of keysOf(job)) {
    const other = ledger.permit(key).claims?.get(claim.tenant);
    const resting = other?.lines[name];
    if (!other || resting?.restsOn?.key !== demand.key || line.blocked >= resting.restsOn.below) continue;
    resting.restsOn = undefined;
    other.permit.unsettled = true;
    touchClaim(ledger, other);
  }
}

function isEmpty(record: object): boolean {
  for (const _ in record) return false;
  return true;
}
