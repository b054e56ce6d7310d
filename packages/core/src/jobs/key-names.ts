import type { JobKeys } from "./attempt.js";

type Keyed = { key: string } | readonly { key: string }[];

/** From a job's options or its rules. */
export function keyNamesOf(job: { rateLimits?: Keyed; concurrency?: Keyed } | null): JobKeys | undefined {
  if (!job?.rateLimits && !job?.concurrency) return undefined;
  const namesOf = (given: Keyed = []) => [given].flat().map(({ key }) => key);
  return { rate: namesOf(job.rateLimits), concurrency: namesOf(job.concurrency) };
}
