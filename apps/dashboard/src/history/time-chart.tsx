import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { clockTime } from "../parts/format.js";
import { theme } from "../shell/theme.js";
import { useWatched } from "../shell/watched.js";

export interface Line {
  /** A line with no label is left out of the legend. */
  label?: string;
  /** The name of a colour in theme.css. */
  colour: string;
  values: (number | null)[];
  look?: "dashed" | "filled";
}

interface TimeChartProps {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  steps: number[];
  lines: Line[];
  format(value: number): string;
  /** The axis goes at least this high, so that noise is not drawn as a mountain. */
  least?: number;
  /** The gaps that the axis may have between its marks, where powers of ten would not be round. */
  gaps?: number[];
  height?: number;
  /** Called when a span is dragged over. */
  zoom?(fromMs: number, toMs: number): void;
}

export function TimeChart(props: TimeChartProps) {
  const { label, steps, lines, format, height = 170 } = props;
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const latest = useRef(props);
  latest.current = props;
  const [pointedAt, setPointedAt] = useState<number | null>(null);
  // A canvas cannot follow CSS, so a new theme means a new chart.
  const looks = JSON.stringify([useWatched(theme), lines.map(({ colour, look }) => [colour, look])]);

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const chart = new uPlot(
      { ...optionsFor(element, () => latest.current, setPointedAt), height },
      [[]],
      element,
    );
    const sizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height }));
    sizes.observe(element);
    plot.current = chart;
    return () => {
      sizes.disconnect();
      chart.destroy();
    };
  }, [looks, height]);

  useLayoutEffect(() =>
    plot.current?.setData([steps.map((at) => at / 1_000), ...lines.map(({ values }) => values)]),
  );

  const pointed = steps[pointedAt ?? -1];
  return (
    <figure>
      <div ref={host} class="plot" role="img" aria-label={label} />
      <ul class="legend">
        {lines.map(({ label, colour, values, look }) => {
          const value = values[pointedAt ?? -1];
          return (
            label && (
              <li key={label}>
                <i class={`swatch ${look ?? ""}`} style={{ "--colour": `var(--${colour})` }} />
                <span class="label">{label}</span>
                {typeof value === "number" && <strong>{format(value)}</strong>}
              </li>
            )
          );
        })}
        {pointed !== undefined && <li class="muted">{clockTime(pointed)}</li>}
      </ul>
    </figure>
  );
}

function optionsFor(
  host: HTMLElement,
  props: () => TimeChartProps,
  onPoint: (index: number | null) => void,
): Omit<uPlot.Options, "height"> {
  const style = getComputedStyle(host);
  const colour = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const axis = { stroke: colour("muted"), font: `11px ${style.fontFamily}`, ticks: { show: false } };
  function zoom(chart: uPlot) {
    const { left, width } = chart.select;
    const minute = (x: number) => chart.posToVal(x, "x") / 60;
    if (width > 4)
      props().zoom?.(Math.floor(minute(left)) * 60_000, Math.ceil(minute(left + width)) * 60_000);
    chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  }
  return {
    width: host.clientWidth,
    padding: [10, 18, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: false },
      drag: { x: props().zoom !== undefined, y: false, setScale: false },
    },
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)], setSelect: [zoom] },
    scales: { y: { range: (_, _least, most) => [0, Math.max(props().least ?? 1, most ?? 0) * 1.08] } },
    axes: [
      {
        ...axis,
        size: 28,
        space: 56,
        grid: { show: false },
        values: (_, times, _axis, _space, gap) => times.map((at) => tick(at, gap)),
      },
      {
        ...axis,
        size: 48,
        space: 28,
        ...(props().gaps && { incrs: props().gaps }),
        grid: { stroke: colour("line"), width: 1 },
        values: (_, values) => values.map((value) => (value === 0 ? "0" : props().format(value))),
      },
    ],
    series: [
      {},
      ...props().lines.map(({ colour: name, look }) => ({
        stroke: colour(name),
        width: look === "dashed" ? 1 : 1.75,
        dash: look === "dashed" ? [4 * devicePixelRatio, 4 * devicePixelRatio] : undefined,
        fill: look === "filled" ? `${colour(name)}22` : undefined,
        points: { show: false, size: 5, fill: colour(name), filter: lonePoints },
      })),
    ],
  };
}

/** A value with a gap on both sides has no line to show it. */
function lonePoints({ data }: uPlot, series: number): number[] {
  const values = Array.from(data[series] ?? []);
  const has = (index: number) => typeof values[index] === "number";
  return [...values.keys()].filter((index) => has(index) && !has(index - 1) && !has(index + 1));
}

function tick(seconds: number, gapSeconds: number): string {
  const date = new Date(seconds * 1_000);
  if (gapSeconds >= 86_400 || date.getHours() + date.getMinutes() === 0)
    return date.toLocaleDateString("en-GB", { day: "numeric", month: "short" });
  return date.toLocaleTimeString("en-GB", { timeStyle: gapSeconds < 60 ? "medium" : "short" });
}
