import { setTimeout as sleep } from "node:timers/promises";
import { EvenkeelError, limits, type Service } from "@evenkeel/core";
import { Pace } from "@evenkeel/core/internal";
import type { Shelter } from "../rounds/shelter.js";

/** About what a job's name, keys and options take up. */
const jobOverheadBytes = 512;
/** Beside another tenant's sheltered queue, a tenant may submit 8,000 jobs or 32 MB a second. */
const turnMs = { job: 1 / 8, byte: 1 / 32_000 };
const savedMs = 250;
/** Well inside a client's patience, so that the pace never makes a submit fail. */
const longestWaitMs = 3_000;

/** Refuses submits past the limits at once, so that overload costs neither memory nor the rounds' time. */
export class SubmitGate {
  #count = 0;
  #bytes = 0;
  readonly #pace = new Pace(savedMs, longestWaitMs);

  constructor(private readonly shelter: () => Shelter | undefined) {}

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
        const waitMs = this.#book(jobs, bytes);
        if (waitMs > 0) await sleep(waitMs);
        return await service.submit(jobs, options);
      } finally {
        this.#count -= 1;
        this.#bytes -= bytes;
      }
    };
    return { ...service, submit };
  }

  /** How long the submit waits for its turn. It is booked to the tenant of its first job. */
  #book(jobs: readonly { tenant?: unknown }[], bytes: number): number {
    const tenant = bytes > 0 ? jobs[0]?.tenant : undefined;
    if (typeof tenant !== "string" || !this.shelter()?.tenants.some((other) => other !== tenant)) return 0;
    // Submits that wait take up room, and must not be the reason why another tenant's is refused.
    if (this.#count > limits.submitsInFlight / 2 || this.#bytes > limits.submitBytesInFlight / 2) return 0;
    return this.#pace.book(tenant, Math.max(jobs.length * turnMs.job, bytes * turnMs.byte));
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
