import { plural, table } from "../cli/output.js";
import type { QuietWait, TierShare } from "./measure.js";

export interface DemoReport {
  ok: boolean;
  tiers: TierShare[];
  quiet: QuietWait;
  problems: string[];
}

export function judge(tiers: TierShare[], quiet: QuietWait): DemoReport {
  const problems = tiers
    .filter(({ entitled, measured }) => !(Math.abs(measured / entitled - 1) <= 0.1))
    .map(({ tier }) => `The share of ${tier} is more than 10% from its weight.`);
  if (!(quiet.waitMs < quiet.fifoMs / 4)) problems.push("The quiet tenant waited behind the flood.");
  return { ok: problems.length === 0, tiers, quiet, problems };
}

export function describeReport({ tiers, quiet, problems }: DemoReport): string {
  const percent = (fraction: number) => `${(100 * fraction).toFixed(1)}%`.padStart(5);
  return [
    "\nShare of slot time\n",
    table(tiers, {
      TIER: (it) => it.tier,
      WEIGHT: (it) => it.weight,
      ENTITLED: (it) => percent(it.entitled),
      MEASURED: (it) => percent(it.measured),
      JOBS: (it) => `${it.jobs} of ${it.jobMs} ms`,
      "": (it) => "█".repeat(Math.round(it.measured * 60)),
    }),
    `\nA quiet free tenant waited ${quiet.waitMs} ms behind a diamond tenant's flood of ${plural(quiet.jobsAhead, "job")}.`,
    `First in, first out, it would have waited at least ${(quiet.fifoMs / 1_000).toFixed(1)} s.`,
    ...problems.map((problem) => `FAILED: ${problem}`),
  ].join("\n");
}
