import type { SkipCause } from "@evenkeel/core/internal";
import type { ScheduleRow } from "./schedule-row.js";
import { ticksOf } from "./ticks.js";

export interface DueSchedule extends ScheduleRow {
  next_at: number;
  /** Its last job is unfinished. */
  busy: boolean;
}

export interface TickDecision {
  /** The latest tick that has come. */
  tickAt: number;
  fires: boolean;
  /** Why the tick gives no job, unless it has fired before. */
  skipped?: SkipCause;
  nextAt: number | null;
}

// A tick is missed once it is this late, or the next has come. Less is only a busy dispatcher, or a restart.
const lateMs = 60_000;

/** Decides for one batch, in which thousands of schedules may share one timing. Throws for a timing it cannot read. */
export function tickDecider(): (schedule: DueSchedule) => TickDecision {
  const known = new Map<string, { tickAt: number; nextAt: number | null }>();
  return ({ cron, time_zone, next_at, now, missed, overlap, busy, fired_through }) => {
    const timing = `${next_at} ${time_zone} ${cron}`;
    let span = known.get(timing);
    if (!span) {
      const ticks = ticksOf(cron, time_zone);
      span = { tickAt: next_at, nextAt: ticks.after(next_at) };
      if (span.nextAt !== null && span.nextAt <= now) {
        span = { tickAt: ticks.latest(next_at, now), nextAt: ticks.after(now) };
      }
      known.set(timing, span);
    }
    const isMissed = span.tickAt > next_at || now - next_at > lateMs;
    const isRepeat = fired_through !== null && span.tickAt <= fired_through;
    if (isRepeat) return { ...span, fires: false };
    if (isMissed && missed === "skip") return { ...span, fires: false, skipped: "missed" };
    if (busy && overlap === "skip") return { ...span, fires: false, skipped: "overlap" };
    return { ...span, fires: true };
  };
}
