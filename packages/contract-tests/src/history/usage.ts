import type { AttemptEnd, JobEvent, UsageRow } from "@evenkeel/core";
import { errorKinds } from "@evenkeel/core/kit";
import { groupBy, type Indexed, type Violation } from "./records.js";

const groupOf = ({ tenant, name, queue, size }: UsageRow | JobEvent) => `${tenant}/${name}/${queue}/${size}`;

/** In whole microseconds, in which sums are exact. */
const totalMs = (values: readonly number[]) =>
  values.reduce((us, ms) => us + Math.round(ms * 1_000), 0) / 1_000;

/** The usage ledger has every attempt once, and exactly what the jobs cost. */
export function* checkUsage({ usage, jobs, events }: Indexed): Iterable<Violation> {
  if (!usage) return;
  const wrong = (of: string, what: string, inLedger: number, due: number): Violation => ({
    kind: "wrong_usage",
    message: `The ledger has ${inLedger} as the ${what} of ${of}, and should have ${due}.`,
  });

  for (const tenant of new Set([...usage, ...jobs].map((each) => each.tenant))) {
    const costOf = (all: readonly { tenant?: string; costMs: number }[]) =>
      totalMs(all.filter((each) => each.tenant === tenant).map((each) => each.costMs));
    if (costOf(usage) !== costOf(jobs)) yield wrong(`${tenant}`, "costMs", costOf(usage), costOf(jobs));
  }

  const rows = groupBy(usage, groupOf);
  const ends = groupBy(endsOf(events), (end) => end.group);
  for (const group of new Set([...rows.keys(), ...ends.keys()])) {
    const own = ends.get(group) ?? [];
    const count = (outcomes: readonly string[]) => own.filter((end) => outcomes.includes(end.outcome)).length;
    const due = {
      attempts: own.length,
      succeeded: count(["succeeded"]),
      failed: count([...errorKinds, "discarded"]),
      slotMs: totalMs(own.map((end) => end.slotMs)),
      cpuMs: totalMs(own.map((end) => end.cpuMs ?? 0)),
    };
    // Events do not say whether an attempt that came back unused was prefetched, in which case it does not count.
    const unsure = own.filter((end) => end.outcome === "returned" && end.slotMs === 0).length;
    for (const what of ["attempts", "succeeded", "failed", "slotMs", "cpuMs"] as const) {
      const inLedger = totalMs((rows.get(group) ?? []).map((row) => row[what]));
      const least = due[what] - (what === "attempts" ? unsure : 0);
      if (inLedger < least || inLedger > due[what]) yield wrong(group, what, inLedger, due[what]);
    }
  }
}

/** An attempt belongs to the size at which it started. The event of its end may have the larger one of its retry. */
function endsOf(events: readonly JobEvent[]): (AttemptEnd & { group: string })[] {
  const groups = new Map<string, string>();
  return events.flatMap((event) => {
    if (event.state === "running") groups.set(event.jobId, groupOf(event));
    return event.ended ? [{ ...event.ended, group: groups.get(event.jobId) ?? groupOf(event) }] : [];
  });
}
