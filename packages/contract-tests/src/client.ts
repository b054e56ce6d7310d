import { describe } from "vitest";
import { administrationCases } from "./client/administration.js";
import { badInputCases } from "./client/bad-input.js";
import { eventCases } from "./client/events.js";
import { filterCases } from "./client/filters.js";
import { type OpenRoute, routeTest } from "./client/harness.js";
import { jobTypeCases } from "./client/job-types.js";
import { keyCases } from "./client/keys.js";
import { lifeCases } from "./client/life.js";
import { logCases } from "./client/logs.js";
import { onFailureCases } from "./client/on-failure.js";
import { outlookCases } from "./client/outlook.js";
import { rateLimitCases } from "./client/rate-limits.js";
import { runNowCases } from "./client/run-now.js";
import { scheduleCases } from "./client/schedules.js";
import { stepCases } from "./client/steps.js";
import { submitCases } from "./client/submits.js";
import { tagCases } from "./client/tags.js";
import { usageCases } from "./client/usage.js";

export type { OpenRoute, RouteUnderTest } from "./client/harness.js";

/**
 * The tests that any route to Evenkeel must pass. Each test calls `open` for a service and the empty store
 * behind it. No dispatcher may run rounds on that store: the suite plays the worker itself.
 */
export function clientContract(open: OpenRoute): void {
  const test = routeTest(open);
  describe("the client contract", () => {
    describe("submits", () => submitCases(test));
    describe("a job's life", () => lifeCases(test));
    describe("logs", () =>
      logCases(routeTest(open, ({ service, store }) => "logs" in service && "logs" in store)));
    describe("steps", () =>
      stepCases(routeTest(open, ({ service, store }) => "steps" in service && "steps" in store)));
    describe("tags", () => tagCases(routeTest(open, ({ store }) => store.submits.canTag === true)));
    describe("onFailure", () =>
      onFailureCases(routeTest(open, ({ store }) => store.submits.canRunOnFailure === true)));
    describe("runNow", () =>
      runNowCases(routeTest(open, ({ service, store }) => "runNow" in service && "runNow" in store.changes)));
    describe("a waiting job's outlook", () =>
      outlookCases(routeTest(open, ({ store }) => "outlook" in store.jobs)));
    describe("locks and limits", () => keyCases(test));
    describe("rate limits and keys", () =>
      rateLimitCases(routeTest(open, ({ service, store }) => "keys" in service && "keys" in store)));
    describe("jobs by filter", () => filterCases(test));
    describe("administration", () => administrationCases(test));
    describe("job types", () =>
      jobTypeCases(routeTest(open, ({ service, store }) => "jobTypes" in service && "jobTypes" in store)));
    describe("usage and history", () =>
      usageCases(routeTest(open, ({ service, store }) => "usage" in service && "usage" in store)));
    describe("schedules", () => scheduleCases(test));
    describe("events", () => eventCases(test));
    describe("bad input", () => badInputCases(test));
  });
}
