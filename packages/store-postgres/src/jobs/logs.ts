import { type LogChunk, type LogLevel, type LogStore, limits } from "@evenkeel/core";
import { bytesOfChunk, readLine } from "@evenkeel/core/internal";
import { invalid } from "@evenkeel/core/kit";
import { arrayOf, listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { read, useIndexes } from "../database/indexed.js";
import { isJobId } from "./job-id.js";

type StoredLine = [atMs: number, level: LogLevel, message: string, fieldsJson: string | null];

export function createLogs(database: Database): LogStore {
  return {
    async append(given) {
      const chunks = given.filter(({ jobId }) => isJobId(jobId));
      // One chunk is within the limits, so a job's very first needs no look at the others.
      const grown = chunks.filter(
        ({ attempt, through, dropped, lines }) => attempt > 1 || through > dropped + lines.length,
      );
      await database.transaction(async (tx) => {
        tx.send(useIndexes);
        tx.send(withoutFlush);
        tx.send(insert, [
          arrayOf(chunks, (chunk) => chunk.jobId),
          arrayOf(chunks, (chunk) => chunk.attempt),
          arrayOf(chunks, (chunk) => chunk.through),
          arrayOf(chunks, (chunk) => chunk.dropped),
          arrayOf(chunks, (chunk) => chunk.lines.length),
          arrayOf(chunks, bytesOfChunk),
          // JSON text has no line break, and joining it costs far less than quoting it for an array.
          chunks.map(storedLines).join("\n"),
        ]);
        if (grown.length === 0) return;
        tx.send(trim, [listOf(new Set(grown.map(({ jobId }) => jobId))), limits.logLines, limits.logBytes]);
      });
    },

    async read(jobId, after = "0-0") {
      const place = /^(\d{1,10})-(\d{1,15})$/.exec(after)?.slice(1);
      if (!place) throw invalid("after", "the cursor of an earlier answer", after);
      const rows = isJobId(jobId) ? await read(database, select, [jobId, ...place]) : [];
      if (rows.length === 0) return null;
      const later = rows.filter((row) => row.lines !== null);
      const last = later.at(-1);
      return {
        lines: later.flatMap(({ lines, attempt }) =>
          (JSON.parse(lines ?? "[]") as StoredLine[]).map(([atMs, level, message, fieldsJson]) =>
            readLine({ atMs, level, message, fieldsJson: fieldsJson ?? undefined }, attempt),
          ),
        ),
        dropped: rows.reduce((sum, row) => sum + (row.dropped ?? 0), 0),
        cursor: last ? `${last.attempt}-${last.through}` : after,
      };
    },
  };
}

// An attempt waits for this commit, and should not wait for the disk twice. The round that then ends the attempt, or
// renews its lease, flushes all that came before it.
const withoutFlush = statement("select set_config('synchronous_commit', 'off', true)");

const storedLines = ({ lines }: LogChunk) =>
  JSON.stringify(lines.map(({ atMs, level, message, fieldsJson }) => [atMs, level, message, fieldsJson]));

// The lock makes a deletion of the job wait, so that its trigger sees these rows. No round's write conflicts with it.
// A repeat is told by any later chunk, since its first copy may have been trimmed away.
const insert = statement(`
  insert into evenkeel.logs (job_id, attempt, through, dropped, line_count, bytes, lines)
  select c.* from unnest(
    $1::text::uuid[], $2::text::integer[], $3::text::bigint[], $4::text::bigint[], $5::text::integer[],
    $6::text::integer[], string_to_array($7::text, chr(10))
  ) as c (job_id, attempt, through, dropped, line_count, bytes, lines)
  cross join lateral (select from evenkeel.jobs where id = c.job_id limit 1 for key share) job
  where (
    select true from evenkeel.logs where job_id = c.job_id and attempt = c.attempt and through >= c.through limit 1
  ) is null
  on conflict do nothing`);

// The oldest row that stays takes over the count of those that go.
const trim = statement(`
  with chunks as materialized (
    select wanted.id as job_id, c.* from unnest($1::text::uuid[]) as wanted (id), lateral (
      select attempt, through, sum(line_count) over newest <= $2::integer and sum(bytes) over newest <= $3::integer
        and count(*) over newest <= $2::integer as stays
      from evenkeel.logs where job_id = wanted.id window newest as (order by attempt desc, through desc)
    ) c
  ),
  removed as (
    delete from evenkeel.logs l using chunks c
    where not c.stays and l.job_id = any ($1::text::uuid[])
      and (l.job_id, l.attempt, l.through) = (c.job_id, c.attempt, c.through)
    returning l.job_id, l.dropped + l.line_count as lines
  )
  update evenkeel.logs l set dropped = l.dropped + gone.lines
  from (select job_id, sum(lines) as lines from removed group by job_id) gone, lateral (
    select attempt, through from chunks where job_id = gone.job_id and stays order by attempt, through limit 1
  ) oldest
  where l.job_id = any ($1::text::uuid[])
    and (l.job_id, l.attempt, l.through) = (gone.job_id, oldest.attempt, oldest.through)`);

// A job with no lines gives one row of nulls.
const select = statement<{ attempt: number; through: number; dropped: number | null; lines: string | null }>(`
  select l.attempt, l.through, l.dropped,
    case when (l.attempt, l.through) > ($2::text::bigint, $3::text::bigint) then l.lines end as lines
  from evenkeel.jobs j left join evenkeel.logs l on l.job_id = j.id
  where j.id = $1::text::uuid order by l.attempt, l.through`);
