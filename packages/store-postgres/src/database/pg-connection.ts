import pg from "pg";
import type { Value } from "./database.js";
import { isConnectionLoss, stateOf } from "./failures.js";
import { parsers } from "./parsers.js";

/** One client, from its checkout to its release. Rejections are the driver's own errors. */
export class PgConnection {
  readonly #client: pg.PoolClient;
  readonly #pipelined: boolean;
  #tail: Promise<unknown> = Promise.resolve();
  #corked = false;
  #pending = 0;
  #patienceMs = 0;
  #silentMs = 0;
  #traffic = 0;
  #released = false;
  /** It goes no further than its release. */
  broken = false;
  timedOut = false;

  constructor(client: pg.PoolClient) {
    this.#client = client;
    this.#pipelined = "pipeline" in client && client.pipeline === true;
    // A pool listens to its idle clients only, and an unheard error event ends the process.
    client.on("error", this.#break);
  }

  get client(): pg.PoolClient {
    return this.#client;
  }

  /** Statements run in the order of their calls. On a pipelined client, those of one tick go in one write. */
  run<Row>(
    text: string,
    name: string | undefined,
    values: readonly Value[],
    patienceMs: number,
  ): Promise<Row[]> {
    if (this.#pending++ === 0) this.#silentMs = this.#patienceMs = 0;
    this.#patienceMs = Math.max(this.#patienceMs, patienceMs);
    const config = { text, name, values: values as Value[], types };
    const send = () =>
      new Promise<Row[]>((resolve, reject) => {
        this.#client.query(config, (error: Error | null, result: pg.QueryResult) => {
          this.#pending--;
          this.#silentMs = 0;
          if (!error) return resolve(result.rows);
          // After a failover, only a new connection finds the server that takes writes.
          if (isConnectionLoss(error) || stateOf(error) === "25006") this.broken = true;
          reject(error);
        });
      });
    if (this.#pipelined) return send();
    const rows = this.#tail.then(send, send);
    this.#tail = rows;
    return rows;
  }

  /** Holds writes back until the promises that are ready have run, so that their statements join in. */
  cork(): void {
    if (!this.#pipelined || this.#corked) return;
    const socket = this.#socket;
    this.#corked = true;
    socket?.cork();
    queueMicrotask(() =>
      process.nextTick(() => {
        this.#corked = false;
        socket?.uncork();
      }),
    );
  }

  /** Called at intervals. Counting calls instead of time keeps a stall of this process from looking like silence. */
  watch(intervalMs: number): void {
    if (this.#pending === 0) return;
    const socket = this.#socket;
    const traffic = socket && "bytesRead" in socket ? Number(socket.bytesRead) : 0;
    this.#silentMs = traffic === this.#traffic ? this.#silentMs + intervalMs : 0;
    this.#traffic = traffic;
    if (this.#silentMs < this.#patienceMs) return;
    this.broken = this.timedOut = true;
    socket?.destroy(new Error(`no answer for ${Math.round(this.#silentMs / 1000)} s`));
  }

  release(): void {
    if (this.#released) return;
    this.#released = true;
    if (!this.broken) this.#client.off("error", this.#break);
    this.#client.release(this.broken);
    // A polite goodbye over a dead link would never end.
    if (this.broken) this.#socket?.destroy();
  }

  get #socket(): pg.Connection["stream"] | undefined {
    return (this.#client as { connection?: pg.Connection }).connection?.stream;
  }

  readonly #break = () => {
    this.broken = true;
  };
}

const types = {
  getTypeParser: (id: number) => parsers[id] ?? pg.types.getTypeParser(id),
} as pg.CustomTypesConfig;
