/** What the demo runs. Every job holds its slot for `input` milliseconds. */
export const workload = {
  jobName: "demo.hold",
  workers: 2,
  slotsPerWorker: 4,
  /** Each tier's jobs have a length of their own, so that counting jobs would give the wrong shares. */
  jobMs: { free: 20, bronze: 60, silver: 30, gold: 80, diamond: 50 },
  /** The slot time that shares are measured over. */
  measuredMs: 80_000,
  floodJobs: 3_000,
  floodJobMs: 20,
};
