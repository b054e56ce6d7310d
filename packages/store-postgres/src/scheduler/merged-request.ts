import type { Credit, Meter, OnDemandLane, Report, Resume, RoundRequest, RoundResult } from "@evenkeel/core";
import { jobsPerRound } from "@evenkeel/core/internal";

/** The requests that one round serves: this replica's own, and those that other replicas have passed to it. */
export interface MergedRequest {
  leaseMs: number;
  meter: Meter | undefined;
  maxLagMs: number;
  maxIntake: number;
  onDemand: readonly OnDemandLane[] | undefined;
  resumes: readonly Resume[];
  reports: readonly Report[];
  credits: readonly Credit[];
}

const maxReports = 2_000;
const maxCredits = 1_000;

/** How many of the first requests can share a round. */
export function countMergeable(requests: readonly RoundRequest[]): number {
  const [first] = requests;
  let [reports, credits] = [0, 0];
  const count = requests.findIndex((request, index) => {
    reports += request.reports?.length ?? 0;
    for (const credit of request.credits ?? []) credits += credit.count;
    const isAlike = request.leaseMs === first?.leaseMs && request.meter === first.meter;
    return index > 0 && (!isAlike || reports > maxReports || credits > maxCredits);
  });
  return count < 0 ? requests.length : count;
}

export function merge(requests: readonly RoundRequest[]): MergedRequest {
  return {
    leaseMs: requests[0]?.leaseMs ?? 0,
    meter: requests[0]?.meter,
    maxLagMs: Math.min(...requests.map((request) => request.maxLagMs ?? 0)),
    maxIntake: Math.min(jobsPerRound, ...requests.map((request) => request.maxIntake ?? Infinity)),
    onDemand: requests.flatMap((request) => request.onDemand ?? []),
    resumes: requests.flatMap((request) => request.resumes ?? []),
    reports: requests.flatMap((request) => request.reports ?? []),
    credits: requests.flatMap((request) => request.credits?.filter((credit) => credit.count > 0) ?? []),
  };
}

/** Each request's part of a round's result. `endedIds` names the job of each attempt that ended. */
export function split(
  requests: readonly RoundRequest[],
  whole: RoundResult,
  endedIds: readonly string[],
): RoundResult[] {
  if (requests.length === 1) return [whole];
  const keyOf = (workerId: string, prefetch = false) => `${prefetch} ${workerId}`;
  const spenders = new Map<string, { part: RoundResult; left: number }[]>();
  const reporters = new Map<string, RoundResult>();
  let first = 0;
  const parts = requests.map(({ reports = [], credits = [] }) => {
    const verdicts = whole.verdicts.slice(first, first + reports.length);
    const part: RoundResult = { ...whole, verdicts, assignments: [], ended: [] };
    first += reports.length;
    for (const { jobId } of reports) reporters.set(jobId, part);
    for (const { workerId, prefetch, count } of credits) {
      const key = keyOf(workerId, prefetch);
      if (!spenders.get(key)?.push({ part, left: count })) spenders.set(key, [{ part, left: count }]);
    }
    return part;
  });
  for (const assignment of whole.assignments) {
    // Credits are spent in their order, so a worker's jobs fill its earlier credits first.
    const spender = spenders
      .get(keyOf(assignment.workerId, assignment.prefetched))
      ?.find(({ left }) => left > 0);
    if (!spender) throw new Error("A round assigned a job that no credit had asked for.");
    spender.left -= 1;
    spender.part.assignments.push(assignment);
  }
  for (const [index, ended] of whole.ended.entries())
    (reporters.get(endedIds[index] ?? "") ?? parts[0])?.ended.push(ended);
  return parts;
}
