import { parseArgs } from "node:util";
import { repositoryRoot } from "@evenkeel/test-support/servers";
import { leaseMs } from "./cluster.js";
import { runFaults } from "./fault-run.js";
import { faultKinds } from "./faults.js";

const usage = `Usage: pnpm faults [--seeds 20] [--first 1] [--faults ${faultKinds}] [--parallel 1]`;
const defaults = { seeds: 20, first: 1, faults: faultKinds, parallel: 1 };

// The reaper rests for a tenth of a lease. Its pass, and our look at the result, get 250 ms.
const boundsMs = { workMs: 5_000, lockHeldMs: 5_000, orphansMs: leaseMs + leaseMs / 10 + 250 };

const { seeds, first, faults, parallel } = readOptions();
const waiting = Array.from({ length: seeds }, (_, index) => first + index);
const failed: number[] = [];
const worstMs = { workMs: 0, lockHeldMs: 0, orphansMs: 0 };

await Promise.all(
  Array.from({ length: parallel }, async () => {
    while (waiting.length > 0) await runSeed(waiting.shift());
  }),
);
console.log(`${seeds - failed.length} of ${seeds} seeds passed. The worst times: ${JSON.stringify(worstMs)}`);
for (const seed of failed)
  console.log(`Repeat with: pnpm faults --first ${seed} --seeds 1 --faults ${faults}`);
process.exit(failed.length > 0 ? 1 : 0);

async function runSeed(seed: number) {
  const since = performance.now();
  const { problems, steps, history, folder, discard } = await runFaults({
    seed,
    faults,
    code: { builtIn: repositoryRoot },
  });
  for (const step of steps) {
    for (const [measure, boundMs] of Object.entries(boundsMs)) {
      const ms = Math.round(step[measure] ?? 0);
      worstMs[measure] = Math.max(worstMs[measure], ms);
      if (ms > boundMs) problems.push(`${measure} was ${ms}, over ${boundMs}, after "${step.fault}".`);
    }
  }
  const seconds = Math.round((performance.now() - since) / 1_000);
  const verdict = problems.length === 0 ? "passed" : `FAILED, see ${folder}`;
  console.log(`Seed ${seed} ${verdict} (${history?.jobs.length ?? 0} jobs, ${seconds} s)`);
  for (const { fault, workMs, orphansMs } of steps) {
    console.log(`  ${fault}: work after ${workMs} ms, no orphan after ${orphansMs} ms`);
  }
  for (const problem of problems.slice(0, 20)) console.log(`  ! ${problem}`);
  if (problems.length > 0) failed.push(seed);
  else discard();
}

function readOptions(): typeof defaults {
  try {
    const options = Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: "string" }]));
    const given = Object.entries(parseArgs({ options }).values).map(([name, text]) => {
      if (!/^[1-9]\d{0,8}$/.test(text)) throw new Error(`--${name} must be a whole number from 1.`);
      return [name, Number(text)];
    });
    return { ...defaults, ...Object.fromEntries(given) };
  } catch (error) {
    console.error(`${error.message}\n${usage}`);
    process.exit(2);
  }
}
