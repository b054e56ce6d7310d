import { EvenkeelError, type Logger, type Wakeups } from "@evenkeel/core";
import { asConfig, checkInteger, checkOptions, defaultLogger, invalid } from "@evenkeel/core/kit";
import type pg from "pg";
import { hostListProblem, urlProblem } from "./database/connect-hints.js";
import type { Driver } from "./database/driver.js";
import { createPgDriver } from "./database/pg-driver.js";
import { ownPools, sharedPool } from "./database/pg-pools.js";
import { createPgliteDriver, type Pglite } from "./database/pglite-driver.js";
import { type Schema, schemaNamed } from "./database/schema.js";

/** Give exactly one of `connectionString`, `pool` and `pglite`. */
export interface PostgresStoreOptions {
  connectionString?: string;
  /** The application's `pg` pool. The store borrows from it, and leaves it open. */
  pool?: pg.Pool;
  /** A `PGlite` instance. The store leaves it open. */
  pglite?: Pglite;
  /** Default: "evenkeel". */
  schema?: string;
  /** With `connectionString`: the most connections, counting one for rounds and one for LISTEN. Default: 10. */
  poolSize?: number;
  /** Replaces LISTEN and NOTIFY. The store leaves it open. */
  wakeups?: Wakeups;
  logger?: Logger;
}

export interface Connected {
  driver: Driver;
  schema: Schema;
  logger: Logger;
  /** The connections that statements cannot count on. */
  reserved: number;
}

const sources = ["connectionString", "pool", "pglite"] as const;

/** Checks the options and picks the driver. Nothing connects until the first statement. */
export function connect(options: PostgresStoreOptions): Connected {
  return asConfig(() => {
    checkOptions(options, "the store's options", [...sources, "schema", "poolSize", "wakeups", "logger"]);
    const { connectionString, pool, pglite, poolSize, wakeups, logger = defaultLogger } = options;
    const given = sources.filter((source) => options[source] !== undefined);
    if (given.length !== 1) {
      const message = `The store needs one of connectionString, pool and pglite, but got ${given.join(" and ") || "none"}.`;
      throw new EvenkeelError("invalid_config", message, { field: given[1] ?? "connectionString" });
    }
    if (poolSize !== undefined && connectionString === undefined) {
      const message = `poolSize goes with connectionString, not with ${given[0]}.`;
      throw new EvenkeelError("invalid_config", message, { field: "poolSize" });
    }
    if (wakeups !== undefined)
      checkMethod(wakeups, "subscribe", "wakeups", "an object with publish and subscribe");
    checkMethod(logger, "warn", "logger", "an object with debug, info, warn and error");
    const schema = schemaNamed(options.schema ?? "evenkeel");
    const reserved = wakeups ? 1 : 2;

    if (pglite !== undefined) {
      checkMethod(pglite, "transaction", "pglite", "a PGlite instance");
      return { driver: createPgliteDriver(pglite, schema), schema, logger, reserved };
    }
    if (pool !== undefined) {
      checkMethod(pool, "connect", "pool", "a pg.Pool");
      if (!("totalCount" in pool)) throw invalid("pool", "a pg.Pool, not one client", pool);
      if (Reflect.get(pool.options ?? {}, "binary"))
        throw invalid("pool", "a pg.Pool without the option binary", true);
    }
    const size = checkInteger(poolSize ?? 10, "poolSize", 1, 10_000);
    const pools = pool ? sharedPool(pool) : poolsAt(connectionString, size, reserved);
    return { driver: createPgDriver(pools, schema, logger), schema, logger, reserved };
  });
}

// These errors never show the value: it may hold a password.
function poolsAt(connectionString: unknown, size: number, reserved: number) {
  const field = "connectionString";
  const expected = "must be a URL such as postgres://user:password@host:5432/database";
  const refusal = (problem: string) => new EvenkeelError("invalid_config", `${field} ${problem}.`, { field });
  const url = typeof connectionString === "string" ? connectionString.trim() : "";
  const problem = /^(postgres(ql)?:\/\/|socket:|\/)/i.test(url) ? hostListProblem(url) : expected;
  if (problem) throw refusal(problem);
  try {
    return ownPools(url, size, reserved);
  } catch (error) {
    throw refusal(urlProblem(error) ?? `${expected}, with special characters percent-encoded`);
  }
}

function checkMethod(value: unknown, method: string, field: string, expected: string): void {
  if (typeof value === "object" && value !== null && typeof Reflect.get(value, method) === "function") return;
  throw invalid(field, expected, typeof value === "string" ? typeof value : value);
}
