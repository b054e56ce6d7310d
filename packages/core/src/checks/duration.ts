import { limits } from "../limits.js";
import { invalid } from "./values.js";

/** Milliseconds, or a number with a unit: `"250ms"`, `"30s"`, `"5m"`, `"2h"`, `"7d"`. */
export type Duration = number | `${number}${keyof typeof unitMs}`;

const unitMs = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function parseDuration(
  value: unknown,
  field: string,
  { minMs = 0, maxMs = limits.durationMs }: { minMs?: number; maxMs?: number } = {},
): number {
  const ms = typeof value === "string" ? fromText(value) : value;
  if (typeof ms !== "number" || Number.isNaN(ms)) {
    throw invalid(field, 'a duration: milliseconds, or text with a unit such as "30s"', value);
  }
  if (ms < minMs || ms > maxMs) {
    throw invalid(field, `a duration from ${formatDuration(minMs)} to ${formatDuration(maxMs)}`, value);
  }
  return ms;
}

function fromText(text: string): number {
  const match = /^(-?(?:\d{1,20}(?:\.\d{1,20})?|\.\d{1,20}))(ms|s|m|h|d)$/.exec(text);
  return match ? Number(match[1]) * unitMs[match[2] as keyof typeof unitMs] : Number.NaN;
}

/** The largest unit that divides `ms` evenly. */
export function formatDuration(ms: number): string {
  const unit = (["d", "h", "m", "s"] as const).find((name) => ms > 0 && ms % unitMs[name] === 0) ?? "ms";
  return `${ms / unitMs[unit]}${unit}`;
}
