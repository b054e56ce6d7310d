import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { EvenkeelError, type JobStatus, limits, type Service } from "@evenkeel/core";
import { Bell, Pace } from "@evenkeel/core/internal";
import { checkWaitOptions, isOutage } from "@evenkeel/core/kit";
import type { RequestOf, ResponseOf } from "./definition.js";
import { encodeJob } from "./job-codec.js";

type Batch = ResponseOf<"readJobs">;

// One more job of the largest kind still leaves a message under gRPC's usual 4 MiB.
const batchChars = 256 * 1024;

// This thread also dispatches jobs, so all calls together begin about 4,000 waits a second. A call books only its next
// few, so a small one is not kept waiting by the large ones, and no rest is so long that a call could miss its deadline.
const idsAtOnce = 40;
const sliceMs = 10;
const pace = new Pace(5 * sliceMs, 20 * sliceMs);

/** The messages that answer `ReadJobs`. Each job is asked of the service by itself, so a token's limits hold for each. */
export async function* answerReadJobs(
  service: Service,
  { ids, waitMs, withoutOutlook }: RequestOf<"readJobs">,
  signal: AbortSignal,
): AsyncGenerator<Batch> {
  if (ids.length > limits.pageSize) {
    const message = `ids may list up to ${limits.pageSize} jobs, but lists ${ids.length}.`;
    throw new EvenkeelError("invalid_input", message, { field: "ids" });
  }
  const { timeoutMs = Number.POSITIVE_INFINITY } = checkWaitOptions({ timeout: waitMs });
  const askedAt = performance.now();
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const bell = new Bell();
  const found: JobStatus[] = [];
  const refused: string[] = [];
  let outage: unknown;
  const distinct = new Set(ids);
  for (const [index, id] of [...distinct].entries()) {
    if (index > 0 && index % idsAtOnce === 0)
      await sleep(waitMs === undefined ? 0 : pace.book("waits", sliceMs));
    if (signal.aborted) break;
    (waitMs === undefined
      ? service.status(id, { outlook: !withoutOutlook })
      : service.settled(id, { signal: ending.signal })
    )
      .then(
        (job) => found.push(job),
        (error: unknown) => {
          if (isOutage(error)) outage = error;
          else refused.push(id);
        },
      )
      .then(bell.ring);
  }

  // However long the rests were, the jobs that came last must have time to be read.
  const endAt = Math.max(askedAt + timeoutMs, performance.now() + Math.min(timeoutMs, 1_000));
  signal.addEventListener("abort", bell.ring);
  try {
    for (let left = distinct.size; left > 0 && !signal.aborted; ) {
      if (found.length + refused.length > 0) {
        const batch = { jobs: takeBatch(found), refusedIds: refused.splice(0) };
        left -= batch.jobs.length + batch.refusedIds.length;
        yield batch;
        continue;
      }
      if (outage) throw outage;
      if (performance.now() >= endAt) return;
      await bell.wait(Math.min(endAt - performance.now(), 60_000));
      // One read of the database answers many of the jobs, and they should all go in one message.
      await new Promise(setImmediate);
    }
  } finally {
    ending.abort();
  }
}

function takeBatch(found: JobStatus[]): Batch["jobs"] {
  const jobs: Batch["jobs"] = [];
  let chars = 0;
  for (const status of found) {
    const job = encodeJob(status);
    jobs.push(job);
    const texts = [
      job.inputJson,
      job.outputJson,
      job.progressJson,
      ...job.errors.flatMap((error) => [error.message, error.stack]),
    ];
    for (const text of texts) chars += text?.length ?? 0;
    if (chars >= batchChars) break;
  }
  found.splice(0, jobs.length);
  return jobs;
}
