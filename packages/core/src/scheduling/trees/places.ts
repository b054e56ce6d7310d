import { limits } from "../../limits.js";
import type { JobRecord } from "../ledger/records.js";

// A share's ready jobs go by `enqueueSeq`, in which no two may tie, so a child cannot simply have its parent's number.
// But the parent has started, so nothing that was ahead of it is left. Its place is the front, and these ranges below
// zero are that front: first the jobs that have waited, then the deepest children, and so on up to the roots.
const range = 2 ** 48;

/** The place of a job that becomes ready, given the next number. */
export function newPlace({ rules }: JobRecord, seq: number): number {
  return rules?.parent ? seq - rules.parent.lead * range : seq;
}

/** The place that a job comes back to after a wait. */
export function firstPlace({ intakeSeq }: JobRecord): number {
  return intakeSeq - (limits.treeLevels + 1) * range;
}

/** The `waitKey` of a job that waits in one of its steps. No line has this key. */
export const stepWaitKey = "steps:";

export function isInStepWait({ waitKey }: Pick<JobRecord, "waitKey">): boolean {
  return waitKey === stepWaitKey;
}
