import { limits } from "../limits.js";
import type { NewNotification } from "../ports/steps.js";
import type { StorePage } from "../ports/store.js";
import { checkPage } from "./filter.js";
import { toJson } from "./json.js";
import { checkOptions } from "./options.js";
import { checkSubmitOptions } from "./requests.js";
import { checkName } from "./values.js";

/** A page is as long as it can be unless the caller says otherwise, so that most jobs' steps come at once. */
export function checkStepPage(page: unknown = {}): StorePage {
  const { after, limit = limits.pageSize } = checkOptions(page, "page", ["after", "limit"]);
  return checkPage({ after, limit });
}

export function checkNotification(id: unknown, name: unknown, payload: unknown, options: unknown = {}) {
  const { idempotencyKey: key, ...delivery } = checkOptions(options, "options", [
    "tx",
    "idempotencyKey",
    "requestId",
  ]);
  const notification: NewNotification = {
    jobId: checkName(id, "id"),
    name: checkName(name, "name"),
    payload: toJson(payload, "payload", limits.stepBytes),
    idempotencyKey: key === undefined ? key : checkName(key, "idempotencyKey"),
  };
  return { notification, ...checkSubmitOptions(delivery) };
}
