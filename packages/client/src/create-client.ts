import type { ProcessStatus, SubmitResult, Transaction } from "@evenkeel/core";
import {
  batchRequests,
  jobTypeService,
  keyService,
  scheduleRequest,
  singleRequest,
  usageService,
} from "@evenkeel/core/internal";
import { checkOptions, defaultLogger } from "@evenkeel/core/kit";
import { Activity } from "./activity.js";
import type { Client, SubmitOptions } from "./client.js";
import { followEvents } from "./events.js";
import { claimOnce } from "./once.js";
import { results } from "./result.js";
import { type ClientOptions, openRoute } from "./route.js";

/** A client of a dispatcher (`url`), of the database itself (`store`), or of a service in this process. */
export function createClient(options: ClientOptions): Client {
  const route = openRoute(options);
  const { service } = route;
  const { tracing, logger = defaultLogger } = options;
  const activity = new Activity();
  let closing: Promise<void> | undefined;

  const submit = (job: unknown, input: unknown, given: SubmitOptions) =>
    activity.call(async (placed): Promise<SubmitResult | undefined> => {
      const request = await singleRequest(job, input, given, tracing);
      if (placed) await placed;
      return (await route.submit([request], { tx: given?.tx }))[0];
    });

  const submitMany = (jobs: unknown, given: { tx?: Transaction } = {}) =>
    activity.call(async (placed) => {
      checkOptions(given, "options", ["tx"]);
      const requests = await batchRequests(jobs, tracing);
      await placed;
      return route.submit(requests, given);
    });

  const processes = (kind: ProcessStatus["kind"]) => ({
    list: () =>
      activity.call(async () => (await service.processes.list()).filter((each) => each.kind === kind)),
  });

  // The casts add the output types, which exist only in the ids' brands.
  const byId = activity.calls(service, "status", "cancel", "retry", "delete", "logs", "runNow", "steps");
  return {
    submit: submit as Client["submit"],
    submitMany: submitMany as Client["submitMany"],
    status: byId.status as Client["status"],
    cancel: byId.cancel as Client["cancel"],
    retry: byId.retry as Client["retry"],
    delete: byId.delete,
    logs: byId.logs,
    steps: byId.steps,
    notify: (id, name, payload, given = {}) =>
      activity.call(async (placed) => {
        checkOptions(given, "options", ["tx", "idempotencyKey"]);
        if (placed) await placed;
        return route.notify(id, name, payload, given);
      }),
    runNow: byId.runNow as Client["runNow"],
    once: (job, given) => activity.call(() => claimOnce(options.store, job, given)),
    result: results(service, activity) as Client["result"],
    events: (eventOptions) => followEvents(service, activity, logger, eventOptions),
    jobs: activity.calls(service.jobs, "list", "count", "cancel", "retry", "delete"),
    tenants: activity.calls(service.tenants, "get", "list", "set", "delete"),
    tiers: activity.calls(service.tiers, "list", "set"),
    queues: activity.calls(service.queues, "list", "pause", "resume"),
    // A service that was written for an earlier release has none.
    jobTypes: activity.calls(
      service.jobTypes ?? jobTypeService(undefined, "service"),
      "list",
      "pause",
      "resume",
    ),
    keys: activity.calls(
      service.keys ?? keyService(undefined, "service"),
      "list",
      "get",
      "set",
      "pause",
      "resume",
    ),
    schedules: {
      ...activity.calls(service.schedules, "get", "list", "delete"),
      set: (schedule, from) =>
        activity.call(async (placed) => {
          const request = await scheduleRequest(schedule);
          await placed;
          return service.schedules.set(request, from);
        }),
    },
    ...activity.calls("usage" in service ? service : usageService(undefined, "service"), "usage", "history"),
    workers: processes("worker"),
    dispatchers: processes("dispatcher"),
    sinks: activity.calls(service.sinks, "list"),
    close() {
      closing ??= activity.close().then(route.close);
      return closing;
    },
  };
}
