// Building blocks for Evenkeel's packages and for adapters. Applications import the package's root.

export { withDeadline } from "./background/deadline.js";
export { type Loop, type LoopOptions, type Pass, startLoop } from "./background/loop.js";
export { isOutage, Retries, rest, retryDelayMs } from "./background/retry.js";
export { formatDuration, parseDuration } from "./checks/duration.js";
export {
  checkBulk,
  checkFilter,
  checkJobListing,
  checkScheduleListing,
  checkTenantListing,
} from "./checks/filter.js";
export { parseInstant } from "./checks/instant.js";
export { toJson } from "./checks/json.js";
export { checkJsonText } from "./checks/json-text.js";
export { checkOptions, suggest } from "./checks/options.js";
export { checkPem } from "./checks/pem.js";
export {
  atIndex,
  batchMeter,
  checkBatch,
  checkFrom,
  checkJobRequests,
  checkScheduleRequest,
  checkSubmitOptions,
} from "./checks/requests.js";
export {
  asConfig,
  checkBoolean,
  checkChoice,
  checkInteger,
  checkName,
  checkNumber,
  invalid,
  show,
} from "./checks/values.js";
export { checkEventOptions, checkWaitOptions } from "./checks/waits.js";
export { defaultsFor } from "./definitions/define-job.js";
export { validate } from "./definitions/schema.js";
export { errorCodes, hasCode, messageOf } from "./errors.js";
export { jobDefaults } from "./jobs/new-job.js";
export { isRequestId, newRequestId } from "./jobs/request-id.js";
export { errorKinds, isFinal, jobStates, sizes } from "./jobs/status.js";
export { defaultLogger, silentLogger } from "./logger.js";
export { roles } from "./ports/access.js";
export { wakeTopics } from "./ports/wakeups.js";
export { leaseTimings } from "./ports/worker-link.js";
export { notSettled } from "./service/events/settled.js";
export { jobOptionNames, oneOffOptions } from "./settings/job-options.js";
export { checkTenantSettings, checkTierSettings } from "./settings/tenant-settings.js";
