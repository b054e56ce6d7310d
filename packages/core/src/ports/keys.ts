import type { KeyScope } from "../jobs/options.js";

/** The option that a key comes from: `rateLimits`, `concurrency` or `lock`. Each has names of its own. */
export type KeyKind = "rate" | "concurrency" | "lock";

export interface KeyRef {
  kind: KeyKind;
  key: string;
  /** Null for a global key. */
  tenant: string | null;
}

export interface KeyStatus extends KeyRef {
  scope: KeyScope;
  /** The override, or else the limit that its jobs last gave it. Null when it has had neither. */
  limit: number | null;
  /** The period of a rate limit, in milliseconds. Null for the other kinds. */
  per: number | null;
  overridden: boolean;
  paused: boolean;
  /** The end of a throttle that is in force. */
  throttledUntil: Date | null;
  /** The running jobs that hold it, or the units in a rate limit's window. */
  used: number;
  /** The jobs that are blocked on it, or that have it and are ready. */
  waiting: number;
  /** Up to 100, those with the most use first. */
  tenants: KeyPart[];
}

/** One tenant's part of a key. */
export interface KeyPart {
  tenant: string;
  weight: number;
  used: number;
  waiting: number;
}

export interface KeyQuery {
  kind?: KeyKind;
  key?: string;
  /** What `key` begins with. */
  prefix?: string;
  scope?: KeyScope;
  /** Only these tenants' own keys, and so no global one. */
  tenants?: readonly string[];
}

/** A key is in use while a job holds it or waits for it, its window has units, or it is throttled, paused or overridden. */
export interface KeyStore {
  /** The keys in use, in an order that stays the same from page to page. */
  list(
    query: KeyQuery,
    page: { after?: string; limit: number },
  ): Promise<{ keys: KeyStatus[]; next: string | null }>;
  /** Null for a key that is not in use. */
  get(ref: KeyRef): Promise<KeyStatus | null>;
  /**
   * Puts a limit in place of the one that each job gives, or with null removes it. Without `perMs`, each job's period
   * stands. The key need not be in use. A lock has no limit to set, and only a rate limit has a period: `invalid_input`.
   */
  set(ref: KeyRef, override: { limit: number; perMs?: number } | null): Promise<KeyStatus>;
  /** Once a pause has resolved, no round starts a job that has the key. A resume also ends a throttle. The key need not be in use. */
  setPaused(ref: KeyRef, paused: boolean): Promise<KeyStatus>;
}
