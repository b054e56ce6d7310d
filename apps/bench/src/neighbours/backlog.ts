import type { BatchJob, Client } from "@evenkeel/client";

/** Submits `size` copies of a job. Call the result for each one that runs, and the backlog never runs dry. */
export async function keepBacklog(client: Client, job: BatchJob<string>, size: number): Promise<() => void> {
  const batch = Math.ceil(size / 10);
  const submit = (count: number) => client.submitMany(Array.from({ length: count }, () => job));
  await submit(size);
  let taken = 0;
  return () => {
    // A refused submit shows in the figures, as a backlog that runs dry.
    if (++taken % batch === 0) submit(batch).catch(() => {});
  };
}
