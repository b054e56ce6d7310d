// The job state machine and the fair planner, for stores to build on. Nothing here does I/O or reads a clock.
export { type Rate, rateResumesAtMs, type Starts } from "./scheduling/fairness/rate.js";
export { reviewStanding } from "./scheduling/fairness/standing.js";
export { decayedUsageMs, weightOf } from "./scheduling/fairness/weight.js";
export { demandsOf, type Place, placesOf, twinKey } from "./scheduling/keys/job-keys.js";
export { executionKey, orderedLine, queueingKey } from "./scheduling/keys/key-names.js";
export { unsettle } from "./scheduling/keys/permits.js";
export { type Cursor, comparePositions } from "./scheduling/ledger/cursors.js";
export { emptyAccount } from "./scheduling/ledger/empty-records.js";
export { Ledger, type LedgerOptions } from "./scheduling/ledger/ledger.js";
export type {
  Account,
  AccountRecord,
  Change,
  Job,
  JobRecord,
  Lane,
  LaneRecord,
  Lease,
  Permit,
  Rank,
  Share,
  ShareRecord,
  TierRecord,
} from "./scheduling/ledger/records.js";
export {
  applyReport,
  expireLease,
  type HasWorker,
  handBack,
  waitedMs,
} from "./scheduling/lifecycle/attempts.js";
export { type Cause, reasonFor } from "./scheduling/lifecycle/cause.js";
export { cancelJob, retryJob } from "./scheduling/lifecycle/requests.js";
export { isWaiting } from "./scheduling/lifecycle/transitions.js";
export { intake, postpone, promoteIfDue, wake } from "./scheduling/lifecycle/waiting.js";
export { likelyLanes, lowestTag } from "./scheduling/planner/lanes.js";
export { type Need, type Plan, planRound } from "./scheduling/planner/planner.js";
