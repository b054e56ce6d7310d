import { checkNotification, checkStepPage } from "../checks/steps.js";
import { checkName } from "../checks/values.js";
import type { JobStep, StoredStep } from "../jobs/steps.js";
import type { Service } from "../ports/service.js";
import type { Store } from "../ports/store.js";
import { noSuchJob } from "./not-found.js";
import { unsupported } from "./supported-options.js";

export function stepService({ steps }: Store): Pick<Service, "steps" | "notify"> {
  return {
    async steps(id, page) {
      if (!steps) throw unsupported("steps");
      const found = await steps.read(checkName(id, "id"), checkStepPage(page));
      if (!found) throw noSuchJob(id);
      return { steps: found.steps.map(shown), next: found.next };
    },
    async notify(id, name, payload, options) {
      if (!steps) throw unsupported("notify");
      const { notification, ...delivery } = checkNotification(id, name, payload, options);
      return steps.notify(notification, delivery);
    },
  };
}

function shown({
  kind,
  name,
  part,
  value,
  attempt,
  createdAtMs,
  finishedAtMs,
  untilMs,
}: StoredStep): JobStep {
  return {
    kind,
    name,
    part: part ?? null,
    value: value === undefined ? null : JSON.parse(value),
    attempt,
    createdAt: new Date(createdAtMs),
    finishedAt: finishedAtMs === null ? null : new Date(finishedAtMs),
    until: untilMs === undefined ? null : new Date(untilMs),
  };
}
