import type { Size } from "../../jobs/status.js";
import type { Meter } from "../../ports/rounds.js";
import { twinKey } from "../keys/job-keys.js";
import { isWaiting } from "../lifecycle/transitions.js";
import { TreeChanges } from "../trees/tree-changes.js";
import { Activity } from "./activity.js";
import { Changes } from "./changes.js";
import { emptyAccount, emptyLane, emptyShare } from "./empty-records.js";
import type {
  Account,
  AccountRecord,
  Claim,
  Job,
  JobRecord,
  Lane,
  LaneRecord,
  Permit,
  Share,
  ShareRecord,
  TierRecord,
  TierTotal,
  TypePause,
} from "./records.js";
import { addToWindow } from "./window.js";

export interface LedgerOptions {
  nowMs: number;
  /** Only a test moves the clock. */
  hasStoppedClock?: boolean;
  lastSeq: number;
  tiers: ReadonlyMap<string, TierRecord>;
  /** All that there are. */
  typePauses?: readonly TypePause[];
  meter: Meter;
  /** From 0 to 1. */
  random: () => number;
}

/**
 * The part of the scheduler's state that is in memory. A store fills it, the state machine and
 * the planner change it, and the store writes back what is dirty. Before a job comes in, its tenant, its queue's
 * lanes, its permits, its claims and its queueing twin must have, if they exist: what is missing then is created.
 */
export class Ledger {
  nowMs: number;
  lastSeq: number;
  readonly tiers: ReadonlyMap<string, TierRecord>;
  readonly typePauses: Map<string, TypePause>;
  readonly hasStoppedClock: boolean;
  readonly meter: Meter;
  readonly random: () => number;
  /** By name, for the tiers that have a `totalCap`. */
  readonly tierTotals = new Map<string, TierTotal>();
  readonly jobs = new Map<string, Job>();
  readonly accounts = new Map<string, Account>();
  readonly queues = new Map<string, { paused: boolean; lanes: Map<Size, Lane> }>();
  readonly permits = new Map<string, Permit>();
  /** Global locks and concurrency keys with room on offer, and jobs in line that could take it over. */
  readonly keysOnOffer = new Set<string>();
  /** The job that waits under each queueing key. */
  readonly twins = new Map<string, Job>();
  readonly changes = new Changes();
  readonly activity = new Activity();
  readonly trees = new TreeChanges();
  /** It has every tenant of which a job waits for room in the backlog, and may have some of which one did. */
  readonly crowded = new Set<string>();
  readonly dirty = {
    jobs: new Set<Job>(),
    accounts: new Set<Account>(),
    shares: new Set<Share>(),
    lanes: new Set<Lane>(),
    permits: new Set<Permit>(),
    claims: new Set<Claim>(),
    tierTotals: new Set<TierTotal>(),
  };

  constructor(options: LedgerOptions) {
    this.nowMs = options.nowMs;
    this.lastSeq = options.lastSeq;
    this.tiers = options.tiers;
    this.typePauses = new Map(options.typePauses?.map((pause) => [pause.name, pause]));
    this.hasStoppedClock = options.hasStoppedClock ?? false;
    this.meter = options.meter;
    this.random = options.random;
  }

  nextSeq(): number {
    return ++this.lastSeq;
  }

  queue(name: string): { paused: boolean; lanes: Map<Size, Lane> } {
    let queue = this.queues.get(name);
    if (!queue) {
      queue = { paused: false, lanes: new Map() };
      this.queues.set(name, queue);
    }
    return queue;
  }

  addLane(record: LaneRecord): Lane {
    const lane: Lane = Object.assign(record, {
      shares: [],
      loadedTo: record.activeShares > 0 ? null : ("all" as const),
    });
    this.queue(lane.queue).lanes.set(lane.size, lane);
    return lane;
  }

  lane(queue: string, size: Size): Lane {
    return this.queue(queue).lanes.get(size) ?? this.addLane(emptyLane(this.nextSeq(), queue, size));
  }

  addAccount(record: AccountRecord): Account {
    const account = Object.assign(record, { shares: [] });
    this.accounts.set(account.id, account);
    return account;
  }

  account(id: string): Account {
    return this.accounts.get(id) ?? this.addAccount(emptyAccount(id));
  }

  addShare(record: ShareRecord, account: Account, lane: Lane): Share {
    const share = Object.assign(record, { account, lane, window: [], loadedTo: null });
    account.shares.push(share);
    lane.shares.push(share);
    return share;
  }

  share(account: Account, queue: string, size: Size): Share {
    const lane = this.lane(queue, size);
    return (
      account.shares.find((share) => share.lane === lane) ??
      this.addShare(emptyShare(this.nextSeq()), account, lane)
    );
  }

  addJob(record: JobRecord, share: Share): Job {
    const job = record as Job;
    job.share = share;
    this.jobs.set(job.id, job);
    if (job.state === "ready") addToWindow(job);
    const key = twinKey(job);
    if (key !== null && isWaiting(job.state)) this.addTwin(key, job);
    return job;
  }

  /** Two jobs wait under one key for a moment after one has taken it over. The later one is then the twin. */
  addTwin(key: string, job: Job): void {
    const other = this.twins.get(key);
    if (!other || other.intakeSeq <= job.intakeSeq || !other.holdsKey) this.twins.set(key, job);
  }

  permit(key: string): Permit {
    let permit = this.permits.get(key);
    if (!permit) {
      permit = { key, held: 0, holderId: null, unsettled: false };
      this.permits.set(key, permit);
    }
    return permit;
  }

  /** Marks a share as changed, with the totals that its tenant and its lane keep of it. */
  touch(share: Share): void {
    this.dirty.shares.add(share);
    this.dirty.accounts.add(share.account);
    this.dirty.lanes.add(share.lane);
  }
}
