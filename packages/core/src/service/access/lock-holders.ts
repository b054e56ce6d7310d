import { hasCode } from "../../errors.js";
import type { JobStatus, Reason } from "../../jobs/status.js";
import type { EventStream } from "../../ports/service.js";

// An admin may give a tenant's job a global key. The job that holds it may then be another tenant's.

/** Takes out of each reason a lock's holder that `readJob` does not find. */
export async function hideHolders(
  jobs: JobStatus[],
  readJob: (id: string) => Promise<unknown>,
): Promise<JobStatus[]> {
  const hidden = new Set<string | undefined>();
  for (const holder of new Set(jobs.map(holderOf))) {
    if (holder === undefined) continue;
    await readJob(holder).catch((error: unknown) => {
      if (!hasCode(error, "not_found")) throw error;
      hidden.add(holder);
    });
  }
  return jobs.map((job) => (hidden.has(holderOf(job)) ? withoutHolder(job) : job));
}

/** Takes out every holder: a stream cannot afford to look each one up. */
export function hideHoldersInStream(stream: EventStream): EventStream {
  return {
    start: stream.start,
    async *[Symbol.asyncIterator]() {
      for await (const { events, cursor } of stream) {
        yield { events: events.map((event) => (holderOf(event) ? withoutHolder(event) : event)), cursor };
      }
    },
  };
}

function holderOf({ reason }: { reason: Reason | null }): string | undefined {
  return reason?.code === "lock_held" ? reason.jobId : undefined;
}

function withoutHolder<T extends { reason: Reason | null }>(subject: T): T {
  const reason = { code: "lock_held", message: "Another job holds its key.", key: subject.reason?.key };
  return { ...subject, reason };
}
