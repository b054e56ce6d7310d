import type { NewJob } from "./new-job.js";

/** Each is named after the call that stores it. `job.call` is a spawn and a join of one name. */
export const stepKinds = ["step", "sleep", "waitFor", "spawn", "join"] as const;
export type StepKind = (typeof stepKinds)[number];

/** A child belongs to its parent's tenant. One with an `idempotencyKey` or a `queueingLock` is refused. */
export type NewChild = Omit<NewJob, "tenant">;

/** What an attempt asks to have stored. Its kind, name and part tell it from the job's other steps. */
export type NewStep =
  /** `value` is JSON text, and is absent when the step returned nothing. */
  | { kind: "step"; name: string; value?: string }
  /** One of the two times. The first request fixes the end, by the store's clock. */
  | { kind: "sleep"; name: string; delayMs?: number; untilMs?: number }
  /**
   * Uses up the oldest notification of its name that was sent before the timeout. Another `part` takes the next.
   * One that `isBehind` another open wait for its name takes none, and may only time out.
   */
  | { kind: "waitFor"; name: string; part?: string; timeoutMs?: number; isBehind?: boolean }
  /** `name` is the group's. */
  | { kind: "spawn"; name: string; part?: string; children: readonly NewChild[] }
  /** It closes the group `name` to new parts. With `failFast`, the first child to fail or be cancelled ends it. */
  | { kind: "join"; name: string; failFast?: boolean };

export interface StoredStep {
  kind: StepKind;
  name: string;
  /** Of a spawn or a waitFor that named one. */
  part?: string;
  /**
   * JSON text, once it has finished. A step has its value and a sleep has none. A waitFor has `{ payload }`, or `null`
   * after its timeout. A spawn has `{ count }`, and a join has its `ChildCounts`.
   */
  value?: string;
  /** The attempt that first stored it. */
  attempt: number;
  createdAtMs: number;
  /** Null for a wait that is not over. An attempt that reaches such a step must ask to store it again. */
  finishedAtMs: number | null;
  /** The end of a sleep, or the timeout of a waitFor. */
  untilMs?: number;
}

/** A stored step as a client reads it. */
export interface JobStep {
  kind: StepKind;
  name: string;
  /** Of a spawn that named one, and of each waitFor of a name after the first. */
  part: string | null;
  /** What the handler's call gave, or null. */
  value: unknown;
  /** The attempt that first stored it. */
  attempt: number;
  createdAt: Date;
  /** Null for a wait that is not over. */
  finishedAt: Date | null;
  /** The end of a sleep, or the timeout of a waitFor. */
  until: Date | null;
}

/** Why a step cannot finish yet. The store gives it to the worker, which hands it back unchanged in its outcome. */
export interface Wait {
  kind: Exclude<StepKind, "step">;
  /** The name of the sleep, of the notification, or of the group. */
  name: string;
  untilMs?: number;
  failFast?: boolean;
  /** Of a spawn: how many children need room in the tenant's backlog. */
  count?: number;
}
