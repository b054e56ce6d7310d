import { limits } from "@evenkeel/core";
import type { Indexed, Violation } from "./records.js";

/** Only an attempt that can gives way, after `preemptAfterMs`, with no failure, and few lose their work. */
export function* checkGivingWay({
  jobs,
  eventsOf,
  runsOf,
  trees,
  preemptAfterMs = 0,
}: Indexed): Iterable<Violation> {
  const stepped = new Set(
    trees &&
      [...trees.steps.filter(({ sign }) => sign === "ran"), ...trees.spawns].map(
        (note) => `${note.attempt} ${note.jobId}`,
      ),
  );
  for (const { id, preemptible } of jobs) {
    const wrong = (problem: string): Violation => ({
      kind: "wrong_preemption",
      message: `Job ${id} ${problem}.`,
    });
    const events = eventsOf(id);
    const signalled = new Set(
      runsOf(id).flatMap(({ attempt, wasPreempted }) => (wasPreempted ? attempt : [])),
    );
    if (signalled.size > 0 && !preemptible) yield wrong("had its signal aborted, and is not preemptible");
    let losses = 0;
    for (const { attempt, at, state, ended } of events) {
      if (ended?.outcome === "error" && signalled.has(attempt))
        yield wrong(`failed attempt ${attempt} because it gave way`);
      if (ended?.outcome === "preempted") {
        if (state === "failed") yield wrong(`failed as attempt ${attempt} gave way`);
        if (!preemptible && !stepped.has(`${attempt} ${id}`))
          yield wrong(`gave way in attempt ${attempt}, which was not preemptible and began no step`);
        const startedAt =
          events.find((event) => event.attempt === attempt && event.state === "running")?.at ?? at;
        const ranMs = at.getTime() - startedAt.getTime();
        // Events have whole milliseconds.
        if (ranMs + 1 < preemptAfterMs) yield wrong(`gave way after only ${ranMs} ms`);
        if (signalled.has(attempt) && ++losses > limits.preemptions)
          yield wrong(`lost its work ${losses} times`);
      }
      // A manual retry starts the count again.
      if (state === "failed" || state === "cancelled") losses = 0;
    }
  }
}
