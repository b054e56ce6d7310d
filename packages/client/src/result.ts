import { EvenkeelError, type JobStatus, type Service } from "@evenkeel/core";
import { describeError, waitWithin } from "@evenkeel/core/internal";
import {
  checkWaitOptions,
  isFinal,
  isOutage,
  notSettled,
  rest,
  retryDelayMs,
  show,
} from "@evenkeel/core/kit";
import type { Activity } from "./activity.js";

// An abort with no reason makes an error of its own, with a stack, which costs more than the rest of a wait.
const over = new EvenkeelError("unavailable", "The wait is over.");

export function results(
  service: Service,
  activity: Activity,
): (id: string, options: unknown) => Promise<unknown> {
  /** Whether the read that is under way, if any, gets its answer. */
  let probe: Promise<boolean> | undefined;

  /** Fails unless the service answers, so that a wrong address fails at once. Waits that begin together share one read. */
  async function reach(id: string): Promise<JobStatus | undefined> {
    if (probe) return (await probe) ? undefined : service.status(id, { outlook: false });
    const reading = service.status(id, { outlook: false });
    const end = (isAnswered: boolean) => () => {
      probe = undefined;
      return isAnswered;
    };
    probe = reading.then(end(true), end(false));
    return reading;
  }

  async function finalStatus(id: string, signal: AbortSignal): Promise<JobStatus> {
    let job = await reach(id);
    for (let failures = 0; !job || !isFinal(job.state); failures++) {
      signal.throwIfAborted();
      try {
        job = await service.settled(id, { signal });
      } catch (error) {
        if (!isOutage(error)) throw error;
        await rest(retryDelayMs(failures), signal);
      }
    }
    return job;
  }

  return async (id, options) => {
    const { timeoutMs, signal } = checkWaitOptions(options);
    const wait = activity.wait(signal);
    try {
      const deadline = { timeoutMs, signal: wait.signal, onTimeout: () => notSettled(id, timeoutMs ?? 0) };
      return outputOf(await waitWithin(deadline, (stop) => finalStatus(id, stop)));
    } finally {
      wait.abort(over);
    }
  };
}

function outputOf(job: JobStatus): unknown {
  if (job.state === "succeeded") return job.output;
  const which = `Job ${show(job.id)} (${show(job.name)})`;
  const why = job.reason ? ` (${job.reason.code})` : "";
  if (job.state === "cancelled") throw new EvenkeelError("job_cancelled", `${which} was cancelled${why}.`);
  const last = job.errors.at(-1);
  const cause = last?.attempt === job.attempt ? last : undefined;
  const detail = cause ? describeError(cause) : (job.reason?.message ?? "it left no error.");
  throw new EvenkeelError("job_failed", `${which} failed${why}: ${detail}`, { cause });
}
