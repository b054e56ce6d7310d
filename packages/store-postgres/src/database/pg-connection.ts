import pg from "pg";
import type { Value } from "./database.js";
import { isConnectionLoss, stateOf } from "./failures.js";
import { parsers } from "./parsers.js";
import { type Call, type Columns, PgBatch } from "./pg-batch.js";

/** One client, from its checkout to its release. Rejections are the driver's own errors. */
export class PgConnection {
  readonly #client: pg.PoolClient;
  readonly #pipelined: boolean;
  /** Undefined for a client of another copy of `pg`, which would refuse a batch. */
  readonly #prepared: Map<string, Columns> | undefined;
  readonly #batch: Call[] = [];
  readonly #restoreParsers: (() => void) | undefined;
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
    if (client instanceof pg.Client) {
      this.#prepared = preparedOn.get(client) ?? new Map();
      preparedOn.set(client, this.#prepared);
    }
    if ("native" in client) this.#restoreParsers = lendParsers(client);
    // A pool listens to its idle clients only, and an unheard error event ends the process.
    client.on("error", this.#break);
  }

  get client(): pg.PoolClient {
    return this.#client;
  }

  /**
   * Statements run in the order of their calls. One that is `queued`, as an open transaction's are, may share a
   * batch with the others of its tick.
   */
  run<Row>(
    text: string,
    name: string | undefined,
    values: readonly Value[],
    patienceMs: number,
    queued?: { awaited: boolean },
  ): Promise<Row[]> {
    if (this.#pending++ === 0) this.#silentMs = this.#patienceMs = 0;
    this.#patienceMs = Math.max(this.#patienceMs, patienceMs);
    const send = () =>
      new Promise<Row[]>((resolve, reject) => {
        const settle = (error: Error | null, rows: unknown[]) => {
          this.#pending--;
          this.#silentMs = 0;
          if (!error) return resolve(rows as Row[]);
          // After a failover, only a new connection finds the server that takes writes.
          if (isConnectionLoss(error) || stateOf(error) === "25006") this.broken = true;
          reject(error);
        };
        const columns = name && this.#corked ? this.#prepared?.get(name) : undefined;
        if (name && columns && queued)
          this.#batch.push({ name, columns, values, awaited: queued.awaited, settle });
        else this.#sendAlone(text, name, values, patienceMs, settle);
      });
    if (this.#pipelined) return send();
    const rows = this.#tail.then(send, send);
    this.#tail = rows;
    return rows;
  }

  #sendAlone(
    text: string,
    name: string | undefined,
    values: readonly Value[],
    patienceMs: number,
    settle: Call["settle"],
  ): void {
    this.#sendBatch();
    // A `query_timeout` is meant for everyday statements. Under it, a long migration could never end.
    const query_timeout = patienceMs >= migrationMs ? patienceMs : undefined;
    const config = { text, name, values: values as Value[], types, query_timeout };
    this.#client.query(config, (error: Error | null, result: pg.QueryResult) => {
      if (!error && name && this.#prepared?.has(name) === false) {
        this.#prepared.set(
          name,
          result.fields.map((field) => ({ name: field.name, parse: parserOf(field.dataTypeID) })),
        );
      }
      settle(error, result?.rows);
    });
  }

  #sendBatch(): void {
    if (this.#batch.length > 0) this.#client.query(new PgBatch(this.#batch.splice(0)));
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
        this.#sendBatch();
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
    this.timedOut = true;
    this.cut(new Error(`no answer for ${Math.round(this.#silentMs / 1000)} s`));
  }

  /** Ends the connection under whoever holds it, and fails its statements. */
  cut(reason: Error): void {
    this.broken = true;
    // The socket of a `pg.native` client belongs to libpq.
    if (this.#socket) this.#socket.destroy(reason);
    else (this.#client as pg.PoolClient & pg.Client).end(() => {});
  }

  release(): void {
    if (this.#released) return;
    this.#released = true;
    this.#restoreParsers?.();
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

const migrationMs = 3_600_000;

const preparedOn = new WeakMap<object, Map<string, Columns>>();

const parserOf = (typeId: number): ((text: string) => unknown) =>
  parsers[typeId] ?? pg.types.getTypeParser(typeId);

const types = { getTypeParser: parserOf } as pg.CustomTypesConfig;

/** `pg.native` ignores the parsers of a query, so its client has ours until the returned function is called. */
function lendParsers(client: pg.PoolClient): () => void {
  const before = Object.entries(parsers).map(([id, parse]) => {
    const theirs = client.getTypeParser(Number(id));
    client.setTypeParser(Number(id), parse);
    return () => client.setTypeParser(Number(id), theirs);
  });
  return () => {
    for (const restore of before) restore();
  };
}
