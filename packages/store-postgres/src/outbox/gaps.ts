import { type Database, sqlState, statement } from "../database/database.js";
import { write } from "../database/indexed.js";

/** From `outbox_mark`: retention has removed the events up to this id. */
export const removedThrough = "coalesce(kept_after, removed_through)";

/** Whether a write of events was refused because `resumeEvents` is due. */
export function needsGap(error: unknown): boolean {
  return sqlState(error) === "KE001";
}

/** After a failover, a restore or a crash, moves event ids past any that may have been given out. Else does nothing. */
export async function resumeEvents(database: Database): Promise<void> {
  await write(database, resume);
}

const resume = statement("select evenkeel.resume_events()");
