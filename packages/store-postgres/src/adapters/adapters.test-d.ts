import type { PGlite } from "@electric-sql/pglite";
import type { Transaction } from "@evenkeel/core";
import { sql } from "drizzle-orm";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import type { Knex } from "knex";
import type { Transaction as KyselyTransaction } from "kysely";
import type pg from "pg";
import { expectTypeOf, it } from "vitest";
import { fromDrizzle, fromKnex, fromKysely, type PostgresStoreOptions } from "../index.js";

declare const drizzleTx: Parameters<Parameters<NodePgDatabase["transaction"]>[0]>[0];
declare const kyselyTx: KyselyTransaction<{ users: { id: number } }>;
declare const knexTx: Knex.Transaction;

it("the libraries' own types fit, with no cast", () => {
  expectTypeOf(fromDrizzle(drizzleTx, sql)).toEqualTypeOf<Transaction>();
  expectTypeOf(fromKysely(kyselyTx)).toEqualTypeOf<Transaction>();
  expectTypeOf(fromKnex(knexTx)).toEqualTypeOf<Transaction>();
  expectTypeOf<pg.PoolClient>().toExtend<Transaction>();
  expectTypeOf<{ pglite: PGlite }>().toExtend<PostgresStoreOptions>();
});
