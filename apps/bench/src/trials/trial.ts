import type { Contender, Payload, Setting } from "../contenders/contender.js";

/** Runs in a process of its own, on an empty database. Its figures are named by what they measure. */
export type Trial = (setting: Setting) => Promise<Record<string, number>>;

export const drainJobs = 30_000;
const batchJobs = 1_000;

export const scaled = ({ scale }: Setting, jobs: number) => Math.ceil(jobs * scale);

export function payloads(count: number, tenants = 10, from = 0): Payload[] {
  return Array.from({ length: count }, (_, at) => ({
    tenant: `tenant-${(from + at) % tenants}`,
    index: from + at,
  }));
}

/** Submits in batches, one after another. */
export async function submitAll(
  contender: Pick<Contender, "submitMany">,
  count: number,
  tenants = 10,
  size = batchJobs,
): Promise<void> {
  for (let from = 0; from < count; from += size) {
    await contender.submitMany(payloads(Math.min(size, count - from), tenants, from));
  }
}
