import type { EvenkeelError } from "../errors.js";
import type { Assignment, AttemptRef, AttemptUsage, Outcome } from "../jobs/attempt.js";
import type { LogChunk } from "../jobs/log.js";
import type { Size } from "../jobs/status.js";
import type { GiveWayMode, Offer } from "./giving-way.js";

/** A dispatcher as a worker sees it, in the same process or over gRPC. */
export interface WorkerEndpoint {
  /** Opens one stream. The peer is never called before this returns. */
  connect(peer: StreamEnd<DownFrame>): StreamEnd<UpFrame>;
}

/** The far end of a stream. After either side's `close`, nothing more is delivered. */
export interface StreamEnd<Frame> {
  send(frame: Frame): void;
  close(error?: EvenkeelError): void;
}

/** Numbered from 1 on each stream. A frame with no messages is an idle worker's heartbeat. */
export interface UpFrame {
  number: number;
  messages: UpMessage[];
}

export interface DownFrame {
  number: number;
  messages: DownMessage[];
}

export type UpMessage =
  | Hello
  /**
   * Adds credits. A negative count withdraws those that are unspent; an Assign may still cross it. From here on,
   * the last `prefetch` of the unspent credits have no free slot behind them.
   */
  | { type: "ready"; credits: number; prefetch?: number }
  | ({ type: "started" } & AttemptRef)
  /** With `hasEnded`, the handler is done and its Finished waits for room on the link. */
  | ({ type: "heartbeat"; hasEnded?: boolean } & AttemptUsage)
  /** With `hasParts`, the output has come ahead in parts. */
  | ({ type: "finished"; outcome: Outcome; hasParts?: boolean } & AttemptUsage)
  /** The next bytes of an output in UTF-8. A part at offset 0 takes the place of any unfinished output. */
  | ({ type: "part"; offset: number; data: Uint8Array } & AttemptRef)
  /** It is stored beside the rounds, so "logged" answers it, and no Ack does. */
  | ({ type: "log" } & LogChunk)
  /** It holds until the attempt or the stream ends, or another takes its place. Nothing answers it. */
  | ({ type: "offer" } & Offer)
  /** A piece of a step call's JSON. The store takes it beside the rounds, so "step_answer" answers it, and no Ack does. */
  | ({ type: "step"; call: number; text: string; continued?: boolean } & AttemptRef)
  /** Asks for a Received as soon as this frame has arrived. */
  | { type: "ping" };

export interface Hello {
  type: "hello";
  /** Unique to this start of the worker. */
  workerId: string;
  /** Counts the worker's streams from 1, so that a late Hello cannot take back a newer stream's attempts. */
  session: number;
  size: Size;
  queues: string[];
  /** Attempts that still run, or whose Finished is not yet acknowledged. */
  held: AttemptRef[];
  slots: number;
  host: string;
  pid: number;
  /** It would like to prefetch, and the Welcome tells whether it can. */
  wantsPrefetch?: boolean;
  /** It would like bulky values to be paced, in both directions, and the Welcome tells whether they are. */
  wantsPacing?: boolean;
  /** It would like to send log lines, and the Welcome tells whether it can. */
  wantsLogs?: boolean;
  /** It would like to offer attempts that can give way, and the Welcome tells whether it can. */
  canGiveWay?: boolean;
  /** It would like to make step calls, and the Welcome tells whether it can. */
  wantsSteps?: boolean;
  /** One for each of `queues`, which then share the worker's time and have no order. */
  queueWeights?: number[];
}

export type DownMessage =
  | {
      type: "welcome";
      heartbeatMs: number;
      selfKillMs: number;
      leaseMs: number;
      canPrefetch?: boolean;
      keepsLogs?: boolean;
      takesOffers?: boolean;
      keepsSteps?: boolean;
      weighsQueues?: boolean;
      /** The dispatcher takes parts and pings. */
      isPaced?: boolean;
      /** So much of this output has come on the worker's earlier streams, and the next part may follow it. */
      keptOutput?: AttemptRef & { bytes: number };
    }
  /** An Ack for the Heartbeats alone, while bulky results in the frames up to `frame` still wait for their commit. */
  | { type: "renewed"; frame: number; leaseMs: number }
  /** The answer to a ping. It says nothing of a commit. */
  | { type: "received"; frame: number }
  /** So many more of this stream's "log" messages, counted in order, need not be sent again. */
  | { type: "logged"; count: number }
  /** A piece of the JSON that answers a step call. */
  | { type: "step_answer"; call: number; text: string; continued?: boolean }
  /** The lease began after the worker sent `frame`. A `prefetched` job may wait at the worker for a slot. */
  | { type: "assign"; frame: number; leaseMs: number; job: Assignment; prefetched?: boolean }
  /** After "timeout" the lease is no longer renewed, whatever later Acks say. */
  | ({ type: "cancel"; reason: "cancelled" | "timeout" } & AttemptRef)
  /** Asks an attempt that was offered to give way. With no `mode`, it takes back a request for the next step. */
  | ({ type: "give_way"; mode?: GiveWayMode } & AttemptRef)
  /** With `stale`, that attempt is not the worker's any more. Without, the stream is refused and closes. */
  | { type: "reject"; message: string; stale?: AttemptRef }
  /**
   * Every frame up to `frame` is committed: its Finished messages may be forgotten, and the attempts that its
   * Heartbeats name are leased for `leaseMs` from its sending. Its Rejects and Cancels come before this.
   */
  | { type: "ack"; frame: number; leaseMs: number };

/** The heartbeat and the self-kill scale with the lease: 5 s and 25 s of 30 s. */
export function leaseTimings(leaseMs: number): { heartbeatMs: number; selfKillMs: number; leaseMs: number } {
  return { heartbeatMs: Math.floor(leaseMs / 6), selfKillMs: Math.floor((leaseMs * 5) / 6), leaseMs };
}
