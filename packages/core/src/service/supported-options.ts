import { EvenkeelError } from "../errors.js";
import type { NewJob } from "../jobs/new-job.js";
import type { Store } from "../ports/store.js";

/** A store that was written before an option would drop it in silence, and with it what the option promises. */
export function refuseUnsupported(store: Store, jobs: readonly NewJob[]): void {
  if (store.submits.canRunAtMostOnce || !jobs.some((job) => job.atMostOnce)) return;
  throw new EvenkeelError("invalid_input", "This store does not support atMostOnce.", {
    field: "atMostOnce",
  });
}
