import type { JobEvent } from "@evenkeel/core";
import { groupBy, type HistoryRun, type Indexed, type Violation } from "./records.js";

/** One job has one lease and one handler at a time, and an attempt runs once. */
export function* checkOverlap({ jobs, runsOf, eventsOf }: Indexed): Iterable<Violation> {
  for (const { id } of jobs) {
    const overlap = (problem: string): Violation => ({ kind: "overlap", message: `Job ${id} ${problem}.` });
    for (const [attempt, runs] of groupBy(runsOf(id), (run) => run.attempt)) {
      if (runs.length > 1) yield overlap(`ran attempt ${attempt} ${runs.length} times`);
    }
    const running = firstExcess(runSteps(runsOf(id)), 1);
    if (running) yield overlap(`had two handlers at once: ${running}`);
    const leased = firstExcess(leaseSteps(eventsOf(id)), 1);
    if (leased) yield overlap(`had two leases at once: ${leased}`);
  }
}

/** A limit holds twice over: for the leases in the outbox, and for the handlers that really ran. */
export function* checkLimits({ limits, events, runsOf }: Indexed): Iterable<Violation> {
  for (const { name, limit, jobIds } of limits) {
    const bound = new Set(jobIds);
    const holders = {
      leases: firstExcess(leaseSteps(events.filter(({ jobId }) => bound.has(jobId))), limit),
      handlers: firstExcess(runSteps([...bound].flatMap(runsOf)), limit),
    };
    for (const [what, names] of Object.entries(holders)) {
      if (!names) continue;
      yield { kind: "limit_passed", message: `${name} allows ${limit}, and had these ${what}: ${names}.` };
    }
  }
}

interface Step {
  jobId: string;
  attempt: number;
  begins: boolean;
}

function leaseSteps(events: readonly JobEvent[]): Step[] {
  return events
    .filter(({ state, ended }) => state === "running" || ended)
    .map(({ jobId, attempt, state }) => ({ jobId, attempt, begins: state === "running" }));
}

// At one instant, ends come before starts. A run of no length still has to begin before it ends.
function runSteps(runs: readonly HistoryRun[]): Step[] {
  return runs
    .flatMap(({ jobId, attempt, startedAtMs, endedAtMs }) => [
      { jobId, attempt, begins: true, atMs: startedAtMs, rank: 1 },
      { jobId, attempt, begins: false, atMs: endedAtMs, rank: endedAtMs > startedAtMs ? 0 : 2 },
    ])
    .sort((a, b) => a.atMs - b.atMs || a.rank - b.rank);
}

/** Names the holders at the first moment when there are too many. */
function firstExcess(steps: readonly Step[], limit: number): string | undefined {
  const holders = new Set<string>();
  for (const { jobId, attempt, begins } of steps) {
    const holder = `${jobId} attempt ${attempt}`;
    if (begins) holders.add(holder);
    else holders.delete(holder);
    if (holders.size > limit) return [...holders].join(", ");
  }
  return undefined;
}
