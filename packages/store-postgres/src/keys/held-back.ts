import { isClosed, isGlobalKey, type KeyUse, type Readied, roomOf } from "@evenkeel/core/internal";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import { permitOf } from "./key-status.js";

const shortKeys = statement<{
  now: number;
  key: string;
  held: number;
  use: Partial<KeyUse>;
  ready: [tenant: string, lanes: Record<string, Readied> | null][];
}>(`
  select (select evenkeel.now_ms()) as now, key, held, use,
    to_json(array(select json_build_array(tenant, state -> 'ready') from evenkeel.claims where key = permits.key limit 10000)) as ready
  from evenkeel.permits where is_short order by key limit 2000`);

/**
 * By `laneName`, how many ready jobs their keys would turn away. A ready job becomes blocked only when a slot is free for
 * it, and an autoscaler should not have to start a worker to find that out. A job may have several keys, so this never
 * adds up two counts that could be of the same jobs.
 */
export async function readHeldBack(database: Database): Promise<Map<string, number>> {
  const byGlobal = new Map<string, number>();
  const byOwn = new Map<string, Map<string, number>>();
  for (const row of await read(database, shortKeys)) {
    const permit = permitOf(row);
    const { use } = permit;
    const room = !use.terms || isClosed(use, row.now) ? 0 : Math.max(0, roomOf(permit, use.terms, row.now));
    const lanes = new Map<string, { jobs: number; units: number }>();
    for (const [lane, { jobs, units }] of row.ready.flatMap(([, ready]) => Object.entries(ready ?? {}))) {
      const sum = lanes.get(lane) ?? { jobs: 0, units: 0 };
      lanes.set(lane, { jobs: sum.jobs + jobs, units: sum.units + units });
    }
    for (const [lane, { jobs, units }] of lanes) {
      const excess = room === 0 ? jobs : Math.max(0, jobs - Math.ceil((jobs * room) / units));
      if (isGlobalKey(row.key)) raise(byGlobal, lane, excess);
      else byOwn.set(lane, raise(byOwn.get(lane) ?? new Map(), row.ready[0]?.[0] ?? "", excess));
    }
  }
  for (const [lane, tenants] of byOwn)
    raise(
      byGlobal,
      lane,
      [...tenants.values()].reduce((sum, jobs) => sum + jobs),
    );
  return byGlobal;
}

function raise(counts: Map<string, number>, name: string, count: number): Map<string, number> {
  return counts.set(name, Math.max(counts.get(name) ?? 0, count));
}
