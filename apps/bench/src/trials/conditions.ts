import type { JobOptions } from "@evenkeel/core";
import { createRedisSink } from "@evenkeel/transport-redis";
import { createWorker } from "@evenkeel/worker";
import type { Setting } from "../contenders/contender.js";
import { type Evenkeel, noop, openEvenkeel } from "../contenders/evenkeel.js";
import handlers from "../noop-handlers.js";
import { perSecond, pollUntil, timeMs } from "../timing.js";
import { dashboardPreparations } from "./dashboard.js";
import { analyze, type DrainOptions, drain } from "./drain.js";
import { fillWithTags, timeFilters } from "./filters.js";
import { scaled, submitAll, type Trial } from "./trial.js";

/** The drain of "drain/Evenkeel", beside things that slow other queues down. */
export const conditions: Record<string, Trial> = {
  "conditions/limits elsewhere": trial(async (evenkeel) => {
    await evenkeel.client.tiers.set("gold", { cap: 5, rate: { limit: 10, per: "1s" }, maxBacklog: 1_000 });
    await evenkeel.client.schedules.set({ tenant: "other", key: "yearly", job: noop, cron: "0 0 1 1 *" });
    await submitWith(evenkeel, 10, 1, { lock: "held", queueingLock: "once", queue: "elsewhere" });
  }),
  "conditions/50,000 blocked": trial(async (evenkeel) => {
    await submitWith(evenkeel, 50_001, 1, { lock: "held" });
    await occupy(evenkeel, 1);
  }),
  "conditions/10,000 capped": trial(async (evenkeel) => {
    await evenkeel.client.tiers.set("free", { cap: 1 });
    for (let index = 0; index < 10; index++)
      await evenkeel.client.tenants.set(`tenant-${index}`, { cap: 1_000 });
    await submitWith(evenkeel, 30_000, 10_000, {});
    await occupy(evenkeel, 10_000);
  }),
  "conditions/stale statistics": trial(
    async ({ sql }) => {
      const { rows } = await sql.query(
        "select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname = 'evenkeel'",
      );
      for (const { name } of rows) await sql.query(`alter table ${name} set (autovacuum_enabled = off)`);
      await sql.query("vacuum analyze");
    },
    { isStale: true },
  ),
  "conditions/Redis sink": async (setting) =>
    drain(setting, await openEvenkeel(setting, { sinks: [createRedisSink({ url: setting.redisUrl })] })),
  "conditions/ten log lines": async (setting) =>
    drain(setting, await openEvenkeel(setting, { logLines: 10 })),
  "filters/1M jobs": timeFilters,
  "history/1M finished and 1M future": trial(async () => {}),
  "snapshot/none": trial(async () => {}, { jobs: 100_000 }),
  "snapshot/held": trial(
    async ({ sql }) => {
      const holder = await sql.connect();
      await holder.query("begin isolation level repeatable read; select count(*) from pg_class");
    },
    { jobs: 100_000 },
  ),
  "tenants/1,000": first100000,
  "tenants/100,000": first100000,
};

/** By trial: fills a database once, of which each run gets a copy. */
export const preparations: Record<string, Trial> = {
  ...dashboardPreparations,
  async "history/1M finished and 1M future"(setting) {
    const evenkeel = await openEvenkeel(setting);
    const jobs = scaled(setting, 1_000_000);
    await submitWith(evenkeel, jobs, 100, { delay: "7d" });
    await submitWith(evenkeel, jobs, 100, {});
    return { drain: await work(evenkeel, jobs, 1_000) };
  },
  "filters/1M jobs": fillWithTags,
  "tenants/1,000": (setting) => backlog(setting, 1_000, scaled(setting, 100_000)),
  "tenants/100,000": (setting) => backlog(setting, 100_000, scaled(setting, 1_000_000)),
};

function trial(prepare: (evenkeel: Evenkeel) => Promise<void>, options?: DrainOptions): Trial {
  return async (setting) => {
    const evenkeel = await openEvenkeel(setting);
    await prepare(evenkeel);
    return drain(setting, evenkeel, options);
  };
}

export async function backlog(setting: Setting, tenants: number, jobs: number) {
  const evenkeel = await openEvenkeel(setting);
  const intakeMs = await timeMs(() => submitAll(evenkeel, jobs, tenants, 10_000).then(evenkeel.takeIn));
  return { intake: perSecond(jobs, intakeMs) };
}

async function first100000(setting: Setting) {
  await analyze(setting);
  return { drain: await work(await openEvenkeel(setting), scaled(setting, 100_000), 100) };
}

/** Runs a worker until so many results are committed, and returns their rate. */
export async function work({ dispatcher, ended }: Evenkeel, jobs: number, slots: number): Promise<number> {
  const worker = createWorker({ dispatcher, slots, handlers });
  const before = ended.count;
  const startMs = performance.now();
  await dispatcher.start();
  await worker.start();
  await pollUntil(() => ended.count - before >= jobs, 10);
  const rate = perSecond(ended.count - before, ended.atMs - startMs);
  await worker.stop();
  return rate;
}

async function submitWith(
  evenkeel: Evenkeel,
  count: number,
  tenants: number,
  options: JobOptions,
): Promise<void> {
  const submitMany = (inputs: { tenant: string }[]) =>
    evenkeel.client.submitMany(
      inputs.map((input) => ({ job: noop, input, tenant: `other-${input.tenant}`, ...options })),
    );
  await submitAll({ submitMany }, count, tenants, 10_000);
  await evenkeel.takeIn();
}

/** Leases jobs for longer than the trial lasts. */
async function occupy({ store }: Evenkeel, count: number): Promise<void> {
  for (let left = count; left > 0; ) {
    const credit = {
      workerId: "occupier",
      session: 1,
      size: "sm",
      queues: ["default"],
      count: Math.min(left, 1_000),
    } as const;
    left -= (await store.rounds.run({ leaseMs: 3_600_000, credits: [credit] })).assignments.length;
  }
}
