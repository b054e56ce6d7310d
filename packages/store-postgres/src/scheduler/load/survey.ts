import type { Share } from "@evenkeel/core/scheduling";
import type { Session } from "../../database/database.js";
import { type Arrived, type Intake, type IntakePosition, readArrivals } from "./arrivals.js";
import { type FirstJobs, readFirstJobs } from "./first-jobs.js";
import { readTimers, type Timers } from "./timers.js";

/** What waits for a round, apart from its reports and credits. One round uses it, and it may be a later one than read it. */
export interface Survey {
  arrived: Arrived;
  timers: Timers;
  firstJobs: FirstJobs;
}

export async function readSurvey(
  tx: Session,
  position: IntakePosition,
  intake: Intake,
  jobsAhead: ReadonlyMap<Share, number> = new Map(),
): Promise<Survey> {
  // The timers come last, as they read the clock: all that was found has happened by then.
  const [firstJobs, arrived, timers] = await Promise.all([
    readFirstJobs(tx, jobsAhead),
    readArrivals(tx, position, intake),
    readTimers(tx),
  ]);
  return { arrived, timers, firstJobs };
}

/** Whether it is a reason for a round. */
export function hasNews({ arrived, timers }: Survey): boolean {
  return arrived.more || arrived.taken.length + timers.tenants.length + timers.keys.length > 0;
}
