import type { Finding } from "@evenkeel/core";
import { misleadingZones } from "@evenkeel/core/internal";
import { show } from "@evenkeel/core/kit";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { misreadingOf } from "./misreadings.js";

/** A warning for each stored timing that a new schedule could not have. Such schedules go on firing as they did. */
export async function findMisreadSchedules(database: Database): Promise<Finding[]> {
  const suspects = await database.query(findSuspects, [listOf([...misleadingZones.keys()])]);
  return suspects.flatMap(({ tenant, key, cron, time_zone, others }): Finding[] => {
    const misreading = misreadingOf(cron, time_zone);
    if (!misreading) return [];
    const which = `The schedule ${show(key)} of ${show(tenant)}${others > 0 ? `, and ${others} more,` : ""}`;
    return [
      {
        check: "schedules",
        level: "warn",
        message: `${which} may fire at the wrong time: ${misreading.message}`,
      },
    ];
  });
}

const findSuspects = statement<{
  tenant: string;
  key: string;
  cron: string;
  time_zone: string;
  others: number;
}>(`
  select distinct on (cron, time_zone) tenant, key, cron, time_zone,
    (count(*) over (partition by cron, time_zone) - 1)::integer as others
  from evenkeel.schedules
  where deleted_at is null and (upper(time_zone) = any ($1::text::text[]) or strpos(cron, '?') > 0)
  order by cron, time_zone, tenant, key`);
