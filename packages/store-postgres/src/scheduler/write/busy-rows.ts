import { arrayOf, type Element } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";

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
export function writerOf<Row>({ name, key, fixed, changing }: BusyTable<Row>) {
  const columns = Object.entries({ ...key, ...fixed, ...changing });
  const names = columns.map(([column]) => column);
  const put = statement(`
    with given as materialized (
      select *, (select ctid from evenkeel.${name} where ${newestFirst(Object.keys(key))} limit 1) as row
      from (select ${columns.map(([column, [type]], index) => `unnest($${index + 1}::text::${type}[]) as ${column}`)}) u
    ), changed as (
      update evenkeel.${name} stored set ${Object.keys(changing).map((column) => `${column} = given.${column}`)}
      from given where stored.ctid = given.row returning true
    ), added as (insert into evenkeel.${name} (${names}) select ${names} from given where row is null)
    select evenkeel.expect(count(row) = (select count(*) from changed), 'a row of ${name} has been changed by hand') from given
  `);
  return (tx: OpenTransaction, rows: ReadonlySet<Row>, nowMs: number): void => {
    if (rows.size === 0) return;
    tx.send(
      put,
      columns.map(([, [, pick]]) => arrayOf(rows, (row) => pick(row, nowMs))),
    );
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
