import { EvenkeelError, limits, type Service } from "@evenkeel/core";

/** About what a job's name, keys and options take up. */
const jobOverheadBytes = 512;

/** Refuses submits past the limits at once, so that overload costs neither memory nor the rounds' time. */
export class SubmitGate {
  #count = 0;
  #bytes = 0;

  get inFlight(): number {
    return this.#count;
  }

  /** Throws `unavailable` unless there is room. A lone submit always fits: if it is too large, the service says so. */
  check(bytes = 0): void {
    if (this.#count === 0) return;
    if (this.#count < limits.submitsInFlight && this.#bytes + bytes < limits.submitBytesInFlight) return;
    throw new EvenkeelError(
      "unavailable",
      `The dispatcher is overloaded, with ${this.#count} submits in flight. Nothing was stored: try again shortly.`,
    );
  }

  guard(service: Service): Service {
    const submit: Service["submit"] = async (jobs, options) => {
      const bytes = weigh(jobs);
      this.check(bytes);
      this.#count += 1;
      this.#bytes += bytes;
      try {
        return await service.submit(jobs, options);
      } finally {
        this.#count -= 1;
        this.#bytes -= bytes;
      }
    };
    return { ...service, submit };
  }
}

/** Nothing has checked `jobs` yet. */
function weigh(jobs: unknown): number {
  if (!Array.isArray(jobs) || jobs.length > limits.batchJobs) return 0;
  let bytes = 0;
  for (const job of jobs)
    bytes += jobOverheadBytes + (typeof job?.inputJson === "string" ? job.inputJson.length : 0);
  return bytes;
}
