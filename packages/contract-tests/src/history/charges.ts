import type { JobEvent } from "@evenkeel/core";
import { errorKinds, isFinal } from "@evenkeel/core/kit";
import { groupBy, type Indexed, type Violation } from "./records.js";

// Events may round an attempt's times to whole milliseconds, and do not say whether a returned one was prefetched.
const roundingMs = 1;

/** Each attempt ends once, and adds its cost and its failure once. */
export function* checkCharges({ jobs, eventsOf, chargedMs }: Indexed): Iterable<Violation> {
  const charge = (message: string): Violation => ({ kind: "double_charge", message });
  for (const { id, state, attempt, costMs, failures, maxAttempts } of jobs) {
    const events = eventsOf(id);
    for (const [number, ends] of groupBy(events, (event) => (event.ended ? event.attempt : undefined))) {
      if (ends.length > 1) yield charge(`Attempt ${number} of job ${id} ended ${ends.length} times.`);
    }
    if (!isFinal(state)) continue;
    const dueMs = sum(events.map(costOf));
    if (Math.abs(costMs - dueMs) > attempt * roundingMs) {
      yield charge(`Job ${id} cost ${costMs} ms, and its attempts add up to ${dueMs} ms.`);
    }
    const failed = failuresOf(events);
    if (failures !== failed || failures > maxAttempts) {
      yield charge(`Job ${id} counts ${failures} failures of ${maxAttempts}, and its events show ${failed}.`);
    }
  }

  for (const [tenant, own] of groupBy(jobs, (job) => job.tenant)) {
    const dueMs = sum(own.map((job) => job.costMs));
    const paidMs = chargedMs[tenant] ?? 0;
    if (Math.abs(paidMs - dueMs) > own.length * roundingMs) {
      yield charge(`Tenant ${tenant} was charged ${paidMs} ms, and its jobs cost ${dueMs} ms.`);
    }
  }
}

export function* checkCounts({ counts }: Indexed): Iterable<Violation> {
  for (const [name, count] of Object.entries(counts)) {
    if (count !== 0) yield { kind: "leaked_count", message: `${name} is ${count}, not 0.` };
  }
}

/** An attempt costs at least 1 ms, but a prefetched one that goes back unstarted is free. */
function costOf({ ended }: JobEvent): number {
  return ended ? Math.max(ended.slotMs, ended.cpuMs ?? 0, ended.outcome === "returned" ? 0 : 1) : 0;
}

function failuresOf(events: readonly JobEvent[]): number {
  let failures = 0;
  let wasFinal = false;
  for (const { state, ended } of events) {
    // Only a manual retry follows a final state, and it starts the count again.
    if (wasFinal) failures = 0;
    if (errorKinds.some((kind) => kind === ended?.outcome)) failures += 1;
    wasFinal = isFinal(state);
  }
  return failures;
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
