import type { ErrorCode } from "../errors.js";
import type { JobRequest } from "../ports/service.js";
import type { NewStep, StoredStep, Wait } from "./steps.js";

/** What an attempt asks of its dispatcher, as JSON. docs/worker-protocol.md describes it for other languages. */
export type StepCall =
  | { type: "put"; step: StepRequest }
  | { type: "read"; after?: string }
  | { type: "results"; group: string; after?: string };

/** A spawn's children are not checked yet, since the dispatcher may have their definitions to apply. */
export type StepRequest =
  | Exclude<NewStep, { kind: "spawn" }>
  | { kind: "spawn"; name: string; part?: string; children: readonly ChildRequest[] };

/** Null sets aside the key that the job's definition would give it. */
export type ChildRequest = Omit<JobRequest, "tenant" | "idempotencyKey" | "queueingLock"> & {
  idempotencyKey?: null;
  queueingLock?: null;
};

export interface StepReplies {
  put: { step: StoredStep; wait?: undefined } | { wait: Wait; step?: undefined };
  read: { steps: StoredStep[]; next: string | null };
  /** Statuses as the HTTP API gives them. */
  results: { jobs: Record<string, unknown>[]; next: string | null };
}

/** "stale" and "cancelled" follow the Reject or the Cancel that says the same. */
export interface StepRefusal {
  error: { code: ErrorCode | "stale" | "cancelled" | "internal"; message: string; field?: string };
}
