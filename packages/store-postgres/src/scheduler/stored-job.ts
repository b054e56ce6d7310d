import type { JobRules, JobState } from "@evenkeel/core";
import { keysOf, waitingPlacesOf } from "@evenkeel/core/internal";
import type { Job, JobRecord, Lease, Place } from "@evenkeel/core/scheduling";

/** What this store keeps on each job of a ledger. A map beside the ledger would cost several look-ups a job. */
export interface StoreNotes {
  /** Undefined until it is read, and again once it has gone to a worker. */
  input: string | undefined;
  /** The job's row, as far as the choice of a statement depends on it. Null before intake. */
  storedState: JobState | null;
  storedEventSeq: number;
  storedEnqueueSeq: number;
  storedHoldsKey: boolean;
  storedPlaces: readonly Place[];
  /** Where its row is, if the statement that last read or wrote it has said. */
  addresses: Addresses | undefined;
  addressIndex: number;
}

/** The ctid of each row of one statement, in the order of its jobs. */
export interface Addresses {
  rows: readonly string[];
}

export function addressOf(job: Job): string | undefined {
  const { addresses, addressIndex } = notesOf(job);
  return addresses?.rows[addressIndex];
}

/** Every job in one of this store's ledgers comes from `newRecord`. */
export const notesOf = (job: JobRecord) => job as JobRecord & StoreNotes;

/** What is fixed at a job's submit. */
export interface SubmittedRow {
  id: string;
  name: string;
  priority: number;
  created_at: number;
  scheduled_for: number;
  max_attempts: number;
  timeout_ms: number;
  rules: string | null;
  input_bytes: number | null;
  /** Only some reads bring it, and only when it is small. */
  input?: string | null;
}

/** Larger inputs are read only for the jobs that start. */
export const smallInputBytes = 500;

const nowhere: readonly Place[] = [];

let lastRules: { text: string; rules: JobRules } | undefined;

/** The jobs of one batch or one spawn mostly have the same rules. Nothing changes a job's rules, so they can share them. */
function parseRules(text: string): JobRules {
  if (lastRules?.text !== text) lastRules = { text, rules: JSON.parse(text) };
  return lastRules.rules;
}

/** The job as it is before intake. It has every field from the start, so that all jobs have one shape in the engine. */
export function newRecord(row: SubmittedRow): JobRecord {
  const record: Omit<Job, "share"> & StoreNotes & { share: undefined } = {
    id: row.id,
    name: row.name,
    priority: row.priority,
    createdAtMs: row.created_at,
    scheduledForMs: row.scheduled_for,
    maxAttempts: row.max_attempts,
    timeoutMs: row.timeout_ms,
    rules: row.rules === null ? null : parseRules(row.rules),
    inputBytes: row.input_bytes ?? 0,
    state: null,
    intakeSeq: 0,
    enqueueSeq: 0,
    eventSeq: 0,
    attempt: 0,
    failures: 0,
    runAtMs: row.scheduled_for,
    startedAtMs: null,
    finishedAtMs: null,
    lease: null,
    cancelRequested: false,
    holdsKey: false,
    hasWaited: false,
    unknownSinceMs: null,
    waitKey: null,
    cause: null,
    costMs: 0,
    cpuMs: 0,
    share: undefined,
    demands: undefined,
    clearance: undefined,
    newError: undefined,
    newProgress: undefined,
    newOutput: undefined,
    input: row.input ?? undefined,
    storedState: null,
    storedEventSeq: 0,
    storedEnqueueSeq: 0,
    storedHoldsKey: false,
    storedPlaces: nowhere,
    addresses: undefined,
    addressIndex: 0,
  };
  return record;
}

/** Notes that the database has the job as it is now. */
export function noteStored(job: Job): void {
  const notes = notesOf(job);
  notes.storedState = job.state;
  notes.storedEventSeq = job.eventSeq;
  notes.storedEnqueueSeq = job.enqueueSeq;
  // A job that is yet to be taken in holds its key from its submit.
  notes.storedHoldsKey = job.holdsKey || job.state === null;
  notes.storedPlaces = keysOf(job).length > 0 || job.waitKey !== null ? waitingPlacesOf(job) : nowhere;
  job.newError = job.newProgress = job.newOutput = undefined;
}

/** `job_states.lease`. This is a stored format: only ever add to its end. */
type StoredLease = [
  session: number,
  weight: number,
  estimateMs: number,
  chargedMs: number,
  slotMs: number,
  cpuMs: number | null,
  overdue: boolean,
  prefetched?: boolean,
  statedCostMs?: number | null,
  keys?: Lease["keys"] | null,
];

export function leaseOf(workerId: string, expiresAtMs: number, text: string): Lease {
  const stored: StoredLease = JSON.parse(text);
  const [session, weight, estimateMs, chargedMs, slotMs, cpuMs, overdue, prefetched = false] = stored;
  return {
    workerId,
    session,
    expiresAtMs,
    weight,
    estimateMs,
    chargedMs,
    slotMs,
    cpuMs,
    overdue,
    prefetched,
    statedCostMs: stored[8] ?? undefined,
    keys: stored[9] ?? undefined,
  };
}

export function leaseText(lease: Lease): string {
  const { session, weight, estimateMs, chargedMs, slotMs, cpuMs, overdue, prefetched = false } = lease;
  const stored: StoredLease = [session, weight, estimateMs, chargedMs, slotMs, cpuMs, overdue, prefetched];
  if (lease.statedCostMs !== undefined) stored.push(lease.statedCostMs);
  if (lease.keys) stored[9] = lease.keys;
  return JSON.stringify(stored);
}
