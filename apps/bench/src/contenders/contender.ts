import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

/** The servers of one trial. The database and the Redis server are empty. */
export interface Setting {
  databaseUrl: string;
  redisUrl: string;
  peersFolder: string;
  /** The file of the `evenkeel` command. */
  serverCommand: string;
  /** Multiplies the numbers of jobs. */
  scale: number;
  memorySeconds: number;
}

export interface Payload {
  tenant: string;
  index: number;
}

/** A job queue, as the trials drive it. */
export interface Contender {
  submit(payload: Payload): Promise<unknown>;
  submitMany(payloads: Payload[]): Promise<unknown>;
  /** Starts what the queue runs beside its workers. `work` does so too, and until then nothing has run. */
  start?(): Promise<void>;
  work(slots: number, handler: (payload: Payload) => unknown): Promise<void>;
  /** Whether every result is committed. It is asked once the last handler has been called. */
  isDrained(): Promise<boolean>;
}

/** Peers are outside the workspace, so each adapter declares the little that it uses of its peer. */
export function importPeer<Module>({ peersFolder }: Setting, name: string): Promise<Module> {
  return import(pathToFileURL(createRequire(`${peersFolder}/`).resolve(name)).href);
}
