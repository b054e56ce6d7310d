import pg from "pg";
import type { Contender, Setting } from "../contenders/contender.js";
import { countdown, perSecond, pollUntil, timeMs } from "../timing.js";
import { drainJobs, scaled, submitAll } from "./trial.js";

export interface DrainOptions {
  slots?: number;
  jobs?: number;
  /** Leaves the planner with the statistics that it had before the jobs came. */
  isStale?: boolean;
}

/**
 * Loads a queue while nothing of it runs, then times it from its start to its last committed result. Every drain
 * in one process is this function, so that any two of them can be compared.
 */
export async function drain(setting: Setting, contender: Contender, options: DrainOptions = {}) {
  const { slots = 100, isStale = false } = options;
  const jobs = scaled(setting, options.jobs ?? drainJobs);
  const submitMs = await timeMs(() => submitAll(contender, jobs));
  if (!isStale) await analyze(setting);
  const handled = countdown(jobs);
  const drainMs = await timeMs(async () => {
    await contender.work(slots, handled.tick);
    await handled.done;
    await pollUntil(contender.isDrained);
  });
  return {
    submit: perSecond(jobs, submitMs),
    drain: perSecond(jobs, drainMs),
    together: perSecond(jobs, submitMs + drainMs),
  };
}

/**
 * Autovacuum would do this within a minute, but a trial is over by then. Without statistics, PostgreSQL plans a
 * queue's fetch for an empty table, which halves the rate of pg-boss.
 */
export async function analyze({ databaseUrl }: Setting): Promise<void> {
  const client = new pg.Client({ connectionString: databaseUrl });
  await client.connect();
  await client.query("analyze");
  await client.end();
}
