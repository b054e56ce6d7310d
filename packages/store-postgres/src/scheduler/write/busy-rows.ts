import { arrayOf, type Element } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";
import { expectation } from "../expectation.js";

/** By column: its SQL type, and its value in a row. */
type Columns<Row> = Record<string, [type: string, pick: (row: Row, nowMs: number) => Element]>;

export interface BusyTable<Row> {
  name: string;
  /** The columns of the index that finds a row, in its order. */
  key: Columns<Row>;
  /** Written only when the row is new. */
  fixed?: Columns<Row>;
  changing: Columns<Row>;
}

/**
 * Gives the function that stores rows of a table that nearly every round rewrites. Call it under the scheduler lock.
 *
 * `on conflict` would be shorter, but it checks every version of the row. While a snapshot is held none can be removed,
 * so each round would be slower than the last.
 */
export function writerOf<Row extends object>({ name, key, fixed, changing }: BusyTable<Row>) {
  const [usual, all] = [
    Object.entries({ ...key, ...changing }),
    Object.entries({ ...key, ...changing, ...fixed }),
  ];
  const unnested = (columns: typeof all) =>
    `(select ${columns.map(([column, [type]], index) => `unnest($${index + 1}::text::${type}[]) as ${column}`)}) u`;
  const address = `(select ctid from evenkeel.${name} where ${newestFirst(Object.keys(key))} limit 1)`;
  const change = `update evenkeel.${name} stored set ${Object.keys(changing).map((column) => `${column} = u.${column}`)}`;
  const expect = (count: string) =>
    expectation(`count(*) = ${count}`, `a row of ${name} has been changed by hand`);
  const names = all.map(([column]) => column);
  const put = statement(`
    with given as materialized (select *, ${address} as row from ${unnested(all)}),
    changed as (${change} from given u where stored.ctid = u.row returning true),
    added as (insert into evenkeel.${name} (${names}) select ${names} from given where row is null)
    select ${expect("(select count(row) from given)")} from changed
  `);
  // Setting up the insert is a good part of a small round, even when it has no row.
  const update = statement(`
    with changed as (${change} from ${unnested(usual)} where stored.ctid = ${address} returning true)
    select ${expect(`$${usual.length + 1}::integer`)} from changed
  `);
  // A ledger does not outlive a failed transaction, so what it has sent is stored.
  const stored = new WeakSet<Row>();

  return (tx: OpenTransaction, rows: ReadonlySet<Row>, nowMs: number): void => {
    if (rows.size === 0) return;
    const valuesOf = (columns: typeof all) =>
      columns.map(([, [, pick]]) => arrayOf(rows, (row) => pick(row, nowMs)));
    if ([...rows].every((row) => stored.has(row))) tx.send(update, [...valuesOf(usual), rows.size]);
    else tx.send(put, valuesOf(all));
    for (const row of rows) stored.add(row);
  };
}

// An index keeps a row's versions in the order of their addresses, and the live one is nearly always the last. With a
// plain equality, the planner would drop the order and read from the first.
function newestFirst(key: readonly string[]): string {
  const last = key.at(-1);
  const matches = key.map((column) =>
    column === last ? `${column} between u.${column} and u.${column}` : `${column} = u.${column}`,
  );
  return `${matches.join(" and ")} order by ${last} desc`;
}
