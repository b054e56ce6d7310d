// The job state machine and the fair planner, for stores to build on. Nothing here does I/O or reads a clock.
export { type Rate, rateResumesAtMs, type Starts } from "./scheduling/fairness/rate.js";
export { decayedUsageMs, weightOf } from "./scheduling/fairness/weight.js";
export { executionKey, orderedLine } from "./scheduling/keys/key-names.js";
export { type Cause, reasonFor } from "./scheduling/lifecycle/cause.js";
