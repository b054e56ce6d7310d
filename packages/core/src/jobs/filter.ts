import type { JobState } from "./status.js";

/** Jobs that match every field given. */
export interface JobFilter {
  /** One tenant, or any of several. */
  tenant?: string | readonly string[];
  name?: string;
  queue?: string;
  state?: JobState | readonly JobState[];
  createdAfter?: Date | string;
  createdBefore?: Date | string;
  finishedAfter?: Date | string;
  finishedBefore?: Date | string;
  /** Text in the name or message of any kept error, in either case. */
  error?: string;
  /** One of the job's tags. */
  tag?: string;
  /** The id of the job that spawned it. */
  parent?: string;
  /** The id of the worker that runs the job now. */
  worker?: string;
}

export interface Page {
  /** The `next` of the page before. */
  after?: string;
  /** Default: 100. */
  limit?: number;
}

export interface JobPage extends Page {
  /** Default: "oldest" first. */
  order?: "oldest" | "newest";
}

export interface BulkOptions {
  /** Counts what would change, and changes nothing. */
  dryRun?: boolean;
  /** Confirms that an empty filter is meant. */
  all?: boolean;
}

export interface BulkResult {
  count: number;
  dryRun: boolean;
}

/** A `JobFilter` that has passed its checks. Instants count from the epoch. */
export interface JobQuery {
  tenants?: readonly string[];
  name?: string;
  queue?: string;
  states?: readonly JobState[];
  createdAfterMs?: number;
  createdBeforeMs?: number;
  finishedAfterMs?: number;
  finishedBeforeMs?: number;
  tag?: string;
  parent?: string;
  error?: string;
  worker?: string;
}
