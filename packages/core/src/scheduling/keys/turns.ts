import type { Line, Terms } from "../ledger/key-records.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Claim, Job, Permit } from "../ledger/records.js";
import { Heap } from "../planner/heap.js";
import { stopKeeping } from "./claims.js";
import { type Demand, discards, keysOf } from "./job-keys.js";
import { isGlobalKey } from "./key-names.js";
import { isOpen, touchClaim, turnOf, useOf } from "./key-state.js";
import { noUnits } from "./rate-window.js";
import { horizonOf, isClosed, obstacleTo, offerOf, opensAtMs, roomOf, termsOf } from "./room.js";
import { passOn } from "./several-keys.js";

// A key wakes its waiters in the order of their tenants' turns, and no more than could start. The store reads the first
// claims, then the first jobs of their lines. Like the planner's forecast, the counts only decide how much is read.

const maxClaims = 100;
const maxOfLine = 250;
const maxOfKey = 1_000;
const retryMs = 10;
const recheckMs = 1_000;

/** The first jobs of one line. */
export interface LineFront {
  claim: Claim;
  name: string;
  line: Line;
  /** How many to read. */
  count: number;
  jobs: Job[];
}

export function claimsToRead(permit: Permit, nowMs: number): number {
  const { terms, window } = useOf(permit);
  if (!terms) return 4;
  const room = freeRoom(permit, terms, nowMs);
  // The units of a rate limit's next jobs are not known yet.
  if (terms.perMs !== undefined) return room >= terms.limit / 50 || window.length === 0 ? maxClaims : 8;
  return Math.min(maxClaims, Math.ceil(room) + 1);
}

export function frontsToRead(permit: Permit, claims: readonly Claim[], nowMs: number): LineFront[] {
  const totalWeight = claims.reduce((sum, claim) => sum + weightOf(claim), 0);
  return claims.flatMap((claim) => {
    const open = Object.entries(claim.lines).filter(([, line]) => isOpen(claim, line));
    const part = weightOf(claim) / totalWeight;
    return open.map(([name, line]) => {
      const isRate = line.perMs !== undefined;
      const ahead = isRate ? (horizonOf(permit, line, nowMs) - turnOf(claim)) * weightOf(claim) : 0;
      const jobs = Math.max(freeRoom(permit, line, nowMs) * part, ahead) / Math.max(line.units, noUnits);
      const most = Math.min(maxOfLine, (maxOfKey * part) / open.length);
      // One more tells a rate limit when it next opens.
      const count = Math.max(1, Math.ceil(Math.min(jobs, most)) + (isRate ? 1 : 0));
      return { claim, name, line, count: Math.min(count, line.blocked), jobs: [] };
    });
  });
}

/**
 * Wakes what it can of `fronts`. `last` is the last claim that was read, if there may be more. It leaves the key
 * unsettled when the next choice depends on something that was not read.
 */
export function serveTurns(ledger: Ledger, permit: Permit, fronts: readonly LineFront[], last?: Turn): void {
  const use = useOf(permit);
  // Another key may have passed it a job since its lines were read.
  const wasUnsettled = permit.unsettled;
  use.offer = offerOf(use, ledger.nowMs);
  use.opensAtMs = null;
  // The lines of a closed key were not read.
  use.isOwedPass = isClosed(use, ledger.nowMs);
  const turns = [...groupByClaim(fronts)].map(([claim, lines]) => ({ ...turnAt(claim), claim, lines }));
  const order = new Heap(turns, compareTurns);
  const pass: Pass = { ledger, permit, savedFor: new Set(), promised: 0, hasMoved: false };
  serveKeeper(pass);
  let isCutShort = false;
  for (let next = order.top; next && !isCutShort; next = order.top) {
    const { claim } = next;
    next.lines = next.lines.filter((front) => mayServe(pass, front));
    const [front] = next.lines.sort(byFirstJob);
    const job = front?.jobs[0];
    if (!front) order.dropTop();
    else if (!job || (last && compareTurns(next, last) > 0)) isCutShort = true;
    else {
      serve(pass, front, job);
      Object.assign(next, turnAt(claim));
      order.topChanged();
    }
  }
  const isSaving = pass.savedFor.size > 0;
  // Claims that were not read have a later turn, so they wait behind a job that the key is saving up for, unless they
  // may give a higher limit than it does.
  const stopsAll = pass.savedFor.has(termsName(pass, { ...use.terms, limit: use.highestLimit }));
  if (isSaving || !isCutShort) use.isScarce = isSaving;
  permit.unsettled = wasUnsettled || (pass.hasMoved && (isCutShort || (last !== undefined && !stopsAll)));
  // Whatever else is to wake the key, a pass that has left an open line behind never ends without a timer.
  if (isCutShort) use.opensAtMs = Math.min(use.opensAtMs ?? Infinity, ledger.nowMs + retryMs);
  else if (isSaving || last) use.opensAtMs ??= ledger.nowMs + recheckMs;
  ledger.dirty.permits.add(permit);
}

export interface Turn {
  turn: number;
  seq: number;
}

