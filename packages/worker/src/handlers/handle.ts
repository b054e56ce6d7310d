import { defineJob, type JobDefinition } from "@evenkeel/core";
import { asConfig, invalid } from "@evenkeel/core/kit";
import type { Job, JobVerdict } from "./job.js";

/** Pairs a job, or a bare job name, with the function that runs it. Returning succeeds and throwing fails. */
export function handle<Input = unknown, Parsed = Input, Output = unknown>(
  job: JobDefinition<Input, Parsed, Output> | string,
  run: (job: Job<NoInfer<Parsed>>) => Result<NoInfer<Output>> | Promise<Result<NoInfer<Output>>>,
): Handler<Input, Parsed, Output> {
  return asConfig(() => {
    const definition = typeof job === "string" ? defineJob<Input, Parsed, Output>(job) : job;
    if (typeof definition?.name !== "string" || typeof definition !== "object") {
      throw invalid("job", "a job's name, or what defineJob returned", job);
    }
    if (typeof run !== "function") throw invalid("handler", "a function", run);
    return Object.freeze({ definition, run });
  });
}

type Result<Output> = Output | JobVerdict;

export interface Handler<Input = unknown, Parsed = unknown, Output = unknown> {
  readonly definition: JobDefinition<Input, Parsed, Output>;
  run(job: Job<Parsed>): Result<Output> | Promise<Result<Output>>;
}
