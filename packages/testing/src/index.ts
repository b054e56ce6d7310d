export { type JobRun, type RunJobOptions, runJob } from "./run-job.js";
export { createTestQueue, type TestQueue, type TestQueueOptions } from "./test-queue.js";
