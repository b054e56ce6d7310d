import { EvenkeelError } from "../errors.js";
import type { JobPage, JobQuery } from "../jobs/filter.js";
import { jobStates } from "../jobs/status.js";
import { limits } from "../limits.js";
import type { StorePage } from "../ports/store.js";
import { parseInstant } from "./instant.js";
import { checkOptions } from "./options.js";
import { checkBoolean, checkChoice, checkInteger, checkName } from "./values.js";

const instantFields = ["createdAfter", "createdBefore", "finishedAfter", "finishedBefore"] as const;
const filterFields = [
  "tenant",
  "name",
  "queue",
  "state",
  ...instantFields,
  "error",
  "tag",
  "parent",
  "worker",
] as const;

/** `alsoKnown` names the fields beside the filter's own that the caller checks. */
export function checkFilter(filter: unknown, alsoKnown: readonly string[] = []): JobQuery {
  const given = checkOptions(filter, "filter", [...filterFields, ...alsoKnown]);
  const query: JobQuery = {};
  if (given.tenant !== undefined) query.tenants = checkNames(given.tenant, "tenant");
  if (given.state !== undefined) {
    query.states = oneOrMore(given.state, "state").map((state) => checkChoice(state, "state", jobStates));
  }
  for (const field of ["name", "queue", "error", "tag", "parent", "worker"] as const) {
    if (given[field] !== undefined) query[field] = checkName(given[field], field);
  }
  for (const field of instantFields) {
    if (given[field] !== undefined) query[`${field}Ms`] = parseInstant(given[field], field);
  }
  return query;
}

export function checkBulk(filter: unknown, options: unknown = {}): { query: JobQuery; dryRun: boolean } {
  const query = checkFilter(filter);
  const { dryRun = false, all = false } = checkOptions(options, "options", ["dryRun", "all"]);
  if (!checkBoolean(all, "all") && Object.keys(query).length === 0) {
    const message = "An empty filter matches every job. Narrow it, or confirm with all: true.";
    throw new EvenkeelError("invalid_input", message, { field: "all" });
  }
  return { query, dryRun: checkBoolean(dryRun, "dryRun") };
}

export function checkJobListing(listing: unknown = {}): {
  query: JobQuery;
  page: StorePage & { order: "oldest" | "newest" };
} {
  const query = checkFilter(listing, ["after", "limit", "order"]);
  const { order = "oldest", ...page } = listing as JobPage;
  return { query, page: { ...checkPage(page), order: checkChoice(order, "order", ["oldest", "newest"]) } };
}

export function checkTenantListing(listing: unknown = {}): StorePage & { prefix?: string; ids?: string[] } {
  const { prefix = "", ids, ...page } = checkOptions(listing, "page", ["after", "limit", "prefix", "ids"]);
  return {
    ...checkPage(page),
    prefix: prefix === "" ? undefined : checkName(prefix, "prefix"),
    ids: ids === undefined ? undefined : checkNames(ids, "ids"),
  };
}

export function checkScheduleListing(listing: unknown = {}): StorePage & { tenants?: string[] } {
  const { tenant, ...page } = checkOptions(listing, "page", ["after", "limit", "tenant"]);
  return { ...checkPage(page), tenants: tenant === undefined ? undefined : checkNames(tenant, "tenant") };
}

export function checkLogOptions(options: unknown = {}): { after?: string } {
  const { after } = checkOptions(options, "options", ["after"]);
  return after === undefined ? {} : { after: checkName(after, "after") };
}

export function checkPage({ after, limit = 100 }: { after?: unknown; limit?: unknown }): StorePage {
  const page: StorePage = { limit: checkInteger(limit, "limit", 1, limits.pageSize) };
  if (after === undefined) return page;
  // A cursor may hold several names, so it has no name's limit.
  if (typeof after === "string" && /^[^\0]{1,4096}$/.test(after)) return { ...page, after };
  throw new EvenkeelError("invalid_input", "after must be the next of the page before.", { field: "after" });
}

export function checkNames(value: unknown, field: string): string[] {
  return oneOrMore(value, field).map((name) => checkName(name, field));
}

// An empty list is refused: on the wire it could not be told from no filter, which matches everything.
function oneOrMore(value: unknown, field: string): unknown[] {
  if (!Array.isArray(value)) return [value];
  if (value.length > 0 && value.length <= limits.pageSize) return [...new Set(value)];
  const message = `${field} must list from 1 to ${limits.pageSize} values, but lists ${value.length}.`;
  throw new EvenkeelError("invalid_input", message, { field });
}
