import { EvenkeelError, type Queue, type Store } from "@evenkeel/core";
import { show } from "@evenkeel/core/kit";
import { type Database, statement } from "../database/database.js";
import { only, read } from "../database/indexed.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import { purgeTenant } from "../upkeep/purge.js";
import { listTenants, listTiers } from "./read-tenants.js";

const purgeInlineMs = 2_000;

/** Tenants, tiers and queues. The scheduler makes each change; this reads the result. */
export function createAdministration(
  database: Database,
  scheduler: Scheduler,
): Pick<Store, "tenants" | "tiers" | "queues"> {
  const getTenant = async (id: string) =>
    (await listTenants(database, { ids: [id], limit: 1 })).tenants[0] ?? null;

  return {
    tenants: {
      get: getTenant,
      list: (page) => listTenants(database, page),
      async set(id, settings) {
        await scheduler.setTenant(id, settings);
        const tenant = await getTenant(id);
        if (tenant) return tenant;
        throw new EvenkeelError("conflict", `The tenant ${show(id)} was deleted while it was being set.`);
      },
      async delete(id) {
        if (!(await scheduler.deleteTenant(id))) return false;
        // Most tenants are gone when this returns. Upkeep finishes the large ones.
        const stopAt = performance.now() + purgeInlineMs;
        while ((await purgeTenant(database, scheduler, id)) && performance.now() < stopAt);
        return true;
      },
    },
    tiers: {
      hasTotalCap: true,
      list: () => listTiers(database),
      async set(name, settings) {
        await scheduler.setTier(name, settings);
        return only((await listTiers(database)).filter((tier) => tier.name === name));
      },
    },
    queues: {
      list: () => read(database, listQueues),
      async setPaused(name, paused) {
        await scheduler.setQueuePaused(name, paused);
        const queue = (await read(database, listQueues)).find((candidate) => candidate.name === name);
        return queue ?? { name, paused, scheduled: 0, ready: 0, blocked: 0, running: 0 };
      },
    },
  };
}

// Only so many jobs that wait for intake are looked at: a flood must not make this slow.
const listQueues = statement<Queue>(`
  select name, bool_or(paused) as paused, sum(scheduled)::bigint as scheduled, sum(ready)::bigint as ready,
    sum(blocked)::bigint as blocked, sum(running)::bigint as running
  from (
    select queue as name, false as paused, scheduled, ready, blocked, running from evenkeel.lanes
    union all
    select name, true, 0, 0, 0, 0 from evenkeel.paused_queues
    union all
    select queue, false, later::integer, (not later)::integer, 0, 0 from (
      select distinct id, queue, run_at > (select evenkeel.now_ms()) as later
      from (select * from evenkeel.arriving limit 10000) bounded
    ) arriving
  ) parts
  group by name order by name`);
