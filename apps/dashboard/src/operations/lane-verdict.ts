import type { LaneHealth } from "@evenkeel/core/internal";
import { counted, duration, laneName, shortName } from "../parts/format.js";
import type { Verdict } from "../parts/tone.js";

/** A lane that runs nothing for this long, with jobs ready, is not merely between two jobs. */
const starvedMs = 10_000;
/** With its own jobs in every slot, a lane may go this long without a start. */
const fullMs = 60_000;
const longWaitMs = 300_000;

/** Whether a lane's jobs are moving, and if not, why. */
export function judgeLane(lane: LaneHealth): Verdict & { isMoving?: boolean } {
  const { ready, running, oldest, unhandled } = lane;
  if (lane.paused) return { tone: "warn", text: "Paused", why: "No job starts until the queue is resumed." };
  if (lane.workers === 0 && ready > 0) {
    const why = `No worker can take its ${counted(ready, "ready job")}. Start one for the queue ${shortName(lane.queue)}, of size ${lane.size} or larger.`;
    return { tone: "bad", text: `No worker for ${lane.size}`, why };
  }
  if (unhandled.length > 0) {
    const names = unhandled.slice(0, 3).map(({ name }) => shortName(name));
    const more = unhandled.length > 3 ? ` and ${unhandled.length - 3} more` : "";
    const why = `Its workers have no handler for ${names.join(", ")}${more}, so those jobs keep coming back.`;
    return { tone: "bad", text: "No handler", why };
  }
  const stillMs = Math.min(oldest?.waitMs ?? 0, lane.sinceStartMs ?? Infinity);
  if (running === 0 && stillMs > starvedMs) return starved(lane, stillMs);
  if (stillMs > fullMs) {
    const why = `Nothing has started for ${duration(stillMs)}, because long jobs hold every slot.`;
    return { tone: "warn", text: "Slots are full", why };
  }
  if (oldest && oldest.waitMs > longWaitMs) {
    const why = `Jobs are starting, but one for ${shortName(oldest.tenant)} has waited ${duration(oldest.waitMs)}.`;
    return { tone: "warn", text: "Long wait", why, isMoving: true };
  }
  if (running > 0) return { tone: "good", text: "Active", why: "" };
  if (oldest) return { tone: "plain", text: "Waiting", why: "Its jobs wait for a free slot." };
  if (ready > 0)
    return {
      tone: "busy",
      text: "Held back",
      why: "Its ready jobs have only just come, or their tenants are paused or at a cap or a rate.",
    };
  if (lane.blocked > 0)
    return { tone: "busy", text: "Blocked", why: "Its jobs wait for a key, a pause or other jobs." };
  return { tone: "plain", text: "Idle", why: "" };
}

function starved({ workersRun }: LaneHealth, stillMs: number): Verdict {
  const still = `Nothing has started for ${duration(stillMs)}`;
  if (workersRun.length === 0) {
    const why = `${still}, though its workers run nothing. They may be dead, stopping or short of memory.`;
    return { tone: "bad", text: "Stalled", why };
  }
  const why = `${still}: its workers are busy with ${workersRun.map(laneName).join(", ")}. Give it workers of its own, or give theirs queue weights.`;
  return { tone: "bad", text: "Starved", why };
}
