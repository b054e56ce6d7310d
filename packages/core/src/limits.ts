const KiB = 1024;
const MiB = 1024 * KiB;
const dayMs = 86_400_000;

/** Every fixed limit. docs/limits.md explains them. */
export const limits = Object.freeze({
  inputBytes: MiB,
  outputBytes: MiB,
  progressBytes: 4 * KiB,
  nestingDepth: 64,
  /** Of tenants, queues, tiers, job names, keys and worker ids. */
  nameBytes: 255,
  tags: 16,
  /** Of a job's `rateLimits`, and again of its `concurrency` limits. */
  keysPerJob: 8,
  batchJobs: 10_000,
  batchBytes: 32 * MiB,
  /** Of one job. A sleep, a waitFor, a join and each part of a spawn count as one. */
  steps: 20_000,
  /** Of one step's value or one notification's payload, and of all the values of a job. */
  stepBytes: MiB,
  jobStepBytes: 128 * MiB,
  /** One part has at most `batchJobs` of them. */
  groupChildren: 1_000_000,
  /** Of children, below their root. */
  treeLevels: 16,
  pageSize: 1_000,
  /** Between the `from` and the `to` of usage or history. */
  rangeMs: 1_830 * dayMs,
  usageRows: 10_000,
  /** Of one answer: its steps, its series, and their product. */
  historySteps: 3_000,
  historySeries: 50,
  historyPoints: 20_000,
  /** Tenants' points that are kept at each length of step. */
  historyCells: 2_000_000,
  errorsKept: 20,
  errorMessageBytes: 2 * KiB,
  errorStackBytes: 8 * KiB,
  /** A job keeps its newest lines, within both of these. */
  logLines: 1_000,
  logBytes: MiB,
  /** Of a line's message, and again of its fields. */
  logTextBytes: 8 * KiB,
  /** Lines that travel and are dropped together. */
  logChunkLines: 100,
  logChunkBytes: 64 * KiB,
  traceBytes: 8 * KiB,
  /** Either side of zero. */
  priority: 2_147_483_647,
  /** Of attempts, caps, permits, rates and backlogs. */
  count: 1_000_000_000,
  /** Of tier weights and multipliers. */
  minWeight: 0.001,
  maxWeight: 1_000_000,
  durationMs: 36_500 * dayMs,
  estCostMs: 7 * dayMs,
  /** How long a job waits for a worker that knows its name. */
  unknownHandlerMs: dayMs,
  /** How often a `preemptible` job may lose its work to another tenant. */
  preemptions: 3,
  creditsPerWorker: 10_000,
  queuesPerWorker: 100,
  /** Worker and event streams, each, on one dispatcher. */
  streams: 10_000,
  helloMs: 10_000,
  /** Submits that one dispatcher works on at once. Past either, a submit gets `unavailable`. */
  submitsInFlight: 5_000,
  submitBytesInFlight: 128 * MiB,
  /** Senders split frames here, under gRPC's 4 MiB. */
  frameBytes: 3 * MiB,
  /** Unsent events that one stream's reader may fall behind by. */
  eventBufferBytes: 4 * MiB,
});
