import { checkJsonText } from "../checks/json-text.js";
import { atIndex, checkBatch } from "../checks/requests.js";
import { invalid, show } from "../checks/values.js";
import { defaultsBeside, isDefinition, type JobDefinition } from "../definitions/define-job.js";
import { EvenkeelError, messageOf } from "../errors.js";
import { limits } from "../limits.js";
import type { JobRequest, Service } from "../ports/service.js";
import { oneOffOptions } from "../settings/job-options.js";

type Definitions = ReadonlyMap<string, JobDefinition>;

export function indexDefinitions(jobs: unknown): Definitions {
  if (!Array.isArray(jobs)) throw invalid("jobs", "an array of job definitions", jobs);
  const byName = new Map<string, JobDefinition>();
  for (const [index, job] of jobs.entries()) {
    const field = `jobs[${index}]`;
    if (!isDefinition(job)) throw invalid(field, "what defineJob returns", job);
    if ((byName.get(job.name) ?? job) !== job) {
      throw new EvenkeelError(
        "invalid_config",
        `The job ${show(job.name)} is defined twice. Keep one definition.`,
        { field },
      );
    }
    byName.set(job.name, job);
  }
  return byName;
}

/** The service with each definition's schema, keys and defaults applied to the submits and schedules that name it. */
export function withDefinitions(service: Service, definitions: Definitions): Service {
  if (definitions.size === 0) return service;
  return {
    ...service,
    submit: async (requests, options) =>
      service.submit(await completeRequests(definitions, requests), options),
    schedules: {
      ...service.schedules,
      // A definition's idempotency key would let the schedule fire only once.
      set: async (request, options) =>
        service.schedules.set(await complete(definitions, request, oneOffOptions), options),
    },
  };
}

export async function completeRequests<Request extends Named>(
  definitions: Definitions,
  requests: readonly Request[],
): Promise<Request[]> {
  checkBatch(requests);
  const completed: Request[] = [];
  try {
    for (const request of requests) completed.push(await complete(definitions, request));
  } catch (error) {
    throw requests.length > 1 ? atIndex(error, completed.length) : error;
  }
  return completed;
}

type Named = Pick<JobRequest, "name" | "inputJson" | "delay" | "runAt">;

/** Nothing has checked the request yet. What is wrong with it beyond its input is left for the service to refuse. */
async function complete<Request extends Named>(
  definitions: Definitions,
  request: Request,
  unwanted: readonly string[] = [],
): Promise<Request> {
  const job = definitions.get(request?.name);
  if (!job) return request;
  const { inputJson } = request;
  const input =
    inputJson === undefined ? undefined : JSON.parse(checkJsonText(inputJson, "input", limits.inputBytes));
  const defaults = await defaultsBeside(job, input, request).catch((cause) => {
    if (cause instanceof EvenkeelError) throw cause;
    // With no schema to stop it, an input of the wrong shape first shows when a key is derived from it.
    const message = `The definition of ${show(job.name)} cannot use this input: ${messageOf(cause)}`;
    throw new EvenkeelError("invalid_input", message, { field: "input", cause });
  });
  const missing = Object.entries(defaults).filter(
    ([name]) => Reflect.get(request, name) === undefined && !unwanted.includes(name),
  );
  return { ...request, ...Object.fromEntries(missing) };
}
