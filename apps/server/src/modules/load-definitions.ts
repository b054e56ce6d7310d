import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { EvenkeelError, type JobDefinition, type Logger } from "@evenkeel/core";
import { indexDefinitions, isDefinition } from "@evenkeel/core/internal";
import { messageOf } from "@evenkeel/core/kit";
import { prepareLoader, registerLoader } from "./typescript.js";

/** The job definitions that a module exports, alone, in arrays and objects, or as the definitions of handlers. */
export async function loadDefinitions(module: string, logger: Logger): Promise<JobDefinition[]> {
  const refusal = (fault: string) =>
    new EvenkeelError("invalid_config", `The module of --jobs, ${module}, ${fault}`, { field: "jobs" });
  if (!existsSync(module)) throw refusal("does not exist. Check the path.");
  let jobs: JobDefinition[];
  try {
    if (prepareLoader(module, logger)) await registerLoader();
    jobs = [...indexDefinitions(definitionsIn(await import(pathToFileURL(module).href))).values()];
  } catch (error) {
    throw refusal(`cannot be used: ${messageOf(error)}`);
  }
  if (jobs.length === 0)
    throw refusal('exports no job definition. Write "export const myJob = defineJob(…)".');
  logger.info({ jobs: jobs.length }, "loaded the job definitions");
  return jobs;
}

/** Four levels reach the deepest usual place: a module, its CommonJS exports, their array, and a handler in it. */
function definitionsIn(value: unknown, levels = 4): JobDefinition[] {
  // A definition is frozen, which sets it apart from anything else with a name and defaults, such as an HTTP client.
  if (isDefinition(value) && Object.isFrozen(value)) return [value];
  if (typeof value !== "object" || value === null || levels === 0) return [];
  const isCollection =
    Array.isArray(value) || [null, Object.prototype].includes(Object.getPrototypeOf(value));
  return isCollection ? Object.values(value).flatMap((item) => definitionsIn(item, levels - 1)) : [];
}
