import pg from "pg";
import type { Value } from "./database.js";
import { isConnectionLoss, stateOf } from "./failures.js";
import { parsers } from "./parsers.js";
import { type Call, type Columns, PgBatch } from "./pg-batch.js";

export type Queued = Call["use"];

/** One client, from its checkout to its release. Rejections are the driver's own errors. */
export class PgConnection {
  readonly #client: pg.PoolClient;
  readonly #pipelined: boolean;
  /** Undefined for a client of another copy of `pg`, which would refuse a batch. */
  readonly #prepared: Map<string, Columns> | undefined;
  readonly #batch: Call[] = [];
  readonly #restoreParsers: (() => void) | undefined;
  /** Without pipelining, the queries that wait their turn, led by the one that is under way. */
  readonly #turns: (() => void)[] = [];
  readonly #refusals: (() => void)[] = [];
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
    queued?: Queued,
  ): Promise<Row[]> {
    if (this.#pending++ === 0) this.#silentMs = this.#patienceMs = 0;
    this.#patienceMs = Math.max(this.#patienceMs, patienceMs);
    return new Promise<Row[]>((resolve, reject) => {
      const settle = (error: Error | null, rows: unknown[]) => {
        this.#silentMs = 0;
        if (!error) {
          this.#pending--;
          return resolve(rows as Row[]);
        }
        // After a failover, only a new connection finds the server that takes writes.
        if (isConnectionLoss(error) || stateOf(error) === "25006") this.broken = true;
        this.#onceReady(() => {
          this.#pending--;
          reject(error);
        });
      };
      // A batch can only read the rows of a statement whose columns it knows.
      const columns = name
        ? this.#prepared?.get(name)
        : this.#prepared && queued === "rowless"
          ? []
          : undefined;
      if (columns && queued && this.#corked)
        this.#batch.push({ text, name, columns, values, use: queued, settle });
      else this.#sendAlone(text, name, values, patienceMs, settle);
    });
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
    const answered = (error: Error | null, result: pg.QueryResult) => {
      if (!error && name && this.#prepared?.has(name) === false) {
        this.#prepared.set(
          name,
          result.fields.map((field) => ({ name: field.name, parse: parserOf(field.dataTypeID) })),
        );
      }
      settle(error, result?.rows);
      this.#endTurn();
    };
    this.#inTurn(() => this.#client.query(config, answered));
  }

  #sendBatch(): void {
    if (this.#batch.length === 0) return;
    const batch = new PgBatch(this.#batch.splice(0), this.#endTurn);
    this.#inTurn(() => this.#client.query(batch));
  }

  /**
   * `pg` reports a refusal before the server has finished with it, and a client that pipelines would send the next
   * statement at once. A pooler gives the session away when the server has finished, even with that one half sent.
   */
  #onceReady(report: () => void): void {
    const link = this.#link;
    if (!this.#pipelined || this.broken || !link) {
      report();
      return;
    }
    if (this.#refusals.push(report) > 1) return;
    const reportAll = () => {
      link.off("readyForQuery", reportAll).off("end", reportAll);
      for (const each of this.#refusals.splice(0)) each();
    };
    link.on("readyForQuery", reportAll).on("end", reportAll);
  }

  // A client that does not pipeline, as in most applications' pools, must be given one query at a time.
  #inTurn(send: () => void): void {
    if (this.#pipelined || this.#turns.push(send) === 1) send();
  }

  readonly #endTurn = (): void => {
    this.#turns.shift();
    this.#turns[0]?.();
  };

  /** Holds writes back until the promises that are ready have run, so that their statements join in. */
  cork(): void {
    if (this.#corked) return;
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

  get #link(): pg.Connection | undefined {
    return (this.#client as { connection?: pg.Connection }).connection;
  }

  get #socket(): pg.Connection["stream"] | undefined {
    return this.#link?.stream;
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
