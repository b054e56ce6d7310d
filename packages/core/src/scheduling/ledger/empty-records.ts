import type { Size } from "../../jobs/status.js";
import type { AccountRecord, LaneRecord, ShareRecord } from "./records.js";

export function emptyAccount(id: string): AccountRecord {
  return {
    id,
    tier: "free",
    multiplier: 1,
    paused: false,
    cap: null,
    rate: null,
    maxBacklog: null,
    usageAllowance: null,
    running: 0,
    backlog: 0,
    usageMs: 0,
    usageUpdatedAtMs: 0,
    starts: [],
    dueAtMs: null,
    wakeAtMs: null,
    deleted: false,
    deletedAtMs: null,
    purgeThrough: null,
    tierTag: 0,
    waitsForSeat: false,
  };
}

export function emptyShare(id: number): ShareRecord {
  return {
    id,
    tag: 0n,
    provisional: 0n,
    tierWeight: 0,
    headSeq: 0,
    runnable: false,
    weight: 0,
    cursors: [],
    ready: 0,
    running: 0,
    backlog: 0,
    averageCostMs: null,
    averageEstimateMs: null,
    averageEstimatedCostMs: null,
    averageWaitMs: 0,
    servedMs: 0,
  };
}

export function emptyLane(id: number, queue: string, size: Size): LaneRecord {
  return {
    id,
    queue,
    size,
    virtualNow: 0n,
    lowestTag: 0n,
    totalWeight: 0,
    activeShares: 0,
    scheduled: 0,
    ready: 0,
    blocked: 0,
    running: 0,
    servedMs: 0,
    averageTurnaroundMs: null,
  };
}
