import { checkAdmission } from "./history/admission.js";
import { checkCharges, checkCounts } from "./history/charges.js";
import { checkEvents } from "./history/events.js";
import { checkLimits, checkOverlap } from "./history/exclusion.js";
import { checkGivingWay } from "./history/giving-way.js";
import { checkOutcomes } from "./history/outcomes.js";
import { checkRateLimits } from "./history/rate-limits.js";
import { type History, indexHistory, type Violation } from "./history/records.js";
import { checkNotifications, checkSteps } from "./history/steps.js";
import { checkChildren, checkJoins, checkWaits } from "./history/trees.js";
import { checkUsage } from "./history/usage.js";

export type {
  History,
  HistoryJob,
  HistoryLimit,
  HistoryPause,
  HistoryRateLimit,
  HistoryRun,
  HistorySpan,
  HistorySubmit,
  Violation,
  ViolationKind,
} from "./history/records.js";
export type { HistoryChild, HistoryNotification, HistoryTrees } from "./history/tree-records.js";

/** Compares what clients were told, what handlers did and what was stored. An empty list means that they agree. */
export function checkHistory(history: History): Violation[] {
  const indexed = indexHistory(history);
  return [
    checkAdmission,
    checkOutcomes,
    checkOverlap,
    checkLimits,
    checkRateLimits,
    checkCharges,
    checkUsage,
    checkEvents,
    checkCounts,
    checkChildren,
    checkJoins,
    checkWaits,
    checkSteps,
    checkNotifications,
    checkGivingWay,
  ].flatMap((check) => [...check(indexed)]);
}
