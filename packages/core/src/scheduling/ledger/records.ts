import type { AttemptEnd } from "../../jobs/event.js";
import type { JobRules } from "../../jobs/new-job.js";
import type { ErrorKind, JobState, Size } from "../../jobs/status.js";
import type { TenantLimits, TenantSettings } from "../../tenants/tenant.js";
import type { Starts } from "../fairness/rate.js";
import type { Cause } from "../lifecycle/cause.js";
import type { Cursor, Position } from "./cursors.js";
import type { ClaimRecord, Demand, KeyUse } from "./key-records.js";

// A `…Record` is what a store keeps. The type that extends it adds what only a ledger has.

export interface JobRecord {
  id: string;
  name: string;
  priority: number;
  createdAtMs: number;
  scheduledForMs: number;
  maxAttempts: number;
  timeoutMs: number;
  rules: JobRules | null;
  inputBytes: number;
  /** Null until intake. */
  state: JobState | null;
  intakeSeq: number;
  enqueueSeq: number;
  eventSeq: number;
  attempt: number;
  failures: number;
  runAtMs: number;
  startedAtMs: number | null;
  finishedAtMs: number | null;
  lease: Lease | null;
  cancelRequested: boolean;
  holdsKey: boolean;
  /** It has waited in a step, so it has work to lose: no queueing twin and no `onConflict` ends it. */
  hasWaited?: boolean;
  unknownSinceMs: number | null;
  waitKey: string | null;
  cause: Cause | null;
  costMs: number;
  cpuMs: number;
}

export interface Job extends JobRecord {
  share: Share;
  /** Read it through `keysOf`. */
  demands?: readonly Demand[];
  /** What the store found out about its keys, once the planner has asked. */
  clearance?: { front: boolean; pinned: boolean };
  /** To be added to what is stored. */
  newError?: {
    attempt: number;
    atMs: number;
    kind: ErrorKind;
    name: string;
    message: string;
    stack?: string;
    workerId: string;
  };
  newProgress?: string;
  newOutput?: string;
}

export interface Lease {
  workerId: string;
  session: number;
  expiresAtMs: number;
  weight: number;
  /** The provisional charge. */
  estimateMs: number;
  /** What the job costs if the lease expires. Without it, `estimateMs`. */
  statedCostMs?: number;
  /** This attempt's, so far. */
  chargedMs: number;
  slotMs: number;
  cpuMs: number | null;
  /** A heartbeat came after the deadline, so the lease is being left to run out. */
  overdue: boolean;
  /** It was given ahead of a free slot, and its worker has not said that the job has started. */
  prefetched?: boolean;
  /** What its keys have been charged for certain, where that is not the estimate. `units` is in the order of `keysOf`. */
  keys?: { heldMs?: number; countedAtMs?: number; units?: number[] };
}

export interface TierRecord extends TenantLimits {
  weight: number;
}

/** What a tier with a `totalCap` keeps of all its tenants together. Each of its running jobs has one of its seats. */
export interface TierTotal {
  name: string;
  cap: number;
  running: number;
  /** Its tenants that wait in line for a seat. */
  waiting: number;
  /** What a lane's clock is to its shares' tags, this is to its tenants' `tierTag`. */
  clock: number;
  /** Since when a seat has been kept for a tenant whose workers have not come for it. */
  keptSinceMs: number | null;
  /** Every tenant in its line with a lower `tierTag` is in the ledger. It is not stored. */
  loadedTo: number;
}

export interface AccountRecord extends TenantSettings {
  id: string;
  running: number;
  backlog: number;
  usageMs: number;
  usageUpdatedAtMs: number;
  starts: Starts;
  /** None of its scheduled jobs is due before this. */
  dueAtMs: number | null;
  /** When a round must next look at it. */
  wakeAtMs: number | null;
  deleted: boolean;
  deletedAtMs: number | null;
  purgeThrough: number | null;
  /** In a tier with a `totalCap`: its settled service in all lanes, in milliseconds for each unit of weight. */
  tierTag?: number;
  /** It is parked until its tier has a seat for it. */
  waitsForSeat?: boolean;
}

/** A tenant, always with all its shares that have jobs: a cap or a pause parks them together. */
export interface Account extends AccountRecord {
  shares: Share[];
  /** What its shares were last all brought in line with. */
  reviewed?: Standing;
}

export interface Standing {
  mayStart: boolean;
  weight: number;
  tierWeight: number;
}

/** A share's place in its lane. */
export interface Rank {
  /** The finish tag: settled service, plus `provisional`. */
  tag: bigint;
  tierWeight: number;
  headSeq: number;
}

export interface ShareRecord extends Rank {
  id: number;
  provisional: bigint;
  runnable: boolean;
  /** What it adds to its lane's total weight. */
  weight: number;
  cursors: readonly Cursor[];
  ready: number;
  running: number;
  backlog: number;
  averageCostMs: number | null;
  /** Of its recent jobs that had an estimate: what they said, and what they cost. */
  averageEstimateMs?: number | null;
  averageEstimatedCostMs?: number | null;
  averageWaitMs: number;
  servedMs: number;
}

export interface Share extends ShareRecord {
  account: Account;
  lane: Lane;
  /** Its ready jobs that are in the ledger, in their order. */
  window: Job[];
  /** No ready job up to this position is missing from the window. */
  loadedTo: Position | null;
  /** Every ready job up to this position is of a paused type. It is only in memory. */
  pausedThrough?: Position;
}

export interface LaneRecord {
  id: number;
  queue: string;
  size: Size;
  virtualNow: bigint;
  lowestTag: bigint;
  totalWeight: number;
  activeShares: number;
  scheduled: number;
  ready: number;
  blocked: number;
  running: number;
  servedMs: number;
  /** How long a slot stays taken beyond the cost of its job. That is up to the workers, so it holds for a newcomer too. */
  averageTurnaroundMs?: number | null;
}

export interface Lane extends LaneRecord {
  /** Those in the ledger. */
  shares: Share[];
  /** Every runnable share up to this rank is in the ledger. */
  loadedTo: Rank | "all" | null;
}

/** The state of one execution key. */
export interface Permit {
  key: string;
  held: number;
  holderId: string | null;
  /** Since its waiters were last looked at, it was released or one of its lines changed. */
  unsettled: boolean;
  /** Read it through `useOf`. */
  use?: KeyUse;
  /** By tenant: those of the ledger's jobs, and any others that have been read. */
  claims?: Map<string, Claim>;
}

export interface Claim extends ClaimRecord {
  permit: Permit;
  tenant: string;
}

/** A job type that is paused, or that has been resumed and whose jobs have not all come back yet. */
export interface TypePause {
  name: string;
  paused: boolean;
  /** How far the search for the jobs that were already waiting has got, in the store's own terms. Null when it is over. */
  sweep: string | null;
}

/** One event, before it has an id. */
export interface Change {
  job: Job;
  seq: number;
  size: Size;
  state: JobState;
  attempt: number;
  cause: Cause | null;
  ended: AttemptEnd | undefined;
}
