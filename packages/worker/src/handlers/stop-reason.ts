export function stopReason(code: StopCode): StopReason {
  return Object.assign(new Error(messages[code]), { name: "AbortError", code });
}

/** Whether an attempt that stops for this reason has failed. One that is cancelled or gives way has not. */
export function isFailure(reason: Partial<StopReason> | undefined): boolean {
  const code = reason?.code;
  return code === "timeout" || code === "lease_lost" || !(code && code in messages);
}

/** The `reason` of a job's aborted signal. */
export interface StopReason extends Error {
  readonly code: StopCode;
}

export type StopCode = "cancelled" | "timeout" | "lease_lost" | "shutdown" | "preempted";

const messages: Record<StopCode, string> = {
  cancelled: "The job was cancelled.",
  timeout: "The job ran past its timeout.",
  lease_lost: "The worker could not renew the job's lease.",
  shutdown: "The worker is shutting down.",
  preempted: "The job must give way to another tenant's, and will run again.",
};
