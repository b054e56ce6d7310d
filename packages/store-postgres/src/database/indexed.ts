import { type Database, type Statement, statement, type Value } from "./database.js";

/**
 * A prepared statement keeps its plan, and one made while a table was empty would go on scanning it when it is
 * huge. For the rest of a transaction, these settings leave the planner only the indexes.
 */
export const useIndexes = statement(`
  select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
    set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)`);

/** For the few summaries that do read whole tables: planned afresh, and not worth compiling. */
export const planAfresh = statement(
  "select set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)",
);

/** One read under `settings`, in one round trip. */
export function read<Row>(
  database: Database,
  query: Statement<Row>,
  values: readonly Value[] = [],
  settings: Statement<unknown> = useIndexes,
): Promise<Row[]> {
  return once(database, settings, query, values, false);
}

/** One change under `settings`, in one round trip. */
export function write<Row>(
  database: Database,
  query: Statement<Row>,
  values: readonly Value[] = [],
  settings: Statement<unknown> = useIndexes,
): Promise<Row[]> {
  return once(database, settings, query, values, true);
}

async function once<Row>(
  database: Database,
  settings: Statement<unknown>,
  query: Statement<Row>,
  values: readonly Value[],
  commits: boolean,
): Promise<Row[]> {
  // The rows are awaited only afterwards, so that the commit goes out with the statement.
  const { rows } = await database.transaction(async (tx) => {
    tx.send(settings);
    const rows = tx.query(query, values);
    rows.catch(() => {});
    if (!commits) tx.discard();
    return { rows };
  });
  return rows;
}

/** The row of a statement that always has one. */
export function only<Row>(rows: readonly Row[]): Row {
  return rows[0] as Row;
}
