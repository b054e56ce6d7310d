import type { History, HistoryPoint } from "@evenkeel/core";
import type { Json } from "../api/request.js";

export type Point = Json<HistoryPoint>;
export type Past = Json<History>;

/** The steps of a history. Its points are sparse, and older ones may be longer than its step. */
export function stepsOf({ from, to, stepMs }: Past): number[] {
  const start = Date.parse(from);
  return Array.from(
    { length: Math.ceil((Date.parse(to) - start) / stepMs) },
    (_, index) => start + index * stepMs,
  );
}

/** One value for each step: that of the point that covers it, or else `none`. */
export function valuesAt(
  steps: readonly number[],
  points: readonly Point[],
  value: (point: Point, step: number) => number | null,
  none: number | null = 0,
): (number | null)[] {
  let next = 0;
  const endOf = (point: Point | undefined) => (point ? Date.parse(point.at) + point.stepMs : Infinity);
  return steps.map((at, step) => {
    while (endOf(points[next]) <= at) next++;
    const point = points[next];
    return point && Date.parse(point.at) <= at ? value(point, step) : none;
  });
}

/** How much of a point's time has passed. A rate over the step that is under way would otherwise seem to drop. */
export function elapsedMs({ at, stepMs }: Point, nowMs: number): number {
  return Math.min(stepMs, Math.max(10_000, nowMs - Date.parse(at)));
}
