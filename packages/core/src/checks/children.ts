import { EvenkeelError } from "../errors.js";
import type { NewJob } from "../jobs/new-job.js";
import type { ChildRequest } from "../jobs/step-calls.js";
import { atIndex, checkBatch, checkJobRequests } from "./requests.js";

/** Checks a spawn's children as a batch of jobs. Their tenant is a stand-in, since the store gives them their parent's. */
export function checkChildren(children: unknown): NewJob[] {
  const requests = checkBatch(children).map((child, index) => {
    const { idempotencyKey, queueingLock, ...request } = Object(child) as ChildRequest & { tenant?: string };
    const hasKey = idempotencyKey !== undefined && idempotencyKey !== null;
    if (hasKey || (queueingLock !== undefined && queueingLock !== null)) {
      const field = hasKey ? "idempotencyKey" : "queueingLock";
      const message = `A child cannot have ${field}, since its twin might belong to another parent. Set ${field} to null.`;
      throw atIndex(new EvenkeelError("invalid_input", message, { field }), index);
    }
    request.tenant = "parent";
    return request;
  });
  return checkJobRequests(requests);
}
