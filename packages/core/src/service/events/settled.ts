import { onAbort, waitWithin } from "../../background/abort.js";
import { isOutage, retryDelayMs } from "../../background/retry.js";
import { formatDuration } from "../../checks/duration.js";
import { show } from "../../checks/values.js";
import { EvenkeelError } from "../../errors.js";
import { isFinal, type JobStatus } from "../../jobs/status.js";
import type { Store } from "../../ports/store.js";
import { noSuchJob } from "../not-found.js";
import { Bell } from "./bell.js";
import type { OutboxTail, TailListener } from "./tail.js";

/** Reads the job once, and again when the tail gives cause. */
export function waitUntilSettled(
  store: Store,
  tail: OutboxTail,
  id: string,
  { timeoutMs, signal }: { timeoutMs?: number; signal?: AbortSignal },
): Promise<JobStatus> {
  const onTimeout = () => notSettled(id, timeoutMs ?? 0);
  return waitWithin({ timeoutMs, signal, onTimeout }, (stop) => watch(store, tail, id, stop));
}

export function notSettled(id: string, timeoutMs: number): EvenkeelError {
  const message = `Job ${show(id)} did not finish within ${formatDuration(timeoutMs)}. It has not been cancelled.`;
  return new EvenkeelError("timeout", message);
}

// The one end that nothing announces: a tenant that is deleted and set again between two of the tail's checks.
const lastResortMs = 60_000;

async function watch(store: Store, tail: OutboxTail, id: string, signal: AbortSignal): Promise<JobStatus> {
  const bell = new Bell();
  let isJoined = false;
  const listener: TailListener = {
    jobId: id,
    onEvent: (event) => isFinal(event.state) && bell.ring(),
    onDismissed() {
      isJoined = false;
      bell.ring();
    },
  };

  // Listening comes before reading, so a finish is either in the read or among the events that follow.
  async function look(): Promise<JobStatus | undefined> {
    if (!isJoined) {
      tail.join(listener, tail.isRunning ? tail.cursor : await tail.latest());
      isJoined = true;
    }
    // A glance spares a job that has not finished a whole read, and costs one that has a second round trip.
    const glimpse = !listener.owner && tail.isCrowded ? await store.jobs.glance?.(id) : undefined;
    const job = glimpse?.isFinished === false ? glimpse : await store.jobs.get(id);
    if (!job) throw noSuchJob(id);
    listener.owner ??= { tenant: job.tenant, onDeleted: bell.ring };
    return "state" in job && isFinal(job.state) ? job : undefined;
  }

  const stopListening = onAbort(signal, bell.ring);
  try {
    let job = await look();
    let failures = 0;
    while (!job) {
      await bell.wait(failures > 0 ? retryDelayMs(failures) : lastResortMs);
      signal.throwIfAborted();
      tail.throwIfClosed();
      try {
        job = await look();
        failures = 0;
      } catch (error) {
        if (!isOutage(error)) throw error;
        failures += 1;
      }
    }
    return job;
  } finally {
    stopListening();
    tail.leave(listener);
  }
}
