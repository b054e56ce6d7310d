import { showName } from "@evenkeel/core/internal";
import { type Point, stepsOf, valuesAt } from "../history/series.js";
import { type Line, TimeChart } from "../history/time-chart.js";
import { Card } from "../parts/page.js";
import type { LaneReport } from "./verdict.js";

/** In the order of their names, so that two tenants keep their colours when one overtakes the other. */
export function chartedTenants({ leaders }: LaneReport): string[] {
  return leaders.totals.map(({ tenant = "" }) => tenant).sort();
}

export function ShareChart({
  report,
  zoom,
}: {
  report: LaneReport;
  zoom(fromMs: number, toMs: number): void;
}) {
  const steps = stepsOf(report.lane);
  // As rates, since an old point of a tenant may be longer than the lane's.
  const lane = valuesAt(steps, report.lane.points, ({ slotMs, stepMs }) => slotMs / stepMs);
  const lines = chartedTenants(report).flatMap((tenant, index): Line[] => {
    const points = report.leaders.points.filter((point) => point.tenant === tenant);
    const partOf = (field: "slotMs" | "entitledMs") => (point: Point, step: number) =>
      lane[step] ? Math.min(1, point[field] / point.stepMs / lane[step]) : null;
    const colour = `series-${index}`;
    return [
      { label: showName(tenant), colour, values: valuesAt(steps, points, partOf("slotMs"), null) },
      { colour, look: "dashed", values: valuesAt(steps, points, partOf("entitledMs"), null) },
    ];
  });
  const key = (
    <span class="key">
      <i /> gets <i class="dashed" /> entitled
    </span>
  );
  return (
    <Card title="Share of slot time" aside={key}>
      <TimeChart
        label="Each tenant's share of slot time. The table below has the figures."
        steps={steps}
        lines={lines}
        format={(part) => `${Number((part * 100).toFixed(1))}%`}
        least={0.01}
        height={230}
        zoom={zoom}
      />
    </Card>
  );
}
