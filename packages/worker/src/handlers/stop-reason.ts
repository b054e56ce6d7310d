export function stopReason(code: StopCode): StopReason {
  return Object.assign(new Error(messages[code]), { name: "AbortError", code });
}

/** The `reason` of a job's aborted signal. */
export interface StopReason extends Error {
  readonly code: StopCode;
}

export type StopCode = "cancelled" | "timeout" | "lease_lost" | "shutdown";

const messages: Record<StopCode, string> = {
  cancelled: "The job was cancelled.",
  timeout: "The job ran past its timeout.",
  lease_lost: "The worker could not renew the job's lease.",
  shutdown: "The worker is shutting down.",
};
