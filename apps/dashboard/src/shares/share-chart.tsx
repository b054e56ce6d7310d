import { showName } from "@evenkeel/core/internal";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { percent } from "../parts/format.js";
import { theme } from "../shell/theme.js";
import { useWatched } from "../shell/watched.js";
import type { History } from "./history.js";

const height = 260;
/** The first seconds of a window hold a handful of jobs, and would set the scale by chance. */
const leastSpanMs = 3_000;

export function ShareChart({ measurements, charted }: Pick<History, "measurements" | "charted">) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const [pointedAt, setPointedAt] = useState<number | null>(null);
  const themeName = useWatched(theme);

  // A canvas cannot follow CSS, so a new theme means a new chart.
  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const chart = new uPlot(optionsFor(element, charted.length, setPointedAt), [[]], element);
    const sizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height }));
    sizes.observe(element);
    plot.current = chart;
    return () => {
      sizes.disconnect();
      chart.destroy();
    };
  }, [themeName, charted.length]);

  useLayoutEffect(() => {
    const lines = charted.flatMap((tenant = "") =>
      (["actual", "entitled"] as const).map((kind) =>
        measurements.map(({ tenants, spanMs }) =>
          kind === "actual" && spanMs < leastSpanMs ? null : (tenants.get(tenant)?.[kind] ?? null),
        ),
      ),
    );
    plot.current?.setData([measurements.map(({ atMs }) => atMs / 1000), ...lines]);
  }, [measurements, charted, themeName]);

  const shown = measurements[pointedAt ?? -1] ?? measurements.at(-1);
  return (
    <>
      <div
        ref={host}
        role="img"
        aria-label="Each tenant's share of slot time. The table below has the figures."
      />
      <ul class="legend">
        {charted.map((tenant, colour) => {
          const actual = shown?.tenants.get(tenant ?? "")?.actual;
          return (
            tenant && (
              <li key={tenant}>
                <i class="swatch" style={colourOf(colour)} />
                <span class="name">{showName(tenant)}</span>
                <span class="muted">{typeof actual === "number" && percent(actual)}</span>
              </li>
            )
          );
        })}
      </ul>
    </>
  );
}

export function colourOf(index: number): Record<string, string> {
  return { "--colour": index < 0 ? "var(--muted)" : `var(--series-${index})` };
}

function optionsFor(
  host: HTMLElement,
  tenants: number,
  onPoint: (index: number | null) => void,
): uPlot.Options {
  const style = getComputedStyle(host);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  const axis = { stroke: colour("muted"), font: `12px ${style.fontFamily}`, ticks: { show: false } };
  const clock = (seconds: number) => new Date(seconds * 1000).toLocaleTimeString("en-GB");
  return {
    width: host.clientWidth,
    height,
    padding: [12, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
    scales: {
      x: { range: (_, from, to) => [Math.min(from, to - 30), to] },
      y: { range: (_, _least, most) => [0, Math.min(1, Math.ceil((most || 1) * 11) / 10)] },
    },
    axes: [
      { ...axis, size: 32, space: 110, grid: { show: false }, values: (_, times) => times.map(clock) },
      {
        ...axis,
        size: 48,
        grid: { stroke: colour("line"), width: 1 },
        values: (_, shares) => shares.map((share) => `${Math.round(share * 100)}%`),
      },
    ],
    series: [
      {},
      ...Array.from({ length: tenants }, (_, index) => {
        const line = { stroke: colour(`series-${index}`), points: { show: false } };
        return [
          { ...line, width: 2 },
          { ...line, width: 1, dash: [5 * devicePixelRatio, 5 * devicePixelRatio] },
        ];
      }).flat(),
    ],
  };
}
