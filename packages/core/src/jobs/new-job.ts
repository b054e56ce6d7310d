import type { ConcurrencyOptions, KeyScope, LockOptions, OneOrList } from "./options.js";
import type { Size } from "./status.js";

/** A job that has passed every check, with its defaults filled in: what a store takes. */
export interface NewJob extends JobRules {
  name: string;
  tenant: string;
  queue: string;
  size: Size;
  priority: number;
  /** JSON text. */
  input?: string;
  delayMs?: number;
  /** Since the epoch. */
  runAtMs?: number;
  maxAttempts: number;
  timeoutMs: number;
  idempotencyKey?: string;
}

/** The options that most jobs leave out. */
export interface JobRules {
  estCostMs?: number;
  atMostOnce?: boolean;
  preemptible?: boolean;
  backoff?: Backoff;
  queueingLock?: { key: string; onConflict: "keep" | "replace"; maxWaitMs?: number };
  lock?: Required<LockOptions>;
  /** As it was given: one limit, or a list that is not empty. */
  concurrency?: OneOrList<Required<ConcurrencyOptions>>;
  rateLimits?: RateLimit[];
  tags?: string[];
  onFailure?: Pick<NewJob, "name"> &
    Partial<Pick<NewJob, "queue" | "size" | "priority" | "maxAttempts" | "timeoutMs" | "backoff">>;
  trace?: TraceContext;
  /** Only a spawn sets it. */
  parent?: Parentage;
}

/** No two of a job's have the same `key` and `scope`. `units` is from 0 to `limit`, and may have a fraction. */
export interface RateLimit {
  key: string;
  limit: number;
  perMs: number;
  scope: KeyScope;
  units: number;
}

export function concurrencyOf(rules: JobRules | null | undefined): Required<ConcurrencyOptions>[] {
  const given = rules?.concurrency;
  if (!given) return [];
  return given.key === undefined ? [...given] : [given];
}

/** What a child's rules say of its place in its tree. */
export interface Parentage {
  id: string;
  group: string;
  /** It is 1 for a child of the root. */
  depth: number;
  /** How many of its nearest ancestors are in its own lane. It takes their place in their tenant's order. */
  lead: number;
}

export interface Backoff {
  initialMs: number;
  factor: number;
  maxMs: number;
}

/** Propagation headers, such as `traceparent`, carried from submit to handler. */
export type TraceContext = Record<string, string>;

export const jobDefaults = Object.freeze({
  queue: "default",
  size: "sm",
  priority: 0,
  maxAttempts: 5,
  timeoutMs: 3_600_000,
  backoff: Object.freeze<Backoff>({ initialMs: 1_000, factor: 2, maxMs: 3_600_000 }),
});

export interface SubmitResult<Id extends string = string> {
  /** For "duplicate" and "replaced", the id of the job that was already there. */
  id: Id;
  outcome: "created" | "duplicate" | "replaced";
}
