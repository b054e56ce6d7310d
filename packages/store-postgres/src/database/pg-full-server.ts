import type pg from "pg";
import { lineOf, stateOf } from "./failures.js";

/** Each has a pool of its own. */
export type Purpose = "statements" | "rounds" | "listening";

type Done = (error: Error | undefined, client?: pg.PoolClient) => void;

// A refused connection costs the server a process, so for this long after one we make do with what we have.
const fullMs = 1_000;

/**
 * Checks clients out of the pools. When the server refuses another connection, callers take turns on those that
 * are open for statements, and rounds go first: otherwise submits could pile up jobs that nothing starts. LISTEN
 * comes last, since polling can stand in for it, and `endListening` frees its connection, if it has one.
 */
export function shareWhenFull(pools: Record<Purpose, pg.Pool>, endListening: () => boolean) {
  const { statements, listening } = pools;
  const line: { purpose: Purpose; done: Done }[] = [];
  let refusal: { error: Error; at: number } | undefined;

  function open(purpose: Purpose, pool: pg.Pool, done: Done): void {
    pool.connect((error, client) => {
      if (!error || !isFull(error)) return done(error, client);
      refusal = { error, at: performance.now() };
      if (purpose === "listening") return done(error);
      if (statements.totalCount + listening.totalCount > 0) return join(purpose, done);
      // Nothing of ours will come free.
      for (const caller of [{ done }, ...line.splice(0)]) caller.done(error);
    });
  }

  function join(purpose: Purpose, done: Done): void {
    if (line.length === 0) statements.off("release", serveSoon).on("release", serveSoon);
    if (purpose === "rounds") line.unshift({ purpose, done });
    else line.push({ purpose, done });
    serve();
  }

  function serve(): void {
    while (statements.idleCount > statements.waitingCount && line.length > 0) {
      const next = line.shift();
      if (next) open(next.purpose, statements, next.done);
    }
    if (line.length === 0) statements.off("release", serveSoon);
  }

  // The pool announces a release before the client is back among the idle ones.
  const serveSoon = () => queueMicrotask(serve);

  return {
    connect(purpose: Purpose, done: Done): void {
      const pool = pools[purpose];
      const isCrowded = refusal && (line.length > 0 || performance.now() - refusal.at < fullMs);
      if (!isCrowded || (pool !== statements && pool.totalCount > 0)) open(purpose, pool, done);
      else if (purpose === "listening") done(refusal?.error);
      else if (statements.totalCount === 0) open(purpose, pool, done);
      else join(purpose, done);
    },
    /** Called at intervals: the server may have room again. */
    tryAgain(): void {
      // In the application's pool, rounds and LISTEN each keep a connection.
      const hasNone = statements.totalCount <= (statements === listening ? 2 : 0);
      // The server counts a connection until its process has gone, so the next call asks for that place.
      if (line.length === 0 || (hasNone && endListening())) return;
      const next = line.shift();
      if (next) open(next.purpose, pools[next.purpose], next.done);
    },
  };
}

// PgBouncer's own limit has no code of its own.
function isFull(error: Error): boolean {
  return stateOf(error) === "53300" || lineOf(error).includes("max_client_conn");
}
