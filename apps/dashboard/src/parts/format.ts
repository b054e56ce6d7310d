import { showName } from "@evenkeel/core/internal";

const units = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1_000],
] as const;

export function number(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: 2 });
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(fraction: number): string {
  return fraction > 0 && fraction < 0.001 ? "<0.1%" : `${(fraction * 100).toFixed(1)}%`;
}

/** Rounded, for reading. */
export function duration(ms: number): string {
  const [unit, unitMs] = units.find(([, size]) => ms >= size) ?? ["ms", 1];
  const amount = ms / unitMs;
  return `${Number(amount.toFixed(amount < 10 && unit !== "ms" ? 1 : 0))}${unit}`;
}

/** Exact, for a field that is sent back. */
export function exactDuration(ms: number): string {
  const [unit, unitMs] = units.find(([, size]) => ms % size === 0) ?? ["ms", 1];
  return `${ms / unitMs}${unit}`;
}

export function relative(offsetMs: number): string {
  if (Math.abs(offsetMs) < 1_000) return "just now";
  const text = duration(Math.abs(offsetMs)).replace(/\.\d(?=[sm])/, "");
  return offsetMs < 0 ? `${text} ago` : `in ${text}`;
}

/** A size of several orders of magnitude, for an axis. */
export function compact(value: number): string {
  return value.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 1 });
}

/** Such as "Fri 25 Dec, 09:00 CET". A zone that this browser does not know gives UTC, and says so. */
export function clockTime(at: string | number, timeZone?: string): string {
  const date = new Date(at);
  const parts = {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  } as const;
  const second = date.getUTCSeconds() === 0 ? undefined : "2-digit";
  const inZone = (timeZone?: string) =>
    date.toLocaleString("en-GB", { ...parts, second, timeZone, timeZoneName: "short" });
  try {
    return inZone(timeZone);
  } catch {
    return inZone("UTC");
  }
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A name for a sentence, which loses its middle if it is long. */
export function shortName(name: string): string {
  const letters = [...showName(name)];
  return letters.length > 40
    ? `${letters.slice(0, 22).join("")}…${letters.slice(-16).join("")}`
    : letters.join("");
}

export function laneName({ queue, size }: { queue: string; size: string }): string {
  return `${shortName(queue)} · ${size}`;
}

export function sum<Item>(items: readonly Item[], of: (item: Item) => number): number {
  return items.reduce((total, item) => total + of(item), 0);
}
