import type { LineChanges } from "@evenkeel/core/internal";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";

const leave = statement(`
  delete from evenkeel.waiters
  where ctid = any(array(
    select (
      select ctid from evenkeel.waiters
      where key = gone.key and line = gone.line and priority = gone.priority and intake_seq = gone.intake_seq
    )
    from unnest($1::text::text[], $2::text::text[], $3::text::integer[], $4::text::bigint[]) gone (key, line, priority, intake_seq)
  ))
`);

const join = statement(`
  insert into evenkeel.waiters (key, line, priority, intake_seq, job_id)
  select * from unnest($1::text::text[], $2::text::text[], $3::text::integer[], $4::text::bigint[], $5::text::uuid[])
`);

// An ordered line's turn is its first job's. Any other goes to the back when it has been served, so that the
// tenants that a pause has held take turns.
const refresh = statement(`
  with touched as (
    select touched.*, (
      select intake_seq from evenkeel.waiters where key = touched.key and line = touched.line
      order by priority, intake_seq limit 1
    ) as first_seq
    from unnest($1::text::text[], $2::text::text[], $3::text::boolean[], $4::text::integer[], $5::text::bigint[])
      touched (key, line, ordered, permit_limit, served_seq)
  ), emptied as (
    delete from evenkeel.lines
    where ctid = any(array(
      select (select ctid from evenkeel.lines where key = touched.key and line = touched.line)
      from touched where first_seq is null
    ))
  )
  insert into evenkeel.lines (key, line, ordered, permit_limit, turn)
  select key, line, ordered, permit_limit, case when ordered then first_seq else greatest(first_seq, served_seq) end
  from touched where first_seq is not null
  on conflict (key, line) do update set turn = excluded.turn where lines.ordered and lines.turn <> excluded.turn
`);

const dropLines = statement(`
  delete from evenkeel.lines
  where ctid = any(array(
    select (select ctid from evenkeel.lines where key = served.key and line = served.line)
    from unnest($1::text::text[], $2::text::text[]) served (key, line)
  ))
`);

/** A line that has been served comes back at the end of its key's turn, when a job next leaves it. */
export function dropServedLines(tx: OpenTransaction, served: readonly { key: string; line: string }[]): void {
  if (served.length === 0) return;
  tx.send(dropLines, [arrayOf(served, ({ key }) => key), arrayOf(served, ({ line }) => line)]);
}

export function writeLines(tx: OpenTransaction, { left, joined, touched: lines }: LineChanges): void {
  const columnsOf = (rows: typeof left) => [
    arrayOf(rows, ({ place }) => place.key),
    arrayOf(rows, ({ place }) => place.line),
    arrayOf(rows, ({ job }) => job.priority),
    arrayOf(rows, ({ job, place }) => place.seq ?? job.intakeSeq),
  ];
  if (left.length > 0) tx.send(leave, columnsOf(left));
  if (joined.length > 0) tx.send(join, [...columnsOf(joined), arrayOf(joined, ({ job }) => job.id)]);
  if (lines.length === 0) return;
  tx.send(refresh, [
    arrayOf(lines, ({ place }) => place.key),
    arrayOf(lines, ({ place }) => place.line),
    arrayOf(lines, ({ place }) => place.ordered),
    arrayOf(lines, ({ place }) => place.limit),
    arrayOf(lines, ({ servedSeq }) => servedSeq),
  ]);
}
