import { writeFileSync } from "node:fs";
import { quietChart } from "./report/chart.js";
import { format, tables } from "./report/tables.js";
import type { Figure } from "./report/target.js";
import { readCommand } from "./runner/command.js";
import { openLab } from "./runner/lab.js";
import { median } from "./timing.js";

const command = readCommand(process.argv.slice(2));
const { runs, chosen } = command;
const results = new Map<string, Record<string, number>[]>();
const of: Figure = (trial, figure = "drain") =>
  median((results.get(trial) ?? []).map((run) => run[figure] ?? Number.NaN));

// Progress goes to the error stream, so that the output is Markdown alone.
const lab = await openLab(command);
const report = () => console.log(`Medians of ${runs} on ${lab.description}.\n\n${tables(of)}`);
process.once("SIGINT", () => {
  report();
  process.exit(130);
});
try {
  // Interleaved, so that a slow minute on the machine falls on every contender alike.
  for (let run = 1; run <= runs; run++) {
    for (const name of chosen.filter((each) => run === 1 || !each.startsWith("memory/"))) {
      const startMs = performance.now();
      const outcome = await measure(name);
      const seconds = Math.round((performance.now() - startMs) / 1_000);
      console.error(`run ${run}/${runs}  ${name}: ${outcome} (${seconds} s)`);
    }
  }
} finally {
  await lab.close();
}
report();
if (command.chart) writeFileSync(command.chart, quietChart(of));

/** A trial that fails costs its own figures, and not those of the others. */
async function measure(name: string): Promise<string> {
  try {
    const figures = await lab.run(name);
    results.set(name, [...(results.get(name) ?? []), figures]);
    return Object.entries(figures)
      .map(([figure, value]) => `${figure} ${format(value)}`)
      .join(", ");
  } catch (error) {
    process.exitCode = 1;
    return `FAILED. ${(error as Error).message}`;
  }
}
