// Code that Evenkeel's own packages share. It is not for use: any release may change or remove what is here.

export { defaultsBeside, isDefinition } from "./definitions/define-job.js";
export * from "./display.js";
export { failureLines, withFailure } from "./logger.js";
export { indexDefinitions, withDefinitions } from "./service/with-definitions.js";
export { fromStored, toStored } from "./settings/forms.js";
export { jobOptionTable, scheduleOptionTable } from "./settings/job-options.js";
export type { Fields, Row, Setting, Table } from "./settings/table.js";
export {
  effectiveLimits,
  limitsFromStored,
  tenantLimitTable,
  tenantSettingTable,
  tierLimitTable,
  tierSettingTable,
} from "./settings/tenant-settings.js";
