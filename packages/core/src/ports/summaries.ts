import type { Size } from "../jobs/status.js";

export interface LaneStatus {
  queue: string;
  size: Size;
  paused: boolean;
  scheduled: number;
  ready: number;
  blocked: number;
  running: number;
  /** Ready jobs that could start now, after caps, rates and pauses. */
  runnable: number;
  /** Live workers that can take the lane's jobs, and their slots. */
  workers: number;
  slots: number;
}

export interface ShareStatus {
  tenant: string;
  tier: string;
  /** What the tenant adds to `totalWeight`. */
  weight: number;
  servedMs: number;
  ready: number;
  running: number;
  backlog: number;
  /** A moving average of its jobs' time in `ready`. */
  waitMs: number;
  /** What keeps its ready jobs from starting, if anything but their turn. */
  limitedBy: "tenant_cap" | "tier_cap" | "tenant_rate" | "tenant_paused" | null;
}

export interface ProcessIdentity {
  id: string;
  kind: "dispatcher" | "worker";
  host: string;
  pid: number;
  /** Null, empty and 0 for a dispatcher. */
  size: Size | null;
  queues: string[];
  slots: number;
}
