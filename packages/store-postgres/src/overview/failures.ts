import { describeError, type RecentFailures } from "@evenkeel/core/internal";
import { type Cause, reasonFor } from "@evenkeel/core/scheduling";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";

const counted = 10_000;

export async function recentFailures(database: Database, withinMs: number): Promise<RecentFailures> {
  const rows = await read(database, byName, [withinMs]);
  return {
    types: rows.map(({ name, failed, tenants, id, finished_at, cause, error }) => ({
      name,
      failed,
      tenants,
      lastJobId: id,
      lastAt: new Date(finished_at),
      lastCause: error ? describeError(error) : reasonFor(JSON.parse(cause ?? "null") ?? unexplained).message,
    })),
    isPartial: rows[0]?.seen === counted,
  };
}

const unexplained: Cause = { code: "attempts_exhausted" };

interface Row {
  name: string;
  failed: number;
  tenants: number;
  seen: number;
  id: string;
  finished_at: number;
  cause: string | null;
  error: { name: string; message: string } | null;
}

// An error explains a failure only if it is the last attempt's: that one may have been discarded instead.
const byName = statement<Row>(`
  select types.*, s.finished_at, s.cause, (
    select json_build_object('name', e ->> 'name', 'message', left(e ->> 'message', 500))
    from unnest(s.errors) as e where (e ->> 'attempt')::integer = s.attempt limit 1
  ) as error
  from (
    select j.name, count(*) as failed, count(distinct f.tenant) as tenants, (sum(count(*)) over ())::bigint as seen,
      (array_agg(f.id order by f.finished_at desc))[1] as id
    from (
      select id, tenant, finished_at from evenkeel.job_states
      where state = 'failed' and finished_at > (select evenkeel.now_ms()) - $1::float8
      order by finished_at desc limit ${counted}
    ) f
    cross join lateral (select name from evenkeel.jobs where id = f.id limit 1) j
    group by j.name order by failed desc, j.name limit 200
  ) types
  cross join lateral (select * from evenkeel.job_states where id = types.id limit 1) s
  order by failed desc, name`);
