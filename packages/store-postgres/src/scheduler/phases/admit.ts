import { admitDue } from "@evenkeel/core/internal";
import { intake, unsettle } from "@evenkeel/core/scheduling";
import { applyReplacements } from "../keys/queueing.js";
import { wakeWaiters } from "../keys/wake-waiters.js";
import { loadJobs } from "../load/jobs.js";
import { advancePauses } from "../pauses/pauses.js";
import { attend } from "../trees/nudges.js";
import type { Loaded } from "./load.js";

/** Lets jobs compete for slots: those that have come due, are new, have been resumed, or whose key has room. */
export async function admit({ workspace, survey, due }: Loaded): Promise<void> {
  const { ledger, recent } = workspace;
  if (survey) {
    const { arrived, timers } = survey;
    admitDue(ledger, due, recent);
    for (const { record } of arrived.jobs) {
      const job = ledger.jobs.get(record.id);
      if (job?.state === null) intake(ledger, job);
    }
    await applyReplacements(workspace, await loadJobs(workspace, arrived.keyedIds));
    if (arrived.nudgedIds.length > 0) await attend(workspace, arrived.nudgedIds);
    for (const key of timers.keys) unsettle(ledger, key);
  }
  if (ledger.typePauses.size > 0) await advancePauses(workspace);
  await wakeWaiters(workspace);
}
