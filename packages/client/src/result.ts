import { EvenkeelError, type JobStatus, type Service } from "@evenkeel/core";
import { describeError } from "@evenkeel/core/internal";
import {
  checkWaitOptions,
  isFinal,
  isOutage,
  notSettled,
  rest,
  retryDelayMs,
  show,
  withDeadline,
} from "@evenkeel/core/kit";
import type { Activity } from "./activity.js";

export async function resultOf(
  service: Service,
  activity: Activity,
  id: string,
  options: unknown,
): Promise<unknown> {
  const { timeoutMs, signal } = checkWaitOptions(options);
  const wait = activity.wait(signal);
  try {
    const deadline = { timeoutMs, signal: wait.signal, onTimeout: () => notSettled(id, timeoutMs ?? 0) };
    return outputOf(await withDeadline(deadline, (stop) => finalStatus(service, id, stop)));
  } finally {
    wait.abort();
  }
}

async function finalStatus(service: Service, id: string, signal: AbortSignal): Promise<JobStatus> {
  // Only a job that has been seen once is waited for through outages: a wrong address fails at once.
  let job = await service.status(id, { outlook: false });
  for (let failures = 0; !isFinal(job.state); failures++) {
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
