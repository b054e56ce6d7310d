import type { ChildCounts } from "@evenkeel/core";

/** What handlers and clients noted of steps, children and notifications. */
export interface HistoryTrees {
  /** A step's function was called, or the step gave its handler a value. */
  steps: readonly (Noted & ({ sign: "ran" } | { sign: "gave"; value: string }))[];
  /** A handler called `spawn` for these children, which is `confirmed` once the call has returned. */
  spawns: readonly (Noted & { keys: readonly string[]; confirmed: boolean })[];
  /** What `join` gave a handler. */
  joins: readonly (Noted & { counts: Omit<ChildCounts, "total">; failFast?: boolean })[];
  /** Those of one job and name are in the order of their calls, none of which began before the last had ended. */
  notifications: readonly HistoryNotification[];
  /** What the `turn`th `waitFor` of its name gave a handler: a token, or null after a timeout. */
  receipts: readonly (Noted & { turn: number; token: string | null })[];
}

/** `name` is that of the step, the group or the notification. */
interface Noted {
  jobId: string;
  attempt: number;
  name: string;
}

export interface HistoryNotification {
  jobId: string;
  name: string;
  /** Unique, and travels in the payload. */
  token: string;
  outcome: "acknowledged" | "refused" | "unknown";
}

/** From a child's input. `key` is unique in its parent's group. */
export interface HistoryChild {
  group: string;
  key: string;
}
