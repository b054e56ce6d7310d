import { contenders } from "../contenders/contenders.js";
import type { Figure } from "./target.js";
import { targetSets } from "./targets.js";

const rows = [
  ["Drain, 10 slots, jobs/s", "drain 10", "drain"],
  ["Drain, 100 slots, jobs/s", "drain", "drain"],
  ["Drain, 100 slots and prefetch 500, jobs/s", "prefetch", "drain"],
  ["Drain, 500 slots, jobs/s", "drain 500", "drain"],
  ["Bulk submit, jobs/s", "drain", "submit"],
  ["Submit and drain together, jobs/s", "drain", "together"],
  ["Single submits from 32 callers, jobs/s", "single submits", "submit"],
  ["Submit to start, ms", "latency", "ms"],
  ["Quiet tenant's wait, ms", "quiet", "ms"],
  ["The flood's drain time, ms", "quiet", "drainMs"],
] as const;

export function format(value: number): string {
  return Number.isNaN(value) ? "–" : value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

/** Markdown tables of whatever was measured. */
export function tables(of: Figure): string {
  const names = Object.keys(contenders);
  const figures = rows
    .map(([label, group, figure]) => ({ label, values: names.map((name) => of(`${group}/${name}`, figure)) }))
    .filter(({ values }) => !values.every(Number.isNaN))
    .map(({ label, values }) => [label, ...values.map(format)]);
  const verdicts = Object.values(targetSets)
    .flat()
    .flatMap(({ label, value, goal }) => {
      const measured = value(of);
      if (Number.isNaN(measured)) return [];
      const [wanted, met] =
        "atLeast" in goal
          ? [`≥ ${goal.atLeast}`, measured >= goal.atLeast]
          : [`≤ ${goal.atMost}`, measured <= goal.atMost];
      return [[label, format(measured), wanted, met ? "met" : "**missed**"]];
    });
  return [table(["", ...names], figures), table(["", "Measured", "Target", ""], verdicts)]
    .filter(Boolean)
    .join("\n\n");
}

function table(header: string[], body: string[][]): string {
  if (body.length === 0) return "";
  return [header, header.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
