import { keysOf } from "../keys/job-keys.js";
import { pauseKey } from "../keys/key-names.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job, TypePause } from "../ledger/records.js";
import { type Cause, reasonFor } from "./cause.js";
import { type Move, move } from "./move.js";

// The message is stored, since clients of earlier releases read the cause and have no wording for this code.
const cause: Cause = { code: "job_type_paused", message: reasonFor({ code: "job_type_paused" }).message };

export function pauseOf({ typePauses }: Ledger, job: Job): TypePause | undefined {
  // Looking a name up would hash it, for every job of a system that has nothing paused.
  return typePauses.size === 0 ? undefined : typePauses.get(job.name);
}

/** Blocks a due job in the line of its type's pause, and notes the place in its share that it will come back to. */
export function hold(ledger: Ledger, job: Job, how: Move = {}): void {
  const hasPlace = job.state === "ready" || how.keepsPlace;
  const hasKey = keysOf(job).length > 0;
  move(ledger, job, "blocked", { ...how, waitKey: pauseKey(job.name), cause });
  // A job with a key comes back to that key's line, which goes by the order of intake.
  if (hasKey) job.enqueueSeq = job.intakeSeq;
  else if (!hasPlace) job.enqueueSeq = ledger.nextSeq();
}

export function isHeld(job: Job): boolean {
  return job.waitKey === pauseKey(job.name);
}
