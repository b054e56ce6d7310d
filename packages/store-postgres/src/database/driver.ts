import type { Database, Statement } from "./database.js";

/** A `Database`, and what only the store's own plumbing needs of it. */
export interface Driver extends Database {
  /** The most connections that it may hold. Null for PGlite, which has just the one session. */
  readonly poolSize: number | null;
  /** Resolves once it listens. Null when no connection can be spared for that. */
  listen(channel: string, listener: ChannelListener): Promise<Listening | null>;
  /** Runs a statement that cannot be in a transaction, free of the role's timeouts. Not for PGlite. */
  runUnhurried?(statement: Statement<unknown>): Promise<void>;
  /** Lets running statements end. A pool or a PGlite that was handed in stays open. */
  close(): Promise<void>;
}

export interface ChannelListener {
  hear(payload: string): void;
  lose(error: unknown): void;
}

export interface Listening {
  /** Never rejects. */
  stop(): Promise<void>;
}
