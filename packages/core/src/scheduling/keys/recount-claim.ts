import { weightNow } from "../fairness/standing.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Claim } from "../ledger/records.js";
import { noneReady } from "./claims.js";
import type { Demand } from "./job-keys.js";
import { touchClaim } from "./key-state.js";

/** Jobs of one tenant that wait for one key, by their rows: blocked in the line `line`, or else ready. */
export interface WaitingJobs {
  demand: Demand;
  lane: string;
  line: string | null;
  count: number;
  priority: number;
}

/** Sets a claim's counts from its jobs, and keeps the settled part of its tag. Its tenant must be loaded. The caller adds the key up again. */
export function recountClaim(ledger: Ledger, claim: Claim, groups: readonly WaitingJobs[]): void {
  // A job that has been deleted would never have its estimate refunded.
  claim.tag -= claim.provisional;
  claim.provisional = 0;
  claim.lines = {};
  claim.ready = {};
  claim.weight = groups.length > 0 ? weightNow(ledger, ledger.account(claim.tenant)) : 0;
  for (const { demand, lane, line, count, priority } of groups) {
    const { limit, perMs, units = 1 } = demand;
    if (line !== null) claim.lines[line] = { lane, limit, perMs, blocked: count, units, priority };
    else {
      const own = claim.ready[lane] ?? { ...noneReady, priority, movedAtMs: ledger.nowMs };
      claim.ready[lane] = own;
      own.jobs += count;
      own.units += count * units;
      own.cost += count * units;
    }
  }
  touchClaim(ledger, claim);
}
