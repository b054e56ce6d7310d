import type { Hold } from "@evenkeel/core";
import { capitalized, clockTime, counted, duration, percent } from "../parts/format.js";
import type { Verdict } from "../parts/tone.js";
import type { Past, Point } from "./series.js";

/** A wait shorter than this is no complaint. */
const promptMs = 2_000;
/** Causes are sampled, so a shorter hold may be one glimpse of a job on its way to a free slot. */
const noticeableMs = 15_000;

/** Time is served in whole jobs, so a small gap is no finding. */
export function isShortChanged({ slotMs, entitledMs }: Point): boolean {
  return slotMs < entitledMs * 0.75 && entitledMs - slotMs > 5_000;
}

const causes: Record<Hold, [text: string, remedy: string]> = {
  turn: ["Every slot was taken", "More workers would shorten the wait."],
  cap: [
    "A cap or a rate held it back",
    "The tenant's or its tier's limits set this, whatever workers there are.",
  ],
  key: [
    "Its jobs waited for a key",
    "A lock, a concurrency limit or a rate limit had no room, or was throttled or paused.",
  ],
  pause: ["It was paused", "A tenant, a queue or a job type was paused."],
  noWorker: ["No worker could take its jobs", "Keep one running for each queue and size in use."],
};

/** The answer to "why was it slow?", of a tenant or a lane. `when` is such as "in the last hour". */
export function whySlow({ totals: [total], points }: Past, when: string, of: "tenant" | "lane"): Verdict {
  if (!total) return { tone: "plain", text: "Nothing was due", why: `No job waited or ran ${when}.` };
  const { waitP50Ms, waitP95Ms, heldBy, heldMs, backlog, started } = total;
  const waits =
    waitP95Ms === null
      ? `${capitalized(when)}, no job started, and up to ${counted(backlog, "job")} waited.`
      : `${capitalized(when)}, half of ${counted(started, "start")} came within ${duration(waitP50Ms ?? 0)}, and 95% within ${duration(waitP95Ms)}.`;

  // A bad quarter of an hour vanishes in the percentiles of a busy week, so the worst step counts too.
  const pain = (point: Point) => point.waitP95Ms ?? (point.heldBy ? point.heldMs[point.heldBy] : 0);
  const worst = points.reduce((a, b) => (pain(b) > pain(a) ? b : a), points[0] ?? total);
  const isStuck = heldBy !== null && heldBy !== "turn" && heldMs[heldBy] >= noticeableMs;
  if (pain(total) < promptMs && pain(worst) < promptMs && !isStuck)
    return started > 0
      ? { tone: "good", text: "It was not slow", why: waits }
      : { tone: "plain", text: "Nothing started", why: waits };

  // Where the range as a whole was quick, the cause is the one that led up to its worst step.
  const leadUp = points.findLast((point) => point.at <= worst.at && point.heldBy)?.heldBy;
  const cause = pain(total) < promptMs && !isStuck ? (leadUp ?? heldBy) : heldBy;
  const peak =
    points.length > 1 ? ` It was worst at ${clockTime(worst.at)}, with ${duration(pain(worst))}.` : "";
  if (!cause)
    return {
      tone: "plain",
      text: "Its jobs waited briefly",
      why: `${waits}${peak} No cause lasted long enough to be seen.`,
    };
  const [text, remedy] = causes[cause];
  if (cause !== "turn" || of === "lane") {
    const held = of === "tenant" ? ` That lasted ${duration(heldMs[cause])}.` : "";
    return { tone: cause === "noWorker" ? "bad" : "warn", text, why: `${waits}${peak} ${remedy}${held}` };
  }
  if (started === 0)
    return { tone: "warn", text, why: `${waits} A cap on the tenants with long jobs keeps slots free.` };
  if (isShortChanged(total)) {
    const got = `It got ${percent(total.slotMs / total.entitledMs)} of the slot time that it was entitled to.`;
    const why = `${waits}${peak} ${got} A cap on the tenants with long jobs keeps slots free.`;
    return { tone: "warn", text: "Other tenants' jobs held the slots", why };
  }
  const why = `${waits}${peak} It got its share, but had up to ${counted(backlog, "job")} waiting. More workers or a higher weight would shorten the wait.`;
  return { tone: "warn", text: "It had more work than its share of the slots", why };
}
