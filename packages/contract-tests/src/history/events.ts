import type { JobEvent } from "@evenkeel/core";
import type { HistoryJob, Indexed, Violation } from "./records.js";

/** The outbox tells each job's whole story, and each sink has heard that story and no other. */
export function* checkEvents({ jobs, events, eventsOf, sinks }: Indexed): Iterable<Violation> {
  const missing = (message: string): Violation => ({ kind: "missing_event", message });
  for (const job of jobs) {
    const gap = gapIn(job, eventsOf(job.id));
    if (gap) yield missing(`Job ${job.id} ${gap}.`);
  }

  const stored = new Set(events.map(nameOf));
  for (const [sink, delivered] of Object.entries(sinks)) {
    const heard = new Set(delivered.map(nameOf));
    for (const name of stored) if (!heard.has(name)) yield missing(`${sink} never got ${name}.`);
    for (const name of heard)
      if (!stored.has(name)) yield missing(`The outbox lacks ${name}, which ${sink} got.`);
  }
}

const nameOf = ({ jobId, seq, state }: Pick<JobEvent, "jobId" | "seq" | "state">) =>
  `event ${seq} (${state}) of job ${jobId}`;

function gapIn(job: HistoryJob, events: readonly JobEvent[]): string | undefined {
  if (events.some(({ seq }, index) => seq !== index + 1)) {
    return `has the events ${events.map(({ seq }) => seq).join(", ")}`;
  }
  const last = events.at(-1)?.state;
  if (last !== job.state) return `is ${job.state}, and its last event says ${last ?? "nothing"}`;
  for (let attempt = 1; attempt <= job.attempt; attempt++) {
    const own = events.filter((event) => event.attempt === attempt);
    if (!own.some(({ state }) => state === "running"))
      return `has no event for the start of attempt ${attempt}`;
    const isOver = attempt < job.attempt || job.state !== "running";
    if (isOver && !own.some(({ ended }) => ended)) return `has no event for the end of attempt ${attempt}`;
  }
  return undefined;
}
