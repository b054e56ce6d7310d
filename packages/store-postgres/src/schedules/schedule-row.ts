import type { NewJob, Schedule, ScheduleTiming } from "@evenkeel/core";
import { fromStored, scheduleOptionTable } from "@evenkeel/core/internal";
import { ticksOf } from "./ticks.js";

export interface ScheduleRow extends Pick<ScheduleTiming, "cron" | "missed" | "overlap"> {
  tenant: string;
  key: string;
  time_zone: string;
  job: string;
  input: string | null;
  fired_through: number | null;
  last_run_at: number | null;
  last_job_id: string | null;
  now: number;
}

export function scheduleOf(row: ScheduleRow, fromMs = row.now): Schedule {
  const { tenant, key, cron, missed, overlap } = row;
  const job: NewJob = JSON.parse(row.job);
  return {
    tenant,
    key,
    name: job.name,
    input: row.input === null ? undefined : JSON.parse(row.input),
    cron,
    timeZone: row.time_zone,
    missed,
    overlap,
    ...fromStored(scheduleOptionTable, job),
    nextRuns: nextRuns(row, fromMs),
    lastRunAt: row.last_run_at === null ? null : new Date(row.last_run_at),
    lastJobId: row.last_job_id,
  };
}

function nextRuns({ cron, time_zone }: ScheduleRow, fromMs: number): Date[] {
  const runs: Date[] = [];
  try {
    const ticks = ticksOf(cron, time_zone);
    for (let at = ticks.after(fromMs); at !== null; at = ticks.after(at))
      if (runs.push(new Date(at)) === 5) break;
  } catch {
    // Another process set it, in a zone that this one does not know. It must still be listed.
  }
  return runs;
}
