import type { Hold } from "@evenkeel/core";
import { serverNow } from "../api/connection.js";
import { compact, duration, number } from "../parts/format.js";
import { Card } from "../parts/page.js";
import { elapsedMs, type Past, type Point, stepsOf, valuesAt } from "./series.js";
import { type Line, TimeChart } from "./time-chart.js";

interface ChartProps {
  past: Past;
  zoom?(fromMs: number, toMs: number): void;
}

interface Design {
  title: string;
  aside: string;
  format(value: number): string;
  least?: number;
  gaps?: number[];
  /** A step with no point is a gap, and not a zero. */
  hasGaps?: boolean;
  lines: (Omit<Line, "values"> & { value(point: Point): number | null; isOptional?: boolean })[];
}

const roundDurations = [
  ...[20, 50, 100, 200, 500],
  ...[1_000, 60_000].flatMap((unit) => [1, 2, 5, 10, 20, 30].map((count) => count * unit)),
  ...[1, 2, 6, 12, 24, 48, 168, 720, 8_760].map((hours) => hours * 3_600_000),
];

const perMs = (amount: number, point: Point) => amount / elapsedMs(point, serverNow());

const chartOf =
  ({ title, aside, lines, hasGaps, ...rest }: Design) =>
  ({ past, zoom }: ChartProps) => {
    const steps = stepsOf(past);
    const drawn = lines
      .map((line) => ({ ...line, values: valuesAt(steps, past.points, line.value, hasGaps ? null : 0) }))
      .filter(({ isOptional, values }) => !isOptional || values.some(Boolean));
    return (
      <Card title={title} aside={aside}>
        <TimeChart label={`${title}: ${aside}`} steps={steps} lines={drawn} zoom={zoom} {...rest} />
      </Card>
    );
  };

export const ThroughputChart = chartOf({
  title: "Throughput",
  aside: "attempts a minute",
  format: compact,
  least: 4,
  lines: [
    {
      label: "Succeeded",
      colour: "series-0",
      look: "filled",
      value: (p) => perMs(p.finished - p.failed, p) * 60_000,
    },
    { label: "Failed", colour: "bad", isOptional: true, value: (p) => perMs(p.failed, p) * 60_000 },
  ],
});

export const WaitChart = chartOf({
  title: "Wait",
  aside: "from due to started",
  format: duration,
  least: 100,
  gaps: roundDurations,
  hasGaps: true,
  lines: [
    { label: "95th percentile", colour: "series-2", value: (p) => p.waitP95Ms },
    { label: "Median", colour: "series-1", value: (p) => p.waitP50Ms },
  ],
});

export const BacklogChart = chartOf({
  title: "Backlog",
  aside: "the most jobs at once",
  format: compact,
  least: 4,
  lines: [
    { label: "Due and waiting", colour: "series-1", look: "filled", value: (p) => p.backlog },
    { label: "Running", colour: "series-0", value: (p) => p.running },
  ],
});

export const SlotChart = chartOf({
  title: "Slot time",
  aside: "slots held, on average",
  format: number,
  least: 0.1,
  lines: [
    { label: "Got", colour: "series-0", look: "filled", value: (p) => perMs(p.slotMs, p) },
    { label: "Entitled", colour: "text", look: "dashed", value: (p) => perMs(p.entitledMs, p) },
  ],
});

const holdLines: Record<Hold, [label: string, colour: string]> = {
  turn: ["Its turn", "series-1"],
  cap: ["A cap or rate", "series-3"],
  key: ["A key", "series-2"],
  pause: ["A pause", "series-7"],
  noWorker: ["No worker", "bad"],
};

export const HoldChart = chartOf({
  title: "What held it back",
  aside: "part of the time",
  format: (part) => `${Math.round(part * 100)}%`,
  lines: Object.entries(holdLines).map(([hold, [label, colour]]) => ({
    label,
    colour,
    look: "filled",
    isOptional: hold !== "turn",
    // The times of a tenant's lanes add up, and may come to more than has passed.
    value: (p) => Math.min(1, perMs(p.heldMs[hold as Hold], p)),
  })),
});
