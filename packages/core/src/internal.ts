// Code that Evenkeel's own packages share. It is not for use: any release may change or remove what is here.

export { onAbort, waitWithin } from "./background/abort.js";
export { gather, later } from "./background/gather.js";
export { Pace } from "./background/pace.js";
export { checkChildren } from "./checks/children.js";
export { checkLogOptions } from "./checks/filter.js";
export {
  checkKeyListing,
  checkKeySettings,
  checkNamedKey,
  keyKinds,
  keyScopes,
  type NamedKey,
} from "./checks/keys.js";
export { misleadingZones, misreadZone } from "./checks/misleading-zones.js";
export {
  aboutStep,
  checkStep,
  type Parent,
  parentagesIn,
  stepError,
  withTagsOf,
} from "./checks/new-steps.js";
export { parsePreemptAfter } from "./checks/preempt-after.js";
export { checkNotification, checkStepPage } from "./checks/steps.js";
export { checkHistoryQuery, checkTenantDeletion, checkUsageQuery } from "./checks/usage.js";
export { defaultsBeside, isDefinition } from "./definitions/define-job.js";
export { batchRequests, scheduleRequest, singleRequest } from "./definitions/job-requests.js";
export type { HasNonJson } from "./definitions/json-types.js";
export * from "./display.js";
export { describeError, isFrame, reasonsOf, traceLines } from "./jobs/error-reasons.js";
export { keyNamesOf } from "./jobs/key-names.js";
export { bytesOfChunk, bytesOfLine, emptyChunkBytes, logLevels, readLine } from "./jobs/log.js";
export { concurrencyOf } from "./jobs/new-job.js";
export type { ChildRequest, StepCall, StepRefusal, StepReplies, StepRequest } from "./jobs/step-calls.js";
export { maxCallLength, pieceAt, pieceLength } from "./jobs/step-text.js";
export { stepKinds } from "./jobs/steps.js";
export { failureLines, isHeard, withFailure } from "./logger.js";
export * from "./ports/overview.js";
export { maxTurnaroundMs } from "./scheduling/fairness/charges.js";
export { movingAverage } from "./scheduling/fairness/estimates.js";
export { changeTier } from "./scheduling/fairness/tier-totals.js";
export {
  type Candidate,
  chooseWhoGivesWay,
  isBehindClock,
  type Scene,
  type Slot,
} from "./scheduling/giving-way/choose.js";
export { giveWayMode } from "./scheduling/giving-way/modes.js";
export type { BusyWorker } from "./scheduling/giving-way/pool.js";
export { Shortages, shortShares } from "./scheduling/giving-way/shortages.js";
export { type Arrival, chooseArrivals, jobsPerRound } from "./scheduling/intake/arrivals.js";
export { admitDue, chooseDue, type DueTenant, type DueTurn } from "./scheduling/intake/due.js";
export { waitAt } from "./scheduling/keys/blocking.js";
export {
  allDemandsOf,
  type Demand,
  isOrdered,
  keysOf,
  placeIn,
  waitingPlacesOf,
} from "./scheduling/keys/job-keys.js";
export {
  isGlobalKey,
  isPauseKey,
  keyOfName,
  nameOfKey,
  pauseKey,
  storedKinds,
} from "./scheduling/keys/key-names.js";
export { blankUse, claimOf, isOpen, laneName, turnOf, useOf } from "./scheduling/keys/key-state.js";
export { type LineChanges, noteLineChanges } from "./scheduling/keys/line-changes.js";
export { isOnOffer, keysToPassOn, withdrawOffer } from "./scheduling/keys/offers.js";
export { unitsIn } from "./scheduling/keys/rate-window.js";
export { recountClaim, type WaitingJobs } from "./scheduling/keys/recount-claim.js";
export {
  hasRoom,
  isClosed,
  isIdle,
  isShort,
  mayWake,
  nextTurnAtMs,
  notePassOwed,
  roomOf,
  termsOf,
} from "./scheduling/keys/room.js";
export { wakeFront } from "./scheduling/keys/several-keys.js";
export { claimsToRead, frontsToRead, type LineFront, serveTurns, turnAt } from "./scheduling/keys/turns.js";
export {
  firstAbleToRun,
  type LineHead,
  nextLook,
} from "./scheduling/keys/waking.js";
export type { Activity } from "./scheduling/ledger/activity.js";
export type { Position } from "./scheduling/ledger/cursors.js";
export { emptyShare } from "./scheduling/ledger/empty-records.js";
export type { ClaimRecord, KeyUse, Readied, Terms } from "./scheduling/ledger/key-records.js";
export type { Claim, TierTotal, TypePause } from "./scheduling/ledger/records.js";
export { type Census, countsAgree, recount } from "./scheduling/ledger/recount.js";
export { readyAllowance, trimIdleShares, trimLedger } from "./scheduling/ledger/trim.js";
export { knownReady, noteHead } from "./scheduling/ledger/window.js";
export { failureJobOf } from "./scheduling/lifecycle/on-failure.js";
export { hold, isHeld } from "./scheduling/lifecycle/pauses.js";
export { failRefused, withoutRefused } from "./scheduling/lifecycle/refused.js";
export { runJobNow } from "./scheduling/lifecycle/requests.js";
export { applyResume } from "./scheduling/lifecycle/resume.js";
export { release } from "./scheduling/lifecycle/waiting.js";
export { LaneOutlook } from "./scheduling/outlook/lane-outlook.js";
export type { LaneView, ShareView } from "./scheduling/outlook/lane-view.js";
export type { DetourNeed } from "./scheduling/planner/detours.js";
export { lanesFor } from "./scheduling/planner/lanes.js";
export { QueueOrder } from "./scheduling/planner/queue-order.js";
export { jobsToReadAhead } from "./scheduling/planner/read-ahead.js";
export { type LineNeed, Seats } from "./scheduling/planner/seats.js";
export { cascadeTo, hasStopped } from "./scheduling/trees/cascade.js";
export { isInStepWait, stepWaitKey } from "./scheduling/trees/places.js";
export { endWait } from "./scheduling/trees/step-waits.js";
export type { CascadeAction } from "./scheduling/trees/tree-changes.js";
export { Bell } from "./service/events/bell.js";
export { onceEach } from "./service/events/once-each.js";
export { jobTypeService } from "./service/job-types.js";
export { keyService } from "./service/keys.js";
export { noSuchJob, noSuchTenant } from "./service/not-found.js";
export { refuseUnsupported } from "./service/supported-options.js";
export { usageService } from "./service/usage.js";
export { completeRequests, indexDefinitions, withDefinitions } from "./service/with-definitions.js";
export { fromStored, toStored } from "./settings/forms.js";
export { jobOptionTable, scheduleOptionTable } from "./settings/job-options.js";
export type { Fields, Row, Setting, Table } from "./settings/table.js";
export {
  effectiveLimits,
  limitsFromStored,
  tenantLimitTable,
  tenantSettingTable,
  tierFromStored,
  tierLimitTable,
  tierSettingTable,
} from "./settings/tenant-settings.js";
export { holds } from "./usage/history.js";
export { ceilTo, dayMs, floorTo, hourMs, minuteMs, quarterMs } from "./usage/time-zone.js";
export { usageFields, usagePeriods } from "./usage/usage.js";
