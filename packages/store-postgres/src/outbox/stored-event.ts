import type { AttemptEnd, JobState, Size } from "@evenkeel/core";
import type { Cause } from "@evenkeel/core/scheduling";

/** One entry of `outbox.events`. This is a stored format: only ever add to its end. */
export type StoredEvent = [
  jobId: string,
  seq: number,
  tenant: string,
  name: string,
  queue: string,
  size: Size,
  state: JobState,
  attempt: number,
  cause?: Cause | null,
  outcome?: AttemptEnd["outcome"],
  slotMs?: number,
  cpuMs?: number | null,
];