interface Pass {
  ledger: Ledger;
  permit: Permit;
  /** The terms under which the job whose turn it is has no room. No later job may take what it is waiting for. */
  savedFor: Set<string>;
  /** What this pass has woken at a tenant's own key, where a lock or a concurrency key makes no offers. */
  promised: number;
  hasMoved: boolean;
}

function serve(pass: Pass, { claim, line }: LineFront, job: Job): void {
  const { ledger, permit } = pass;
  const use = useOf(permit);
  const demand = demandAt(job, permit);
  if (!demand) throw new Error(`Job ${job.id} waits for a key that it does not have.`);
  line.units = demand.units ?? 1;
  line.priority = job.priority;
  touchClaim(ledger, claim);
  // One that asked to be discarded waits only while its key is closed.
  const obstacle = discards(job, demand) ? undefined : obstacleTo(ledger, job, demand, pass.promised);
  const own = claim.ready[line.lane];
  if (obstacle === "own" && own) own.isFull = true;
  else if (obstacle) {
    pass.savedFor.add(termsName(pass, line));
    // If the jobs that were just woken do not start, the next round gives the tenant's other lanes their chance.
    if (obstacle === "offer" && pass.promised > 0) use.opensAtMs = ledger.nowMs;
    else
      noteOpening(
        pass,
        demand,
        (use.kept?.units ?? 0) + (obstacle === "offer" ? (use.offer?.units ?? 0) : 0),
      );
    return;
  } else {
    passOn(ledger, job, demand);
    if (job.state === "ready" && !isGlobalKey(permit.key)) pass.promised += line.units;
  }
  pass.hasMoved = true;
}

/** The job that room is kept for needs no turn: it has had one. */
function serveKeeper(pass: Pass): void {
  const { ledger, permit } = pass;
  const use = useOf(permit);
  if (!use.kept) return;
  const job = ledger.jobs.get(use.kept.jobId);
  const demand = job && demandAt(job, permit);
  if (job?.state !== "blocked" || !demand) stopKeeping(ledger, permit);
  else if (isClosed(use, ledger.nowMs)) {
    for (const { key } of keysOf(job))
      if (useOf(ledger.permit(key)).kept?.jobId === job.id) stopKeeping(ledger, ledger.permit(key));
  } else if (job.waitKey !== permit.key) return;
  else if (obstacleTo(ledger, job, demand)) noteOpening(pass, demand, 0);
  else {
    passOn(ledger, job, demand);
    pass.hasMoved = true;
  }
}

function noteOpening({ ledger, permit }: Pass, demand: Demand, beside: number): void {
  const use = useOf(permit);
  const atMs = opensAtMs(use, demand, ledger.nowMs, beside);
  if (atMs > ledger.nowMs) use.opensAtMs = Math.min(use.opensAtMs ?? Infinity, atMs);
}

function mayServe(pass: Pass, front: LineFront): boolean {
  const { claim, name, line, jobs } = front;
  // Another key's pass may have moved a job since it was read.
  while (jobs[0] && (jobs[0].state !== "blocked" || jobs[0].waitKey !== pass.permit.key)) jobs.shift();
  if (claim.lines[name] !== line || !isOpen(claim, line) || pass.savedFor.has(termsName(pass, line)))
    return false;
  if (jobs.length > 0 || line.perMs !== undefined) return true;
  // There is no need to read on to know that the next job has no room.
  const { ledger, permit } = pass;
  if (freeRoom(permit, line, ledger.nowMs) - pass.promised >= 1) return true;
  if (pass.promised > 0) useOf(permit).opensAtMs = ledger.nowMs;
  pass.savedFor.add(termsName(pass, line));
  return false;
}

function termsName({ permit }: Pass, line: Terms): string {
  const { limit, perMs } = termsOf(useOf(permit), line);
  return `${limit}/${perMs}`;
}

function freeRoom(permit: Permit, terms: Pick<Line, "limit" | "perMs">, nowMs: number): number {
  return Math.max(0, roomOf(permit, terms, nowMs) - (offerOf(useOf(permit), nowMs)?.units ?? 0));
}

function demandAt(job: Job, permit: Permit): Demand | undefined {
  return keysOf(job).find(({ key }) => key === permit.key);
}

function groupByClaim(fronts: readonly LineFront[]): Map<Claim, LineFront[]> {
  const groups = new Map<Claim, LineFront[]>();
  for (const front of fronts) groups.set(front.claim, [...(groups.get(front.claim) ?? []), front]);
  return groups;
}

/** A line whose next job was not read comes first, since that job could be the tenant's best. */
function byFirstJob({ jobs: [a] }: LineFront, { jobs: [b] }: LineFront): number {
  if (!a || !b) return Number(a !== undefined) - Number(b !== undefined);
  return a.priority - b.priority || a.intakeSeq - b.intakeSeq;
}

const weightOf = (claim: Claim) => claim.weight || 1;
export const turnAt = (claim: Claim): Turn => ({ turn: turnOf(claim), seq: claim.seq });
const compareTurns = (a: Turn, b: Turn) => a.turn - b.turn || a.seq - b.seq;
