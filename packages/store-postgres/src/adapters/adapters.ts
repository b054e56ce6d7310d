import type { Transaction } from "@evenkeel/core";
import { invalid } from "@evenkeel/core/kit";

// Each adapter names only what it calls, so the store depends on none of these libraries.

/** A Drizzle transaction, on any of its PostgreSQL drivers. Pass the `sql` tag of `drizzle-orm` with it. */
export function fromDrizzle<Query>(
  tx: { execute(query: NoInfer<Query>): PromiseLike<unknown> },
  sql: (strings: TemplateStringsArray, ...values: unknown[]) => Query,
): Transaction {
  needs(tx, "execute", "a Drizzle transaction");
  if (typeof sql !== "function")
    throw invalid("sql", 'the sql tag of "drizzle-orm": fromDrizzle(tx, sql)', sql);
  return {
    async query(text, values) {
      const { strings, ordered } = splitAtParameters(text, values);
      return rowsOf(await tx.execute(sql(Object.assign(strings, { raw: strings }), ...ordered)));
    },
  };
}

/** The client that Prisma's interactive `$transaction` hands to its callback. */
export function fromPrisma(tx: {
  $queryRawUnsafe(text: string, ...values: unknown[]): PromiseLike<unknown>;
}): Transaction {
  needs(tx, "$queryRawUnsafe", "a Prisma transaction client");
  return { query: async (text, values) => rowsOf(await tx.$queryRawUnsafe(text, ...values)) };
}

/** A Kysely transaction. */
export function fromKysely(tx: { executeQuery(query: never): PromiseLike<unknown> }): Transaction {
  needs(tx, "executeQuery", "a Kysely transaction");
  return {
    async query(sql, parameters) {
      // What CompiledQuery.raw makes.
      const query = { kind: "RawNode", sqlFragments: [sql], parameters: [] };
      return rowsOf(
        await tx.executeQuery({ sql, parameters, query, queryId: { queryId: "evenkeel" } } as never),
      );
    },
  };
}

/** A Knex transaction. */
export function fromKnex(tx: { raw(text: string, values: never): PromiseLike<unknown> }): Transaction {
  needs(tx, "raw", "a Knex transaction");
  return {
    async query(text, values) {
      const { strings, ordered } = splitAtParameters(text, values);
      return rowsOf(await tx.raw(strings.join("?"), ordered as never));
    },
  };
}

function needs(tx: unknown, method: string, expected: string): void {
  if (typeof (tx as Record<string, unknown> | null | undefined)?.[method] !== "function")
    throw invalid("tx", expected, tx);
}

function splitAtParameters(text: string, values: unknown[]) {
  const ordered = [...text.matchAll(/\$(\d+)/g)].map(([, n]) => values[Number(n) - 1]);
  return { strings: text.split(/\$\d+/), ordered };
}

// Some drivers answer with the rows, and some with a result that has them.
function rowsOf(result: unknown): { rows: unknown[] } {
  return Array.isArray(result) ? { rows: result } : (result as { rows: unknown[] });
}
