import type { Store } from "@evenkeel/core";
import { checkNumber } from "@evenkeel/core/kit";
import { statement } from "./database/database.js";
import { createGivingWay } from "./giving-way/giving-way.js";
import { checkPool } from "./insight/check-pool.js";
import { diagnose } from "./insight/diagnose.js";
import { listLanes, listShares } from "./insight/lanes.js";
import { createJobReads } from "./jobs/job-reads.js";
import { createJobTypes } from "./jobs/job-types.js";
import { createLogs } from "./jobs/logs.js";
import { createOnce } from "./jobs/once.js";
import { createKeys } from "./keys/keys.js";
import { checkSchema, migrate } from "./migrations/migrate.js";
import { connect, type PostgresStoreOptions } from "./options.js";
import { createOutbox } from "./outbox/outbox.js";
import { createSinks } from "./outbox/sinks.js";
import { createOverview } from "./overview/overview.js";
import { createLeaders } from "./processes/leaders.js";
import { createProcesses } from "./processes/processes.js";
import { createScheduler } from "./scheduler/scheduler.js";
import { createSchedules } from "./schedules/schedules.js";
import { createNotify } from "./steps/notify.js";
import { createSteps } from "./steps/steps.js";
import { createSubmits } from "./submit/submits.js";
import { createAdministration } from "./tenants/administration.js";
import { removeTrees } from "./upkeep/leftovers.js";
import { createPurge } from "./upkeep/purge.js";
import { createRetain } from "./upkeep/retain.js";
import { createAgeing } from "./usage/ageing.js";
import { createUsage } from "./usage/usage.js";
import { createNotifyWakeups } from "./wakeups/notify-wakeups.js";

export interface PostgresStore extends Store {
  /** For tests: moves this schema's clock forward, for every process and for good. */
  advanceClock(ms: number): Promise<void>;
}

/** Evenkeel's store, on PostgreSQL or PGlite. It connects on first use. */
export function createPostgresStore(options: PostgresStoreOptions): PostgresStore {
  const connected = connect(options);
  const { driver: database, schema, logger } = connected;
  const notifies = options.wakeups === undefined;
  const ownWakeups = createNotifyWakeups(database, schema.channel, logger);
  const wakeups = options.wakeups ?? { publish: ownWakeups.publish, subscribe: ownWakeups.subscribe };
  const scheduler = createScheduler({ database, wakeups, logger });
  const age = createAgeing(database);
  const { submit, drain, hints } = createSubmits(database, schema, wakeups, notifies);
  let closing: Promise<void> | undefined;

  return {
    migrate: () => migrate(database, schema.name),
    async check({ connections = 0 } = {}) {
      checkPool(connected, connections);
      await checkSchema(database, schema.name);
    },
    close() {
      closing ??= drain().then(ownWakeups.close).then(database.close);
      return closing;
    },
    async advanceClock(ms) {
      await database.query(moveClock, [checkNumber(ms, "ms", 0, Number.MAX_SAFE_INTEGER)]);
      wakeups.publish("work");
    },
    submits: { canRunAtMostOnce: true, canTag: true, canLimitRates: true, canRunOnFailure: true, submit },
    rounds: scheduler.rounds,
    jobs: createJobReads(database),
    changes: {
      cancel: (ids) => scheduler.cancel(ids),
      retry: (ids) => scheduler.retry(ids),
      runNow: (ids) => scheduler.runNow(ids),
      delete: (ids) => removeTrees(database, ids),
    },
    ...createAdministration(database, scheduler),
    jobTypes: createJobTypes(database, scheduler),
    keys: createKeys(database, scheduler),
    schedules: createSchedules(database, wakeups, logger),
    processes: createProcesses(database),
    leaders: createLeaders(database),
    logs: createLogs(database),
    once: createOnce(schema),
    givingWay: createGivingWay(database, wakeups),
    usage: createUsage(database),
    steps: createSteps(database, wakeups, createNotify(database, schema, wakeups, hints)),
    outbox: createOutbox(database),
    sinks: createSinks(database),
    upkeep: {
      retain: createRetain(database, scheduler, age),
      purge: createPurge(database, scheduler),
    },
    insight: {
      lanes: () => listLanes(database),
      shares: (lane, limit) => listShares(database, lane, limit),
      diagnose: () => diagnose(connected, notifies),
      overview: createOverview(database),
    },
    wakeups,
    repairs: scheduler.repairs,
  };
}

const moveClock = statement("update evenkeel.clock set offset_ms = offset_ms + $1::float8 where id = 1");
