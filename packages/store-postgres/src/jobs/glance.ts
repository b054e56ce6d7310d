import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { only, read } from "../database/indexed.js";

const glances = statement<{ tenants: (string | null)[]; finished: boolean[] }>(`
  select json_agg((select tenant from evenkeel.jobs where id = wanted.id) order by n) as tenants,
    json_agg((select finished_at from evenkeel.job_states where id = wanted.id) is not null order by n) as finished
  from unnest($1::text::uuid[]) with ordinality as wanted (id, n)`);

/** In the order of `ids`, with null for a job that does not exist. */
export async function glanceAt(database: Database, ids: readonly string[]) {
  const { tenants, finished } = only(await read(database, glances, [listOf(ids)]));
  return tenants.map((tenant, index) =>
    tenant === null ? null : { tenant, isFinished: finished[index] === true },
  );
}
