import type { LaneStatus } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import { counted } from "../parts/format.js";
import type { Tone } from "../parts/values.js";
import type { MeasuredShare, Measurement } from "./measure.js";

export interface Verdict {
  tone: Tone;
  text: string;
  why: string;
}

/** Two heartbeats at the default lease: before that, long jobs may not have been charged at all. */
const settlingMs = 10_000;

/** On a few slots, one ordinary job is several percent of a window. */
const minShortfallMs = 1_500;

const verdicts = {
  tenant_paused: { tone: "warn", text: "Paused", why: "It starts nothing until it is resumed." },
  tier_cap: {
    tone: "busy",
    text: "Its tier is full",
    why: "Its tier's totalCap on running jobs holds it back.",
  },
  tenant_cap: { tone: "busy", text: "At its cap", why: "Its cap on running jobs holds it back." },
  tenant_rate: { tone: "busy", text: "At its rate limit", why: "Its rate limit holds it back." },
  idle: { tone: "plain", text: "No backlog", why: "It has nothing ready, so it needs no more." },
  measuring: { tone: "plain", text: "Measuring", why: "It has not competed for long enough to tell." },
  recent: {
    tone: "plain",
    text: "New backlog",
    why: "It has not waited for a whole window, so it is not judged.",
  },
  waiting: { tone: "plain", text: "Waiting its turn", why: "Its share is too small to show in one window." },
  below: { tone: "warn", text: "Below its share", why: "It has jobs ready, and got less than its weight." },
  above: { tone: "good", text: "Above its share", why: "It got time that others left, or ran long jobs." },
  fair: { tone: "good", text: "On share", why: "It gets what its weight entitles it to." },
} satisfies Record<string, Verdict>;

export function judgeShare(share: MeasuredShare, spanMs: number): Verdict {
  const { limitedBy, ready, actual, entitled, shortfallMs, wasContending } = share;
  if (limitedBy) return verdicts[limitedBy];
  if (ready === 0) return verdicts.idle;
  if (actual === null || spanMs < settlingMs) return verdicts.measuring;
  if (!wasContending) return verdicts.recent;
  // Time is served in whole jobs, so a small gap is no finding.
  const margin = Math.max(0.02, entitled / 4);
  if (actual < entitled - margin) return shortfallMs < minShortfallMs ? verdicts.waiting : verdicts.below;
  if (actual > entitled + margin) return verdicts.above;
  return actual === 0 ? verdicts.waiting : verdicts.fair;
}

/** The answer to "is everyone getting their share?". */
export function judgeLane(lane: LaneStatus, { tenants, spanMs }: Measurement): Verdict {
  const all = [...tenants.values()].map((share) => judgeShare(share, spanMs));
  const count = (...kinds: Verdict[]) => all.filter((verdict) => kinds.includes(verdict)).length;
  if (lane.paused) {
    return { tone: "warn", text: "This queue is paused", why: "No job starts until it is resumed." };
  }
  if (lane.workers === 0 && lane.ready > 0) {
    const why = `Start one for the queue ${showName(lane.queue)}, of size ${lane.size} or larger.`;
    return { tone: "bad", text: "No worker can take these jobs", why };
  }
  const below = count(verdicts.below);
  if (below > 0) {
    return {
      tone: "warn",
      text: `${counted(below, "tenant")} ${below === 1 ? "is below its" : "are below their"} share`,
      why: "Running jobs are never interrupted, so long ones delay turns. A cap on their tenant keeps slots free.",
    };
  }
  const limited = count(verdicts.tenant_paused, verdicts.tenant_cap, verdicts.tier_cap, verdicts.tenant_rate);
  const note = limited > 0 ? ` A cap, a rate or a pause holds back ${counted(limited, "tenant")}.` : "";
  if (count(verdicts.fair, verdicts.above, verdicts.waiting) > 0) {
    const why = `Tenants with a backlog get slot time in line with their weights.${note}`;
    return { tone: "good", text: "Everyone is getting their share", why };
  }
  if (count(verdicts.recent) > 0) {
    const why = `None of those listed has had a backlog for long enough to be judged.${note}`;
    return { tone: "plain", text: "Tenants come and go", why };
  }
  if (count(verdicts.measuring) > 0) {
    const why = "Shares are measured while this page is open, and take a few seconds of work to settle.";
    return { tone: "plain", text: "Measuring…", why };
  }
  return {
    tone: "good",
    text: "Nobody is waiting for a slot",
    why: `No tenant competes for this lane.${note}`,
  };
}
