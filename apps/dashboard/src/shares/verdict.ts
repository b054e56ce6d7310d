import type { LaneHealth, LaneReport as Report, ShareStanding } from "@evenkeel/core/internal";
import type { Json } from "../api/request.js";
import type { Point } from "../history/series.js";
import { isShortChanged } from "../history/why-slow.js";
import { judgeLane } from "../operations/lane-verdict.js";
import { counted } from "../parts/format.js";
import { isTrouble, type Verdict } from "../parts/tone.js";

export type LaneReport = Json<Report>;

export type ShareRow = LaneReport["shares"][number] & {
  gets: number | null;
  entitled: number;
  verdict: Verdict;
};

export const limitVerdicts = {
  tenant_paused: { tone: "warn", text: "Paused", why: "It starts nothing until it is resumed." },
  tier_cap: {
    tone: "busy",
    text: "Its tier is full",
    why: "Its tier's total cap on running jobs holds it back.",
  },
  tenant_cap: { tone: "busy", text: "At its cap", why: "Its cap on running jobs holds it back." },
  tenant_rate: { tone: "busy", text: "At its rate limit", why: "Its rate limit holds it back." },
} satisfies Record<string, Verdict>;

const verdicts = {
  limited: {
    tone: "busy",
    text: "Held by a limit",
    why: "A cap or a rate held it back for much of the time.",
  },
  idle: { tone: "plain", text: "Nothing ready", why: "None of its jobs waits for a slot." },
  waiting: { tone: "plain", text: "Waiting its turn", why: "It has not been due enough slot time to tell." },
  below: { tone: "warn", text: "Below its share", why: "It had jobs ready, and got less than its weight." },
  above: { tone: "good", text: "Above its share", why: "It got time that others left, or ran long jobs." },
  fair: { tone: "good", text: "On share", why: "It gets what its weight entitles it to." },
} satisfies Record<string, Verdict>;

/** `isLive` says that the range ends now, so that how a tenant stands at present is part of the answer. */
export function rowsOf(report: LaneReport, slots: number, isLive: boolean): ShareRow[] {
  const laneMs = report.lane.totals[0]?.slotMs ?? 0;
  const rows = report.shares.map((share) => {
    const { now, total } = share;
    const byWeight = (now?.weight ?? 0) / (report.totalWeight || 1);
    return {
      ...share,
      gets: laneMs > 0 ? (total?.slotMs ?? 0) / laneMs : null,
      entitled: laneMs > 0 && (total || !isLive) ? (total?.entitledMs ?? 0) / laneMs : byWeight,
      verdict: (isLive && now && limitOf(now, total, slots, byWeight)) || judgeShare(share, isLive),
    };
  });
  const size = ({ now, total }: ShareRow) =>
    isLive ? (now?.backlog ?? 0) + (now?.running ?? 0) : (total?.backlog ?? 0);
  // Floods come first and the idle last. The rest go by weight, so that rows do not trade places at every reading.
  const sizes = rows
    .map(size)
    .filter(Boolean)
    .sort((a, b) => a - b);
  const usual = sizes[(sizes.length - 1) >> 1] ?? 1;
  const rank = (row: ShareRow) =>
    size(row) > 0 ? Math.max(0, Math.floor(Math.log(size(row) / usual) / Math.log(5))) : -1;
  return rows
    .filter(({ now, total }) => total || (isLive && now && now.backlog + now.running > 0))
    .sort(
      (a, b) =>
        rank(b) - rank(a) || (b.now?.weight ?? 0) - (a.now?.weight ?? 0) || a.tenant.localeCompare(b.tenant),
    );
}

/** A capped tenant is under its cap for a moment whenever a job ends, which is no change in what holds it back. */
function limitOf(
  now: ShareStanding,
  total: Point | null,
  slots: number,
  byWeight: number,
): Verdict | undefined {
  const { limitedBy, ready, cap, hasRate, hasTotalCap } = now;
  if (limitedBy === "tenant_paused") return limitVerdicts.tenant_paused;
  if (ready === 0) return undefined;
  if (limitedBy) return limitVerdicts[limitedBy];
  // Its slot goes to the others for a turn when it is due less than its cap, but a turn later it is at the cap again.
  if (cap !== null && (cap <= Math.ceil(byWeight * slots) || isMostlyLimited(total)))
    return limitVerdicts.tenant_cap;
  if (!isMostlyLimited(total)) return undefined;
  return hasRate ? limitVerdicts.tenant_rate : hasTotalCap ? limitVerdicts.tier_cap : undefined;
}

function isMostlyLimited(total: Point | null): boolean {
  return total !== null && total.heldMs.cap > total.heldMs.turn / 3;
}

function judgeShare({ now, total }: LaneReport["shares"][number], isLive: boolean): Verdict {
  if (total && isShortChanged(total)) return verdicts.below;
  if (isLive && !now?.ready) return verdicts.idle;
  if (!isLive && isMostlyLimited(total)) return verdicts.limited;
  if (!total || total.slotMs === 0 || total.slotMs < total.entitledMs * 0.75) return verdicts.waiting;
  return total.slotMs > total.entitledMs * 1.25 + 5_000 ? verdicts.above : verdicts.fair;
}

/** The answer to "is everyone getting their share?". */
export function judgeShares(lane: LaneHealth | undefined, rows: readonly ShareRow[], when: string): Verdict {
  const health = lane && judgeLane(lane);
  if (health && (lane.paused || health.tone === "bad")) return health;
  const count = (...kinds: Verdict[]) => rows.filter(({ verdict }) => kinds.includes(verdict)).length;
  const below = count(verdicts.below);
  if (below > 0) {
    return {
      tone: "warn",
      text: `${counted(below, "tenant")} ${below === 1 ? "is below its" : "are below their"} share`,
      why: `Others' jobs held the slots ${when}. A cap on the tenants with long jobs keeps slots free.`,
    };
  }
  // A flood makes its own jobs wait long in a lane that is fair, so only a standstill replaces the verdict.
  if (health && isTrouble(health) && !health.isMoving) return health;
  const limited = count(...Object.values(limitVerdicts), verdicts.limited);
  const note = limited > 0 ? ` A cap, a rate or a pause holds back ${counted(limited, "tenant")}.` : "";
  if (count(verdicts.fair, verdicts.above, verdicts.waiting) === 0)
    return {
      tone: "good",
      text: "Nobody is waiting for a slot",
      why: `No tenant competes for this lane.${note}`,
    };
  if (rows.every(({ gets }) => gets === null))
    return {
      tone: "plain",
      text: "No slot time yet",
      why: `A job's time is counted at its heartbeats and at its end.${note}`,
    };
  const why = `Tenants with a backlog got slot time in line with their weights ${when}.${note}`;
  return { tone: "good", text: "Everyone is getting their share", why };
}
