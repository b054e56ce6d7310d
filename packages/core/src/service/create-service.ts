import { checkOptions } from "../checks/options.js";
import { checkJobRequests, checkSubmitOptions } from "../checks/requests.js";
import { asConfig, checkName, invalid } from "../checks/values.js";
import { checkEventOptions, checkWaitOptions } from "../checks/waits.js";
import { defaultLogger, type Logger } from "../logger.js";
import type { Service } from "../ports/service.js";
import type { Store } from "../ports/store.js";
import { administration } from "./administration.js";
import { waitUntilSettled } from "./events/settled.js";
import { eventStreams } from "./events/stream.js";
import { OutboxTail } from "./events/tail.js";
import { jobsByFilter } from "./jobs-by-filter.js";
import { jobsById } from "./jobs-by-id.js";
import { schedules } from "./schedules.js";
import { stepService } from "./steps.js";
import { refuseUnsupported } from "./supported-options.js";
import { usageService } from "./usage.js";

/** The service over a store. `close` ends its streams and waits with `unavailable`, and leaves the store open. */
export function createService(
  store: Store,
  options: { logger?: Logger } = {},
): Service & { close(): Promise<void> } {
  asConfig(() => {
    checkOptions(options, "the service's options", ["logger"]);
    if (typeof store?.submits?.submit !== "function") throw invalid("store", "an Evenkeel store", store);
  });
  const tail = new OutboxTail(store, options.logger ?? defaultLogger);
  const openEventStream = eventStreams(store, tail);

  return {
    async submit(requests, submitOptions) {
      const { tx, requestId } = checkSubmitOptions(submitOptions);
      const jobs = checkJobRequests(requests);
      refuseUnsupported(store, jobs);
      return jobs.length === 0 ? [] : store.submits.submit(jobs, { tx, requestId });
    },
    ...jobsById(store),
    ...stepService(store),
    settled: async (id, wait) => waitUntilSettled(store, tail, checkName(id, "id"), checkWaitOptions(wait)),
    events: async (eventOptions) => openEventStream(checkEventOptions(eventOptions)),
    jobs: jobsByFilter(store),
    schedules: schedules(store),
    ...administration(store),
    ...usageService(store.usage, "store"),
    close: () => tail.close(),
  };
}
