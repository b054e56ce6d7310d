import { createHash } from "node:crypto";
import { EvenkeelError, type NewJob, type SubmitResult } from "@evenkeel/core";
import { jobOptionTable } from "@evenkeel/core/internal";
import { show } from "@evenkeel/core/kit";
import { arrayOf, listOf } from "../database/arrays.js";
import { statement } from "../database/database.js";

// Every parameter is text and is used once, in order, which is all that some adapters can pass.
const call = `evenkeel.submit(
    $1::text::uuid[], $2::text::text[], $3::text::text[], $4::text::text[], $5::text::text[], $6::text::integer[],
    $7::text::integer[], $8::text::float8[], $9::text::float8[], $10::text::float8[], $11::text::text[],
    $12::text::text[], $13::text::text[], $14::text::text[], $15::text::float8[],
    $16::text::boolean, $17::text, $18::text
  )`;

export const submitBatch = statement<{ answer: string }>(`select ${call} as answer`);

/** Leads the answer with the transaction's id, which also keeps a query builder's plugin from parsing it as JSON. */
export const submitInTransaction = statement(
  `select 'xid ' || pg_current_xact_id()::text || ' ' || ${call} as answer`,
);

export interface Batch {
  jobs: readonly NewJob[];
  ids: readonly string[];
  /** The same ids may come again. */
  repeatable: boolean;
}

export interface Answer {
  twins?: (string | null)[];
  queued?: boolean[];
  refused?: Refusal[];
  /** A repeat: this many of its jobs are there. */
  stored?: number;
}

export interface Refusal {
  tenant: string;
  deleted: boolean | null;
  adding: number;
  backlog: number | null;
  max_backlog: number | null;
}

/**
 * The request's time, a hash and the job's index. So a repeat collides with its first try, and ids rise, which
 * keeps inserts at the end of each index. The tenant is in the hash so that one cannot probe another's requests.
 */
export function jobIds(requestId: string, jobs: readonly NewJob[]): string[] {
  const hash = createHash("sha256").update(`${requestId} ${jobs[0]?.tenant}`).digest("hex");
  const time = `${requestId.slice(0, 8)}-${requestId.slice(8, 12)}-${requestId.slice(12, 13)}`;
  const prefix = `${time}${hash.slice(0, 3)}-${hash.slice(3, 7)}-${hash.slice(7, 15)}`;
  return jobs.map((_, index) => prefix + index.toString(16).padStart(4, "0"));
}

/** The parameters of `submitBatch`. An empty `lockWait` leaves the timeout alone; an empty `channel` sends no hint. */
export function batchValues({ jobs, ids, repeatable }: Batch, lockWait: string, channel: string): string[] {
  const sparse = (pick: (job: NewJob) => string | number | undefined) =>
    jobs.some((job) => pick(job) !== undefined) ? arrayOf(jobs, pick) : "{}";
  return [
    `{${ids.join(",")}}`,
    arrayOf(jobs, (job) => job.tenant),
    arrayOf(jobs, (job) => job.name),
    arrayOf(jobs, (job) => job.queue),
    listOf(jobs.map((job) => job.size)),
    arrayOf(jobs, (job) => job.priority),
    arrayOf(jobs, (job) => job.maxAttempts),
    arrayOf(jobs, (job) => job.timeoutMs),
    sparse((job) => job.delayMs),
    sparse((job) => job.runAtMs),
    sparse(rulesOf),
    sparse((job) => job.input),
    sparse((job) => job.idempotencyKey),
    sparse((job) => job.queueingLock?.key),
    sparse(({ queueingLock: lock }) =>
      lock?.onConflict === "replace" ? (lock.maxWaitMs ?? Infinity) : undefined,
    ),
    String(repeatable),
    lockWait,
    channel,
  ];
}

export function isKeyed(job: NewJob): boolean {
  return job.idempotencyKey !== undefined || job.queueingLock !== undefined;
}

/** Throws for a refusal. */
export function resultsOf({ jobs, ids }: Batch, { twins, queued, refused, stored }: Answer): SubmitResult[] {
  if (refused?.[0]) throw refusalError(refused[0]);
  if (stored !== undefined && stored < ids.length && jobs.some(isKeyed)) {
    const message = "This requestId was used before, and its answer is no longer kept. Nothing was added.";
    throw new EvenkeelError("conflict", message, { field: "requestId" });
  }
  return ids.map((id, index) => {
    const twin = twins?.[index];
    if (!twin) return { id, outcome: "created" };
    const replaced = queued?.[index] && jobs[index]?.queueingLock?.onConflict === "replace";
    return { id: twin, outcome: replaced ? "replaced" : "duplicate" };
  });
}

export function deletedTenantError(tenant: string): EvenkeelError {
  const message = `The tenant ${show(tenant)} was deleted. Set it again to give it work.`;
  return new EvenkeelError("conflict", message, { field: "tenant" });
}

function refusalError({ tenant, deleted, adding, backlog, max_backlog }: Refusal): EvenkeelError {
  if (deleted) return deletedTenantError(tenant);
  return new EvenkeelError(
    "backlog_full",
    `The tenant ${show(tenant)} has a backlog of ${backlog}, and ${adding} more would pass its maxBacklog of ${max_backlog}. Try again later, or raise the limit.`,
    { field: "tenant" },
  );
}

/** These have a parameter of their own. Every other option is stored in the job's `rules`, as JSON. */
const ownParameters = [
  "queue",
  "size",
  "priority",
  "maxAttempts",
  "timeout",
  "delay",
  "runAt",
  "idempotencyKey",
];
const ruleNames = new Set([
  ...jobOptionTable.rows.filter((row) => !ownParameters.includes(row.name)).map((row) => row.storedName),
  "trace",
]);

export function rulesOf(job: Omit<NewJob, "tenant">): string | undefined {
  let rules: Record<string, unknown> | undefined;
  for (const name in job) {
    const value = job[name as keyof typeof job];
    if (value === undefined || !ruleNames.has(name)) continue;
    rules ??= {};
    rules[name] = value;
  }
  return rules && JSON.stringify(rules);
}
