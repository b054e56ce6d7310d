import type { Finding, RepairStore } from "@evenkeel/core";
import { show } from "@evenkeel/core/kit";
import { arrayOf } from "../../database/arrays.js";
import { type Database, statement } from "../../database/database.js";
import { planAfresh, read, write } from "../../database/indexed.js";
import { type Audit, audit } from "./audit.js";
import type { Healer } from "./healer.js";
import { patienceMs } from "./unfinished.js";

const strayPage = 100_000;

// This alone walks the finished jobs too, so it runs only when asked for.
const findStrays = statement<{ id: string; tenant: string }>(
  `select id, tenant from evenkeel.jobs j
  where not exists (select from evenkeel.job_states where id = j.id)
    and not exists (select from (select unnest(job_ids) as id from evenkeel.arrivals) arriving where id = j.id)
  limit ${strayPage}`,
  patienceMs,
);

const arriveAgain = statement(
  `insert into evenkeel.arrivals (tenant, job_ids)
  select tenant, array_agg(id order by id) from (
    select *, (row_number() over (partition by tenant order by id) - 1) / 100 as part
    from unnest($1::text::uuid[], $2::text::text[]) stray (id, tenant)
  ) numbered
  group by tenant, part order by part`,
  patienceMs,
);

/** Whether the counts agree with the jobs, and every job is in a round's sight. */
export async function judgeCounts(database: Database): Promise<[Finding["level"], string]> {
  const faults = describe(await audit(database), await read(database, findStrays, [], planAfresh));
  if (faults === "") return ["ok", "Every count agrees with the jobs."];
  return ["fail", `Rows have been changed by hand: ${faults}. Run "evenkeel doctor --repair".`];
}

export function createRepairs(database: Database, healer: Healer, onArrival: () => void): RepairStore {
  return {
    async repair() {
      const strays = await read(database, findStrays, [], planAfresh);
      const found = await audit(database);
      await healer.recount(found, { reserved: false });
      if (strays.length > 0) {
        await write(database, arriveAgain, [
          arrayOf(strays, (job) => job.id),
          arrayOf(strays, (job) => job.tenant),
        ]);
        onArrival();
      }
      const faults = describe(found, strays);
      return {
        check: "repair",
        level: "ok",
        message: faults === "" ? "Nothing needed repair." : `Mended: ${faults}.`,
      };
    },
  };
}

function describe({ tenants, queues, keys }: Audit, strays: readonly { id: string }[]): string {
  const some = (names: readonly string[]) =>
    names.slice(0, 5).map(show).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
  return [
    tenants.length > 0 && `wrong counts for the tenants ${some(tenants)}`,
    queues.length > 0 && `wrong counts for the queues ${some(queues)}`,
    keys.length > 0 && `wrong holders or waiters at ${keys.length} of the locks and limits`,
    strays.length > 0 && `jobs that no round would take in: ${some(strays.map(({ id }) => id))}`,
  ]
    .filter(Boolean)
    .join("; ");
}
