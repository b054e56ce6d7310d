import { type HistoryQuery, limits, type Service } from "@evenkeel/core";
import type { Lane, LaneReport, OverviewStore } from "@evenkeel/core/internal";

const chartedTenants = 8;
// With those that the store adds for their waits and their running jobs, one history can hold them all.
const busiestTenants = limits.historySeries - chartedTenants - 10;

/** Who has jobs in a lane now, who had its slot time in a range, and what each of them got and was entitled to. */
export async function reportOnLane(
  service: Service,
  overview: OverviewStore,
  lane: Lane,
  range: Pick<HistoryQuery, "from" | "to">,
): Promise<LaneReport> {
  const whole = await service.history({ ...lane, ...range });
  // The same steps throughout, even if a new minute begins between two reads.
  const each = { ...lane, from: whole.from, to: whole.to, step: whole.stepMs, by: "tenant" } as const;
  const leaders = await service.history({ ...each, top: chartedTenants });
  const leading = leaders.totals.flatMap(({ tenant }) => tenant ?? []);
  const { shares, ...weights } = await overview.shares(lane, busiestTenants, leading);

  const others = shares.map(({ tenant }) => tenant).filter((tenant) => !leading.includes(tenant));
  const rest =
    others.length > 0 ? await service.history({ ...each, tenant: others, top: others.length }) : undefined;
  const totals = [...leaders.totals, ...(rest?.totals ?? [])];
  return {
    ...weights,
    shares: [...leading, ...others].map((tenant) => ({
      tenant,
      now: shares.find((share) => share.tenant === tenant) ?? null,
      total: totals.find((total) => total.tenant === tenant) ?? null,
    })),
    lane: whole,
    leaders,
  };
}
