import { EvenkeelError } from "../errors.js";
import { sizes } from "../jobs/status.js";
import { limits } from "../limits.js";
import { dayMs, hourMs, minuteMs, TimeZone } from "../usage/time-zone.js";
import { type UsageField, type UsagePeriod, usageFields, usagePeriods } from "../usage/usage.js";
import { parseDuration } from "./duration.js";
import { checkNames } from "./filter.js";
import { parseInstant } from "./instant.js";
import { checkOptions } from "./options.js";
import { checkBoolean, checkChoice, checkInteger, checkName, invalid } from "./values.js";

const optional = <T>(value: unknown, field: string, check: (value: unknown, field: string) => T) =>
  value === undefined ? undefined : check(value, field);

const usageOptions = ["from", "to", "by", "timeZone", "tenant", "name", "queue", "limit", "after"] as const;

export function checkUsageQuery(query: unknown = {}) {
  const given = checkOptions(query, "the query", usageOptions);
  const { by = ["tenant"], timeZone = "UTC", limit = limits.usageRows } = given;
  const zone = new TimeZone(timeZone);
  if (given.after !== undefined && (typeof given.after !== "string" || !/^[\w-]{1,8192}$/.test(given.after)))
    throw notACursor();
  return {
    zone,
    ...checkEnds(given, zone),
    ...checkGrouping(by),
    tenants: optional(given.tenant, "tenant", checkNames),
    name: optional(given.name, "name", checkName),
    queue: optional(given.queue, "queue", checkName),
    limit: checkInteger(limit, "limit", 1, limits.usageRows),
    after: given.after,
  };
}

export const notACursor = () =>
  new EvenkeelError("invalid_input", "after must be the next of the page before, with the same query.", {
    field: "after",
  });

function checkGrouping(by: unknown): { fields: UsageField[]; period: UsagePeriod | undefined } {
  const listed: unknown[] = Array.isArray(by) ? by : [by];
  const named = new Set(
    Array.from(listed, (each) => checkChoice(each, "by", [...usageFields, ...usagePeriods])),
  );
  const periods = usagePeriods.filter((period) => named.has(period));
  if (periods.length > 1) {
    const message = `by may have only one of hour, day and month, but has ${periods.join(" and ")}.`;
    throw new EvenkeelError("invalid_input", message, { field: "by" });
  }
  return { fields: usageFields.filter((field) => named.has(field)), period: periods[0] };
}

const historyOptions = ["from", "to", "step", "tenant", "queue", "size", "by", "top"] as const;

export function checkHistoryQuery(query: unknown = {}) {
  const given = checkOptions(query, "the query", historyOptions);
  if (given.top !== undefined && given.by === undefined)
    throw new EvenkeelError("invalid_input", 'top needs by: "lane" or "tenant".', { field: "top" });
  return {
    ...checkEnds(given, new TimeZone("UTC")),
    stepMs: optional(given.step, "step", checkStep),
    tenants: optional(given.tenant, "tenant", checkNames),
    queue: optional(given.queue, "queue", checkName),
    size: optional(given.size, "size", (size) => checkChoice(size, "size", sizes)),
    by: optional(given.by, "by", (by) => checkChoice(by, "by", ["lane", "tenant"] as const)),
    top: optional(given.top, "top", (top) => checkInteger(top, "top", 1, limits.historySeries)),
  };
}

const namedSteps = new Map<unknown, number>(Object.entries({ minute: minuteMs, hour: hourMs, day: dayMs }));

function checkStep(step: unknown): number {
  const bounds = { minMs: minuteMs, maxMs: limits.rangeMs };
  const stepMs = namedSteps.get(step) ?? parseDuration(step, "step", bounds);
  if (stepMs % minuteMs !== 0) throw invalid("step", "a whole number of minutes", step);
  return stepMs;
}

function checkEnds({ from, to }: { from?: unknown; to?: unknown }, zone: TimeZone) {
  const fromMs = optional(from, "from", (value, field) => parseEnd(value, field, zone));
  const toMs = optional(to, "to", (value, field) => parseEnd(value, field, zone));
  if (fromMs !== undefined && toMs !== undefined) checkRange(fromMs, toMs);
  return { fromMs, toMs };
}

function parseEnd(value: unknown, field: string, zone: TimeZone): number {
  const [, month, day = "-01"] = (typeof value === "string" && /^(\d{4}-\d\d)(-\d\d)?$/.exec(value)) || [];
  let atMs: number;
  try {
    atMs = parseInstant(month ? `${month}${day}T00:00:00Z` : value, field);
  } catch {
    throw invalid(
      field,
      'a month, a day or an instant: "2030-01", "2030-01-31" or "2030-01-31T09:00:00Z"',
      value,
    );
  }
  return month ? zone.startOfDay(atMs) : atMs;
}

export function checkRange(fromMs: number, toMs: number): void {
  const [from, to] = [fromMs, toMs].map((ms) => new Date(ms).toISOString());
  const refuse = (message: string) => new EvenkeelError("invalid_input", message, { field: "from" });
  if (fromMs > toMs) throw refuse(`from must come before to, but from is ${from} and to is ${to}.`);
  if (toMs - fromMs > limits.rangeMs)
    throw refuse(
      `from and to may be at most ${limits.rangeMs / dayMs} days apart, but are ${from} and ${to}.`,
    );
}

export function checkTenantDeletion(options: unknown = {}): { deleteUsage: boolean } {
  const { deleteUsage = false } = checkOptions(options, "options", ["deleteUsage"]);
  return { deleteUsage: checkBoolean(deleteUsage, "deleteUsage") };
}
