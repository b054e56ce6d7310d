import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { serveDownstream } from "./downstream.js";
import { runTrial, type Trial, type TrialResult } from "./trial.js";
import { budgetBytes, MiB, workloads } from "./workloads.js";

const target = 0.85;

const { values } = parseArgs({
  options: {
    only: { type: "string" },
    /** Runs too short to judge, to show that the benchmark works. */
    smoke: { type: "boolean", default: false },
    child: { type: "string" },
  },
});

if (values.child === undefined) {
  await compareAll();
} else {
  process.on("disconnect", () => process.exit());
  process.send?.(
    values.child === "downstream" ? await serveDownstream() : await runTrial(JSON.parse(values.child)),
  );
}

async function compareAll(): Promise<void> {
  const chosen = workloads.filter(({ name }) => name === (values.only ?? name));
  if (chosen.length === 0)
    throw new Error(`--only takes one of: ${workloads.map(({ name }) => name).join(", ")}`);
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  const downstream = await ask<number>("downstream");
  try {
    for (const { name, title, sweep } of chosen) {
      console.log(`\n${title}`);
      const met = await compare({ workload: name, port: downstream.answer }, sweep);
      if (!met && !values.smoke) process.exitCode = 1;
    }
  } finally {
    downstream.child.kill();
  }
}

async function compare(shared: Pick<Trial, "workload" | "port">, sweep: number[]): Promise<boolean> {
  const scale = values.smoke ? 0.25 : 1;
  const fixed: TrialResult[] = [];
  for (const concurrency of values.smoke ? sweep.slice(0, 1) : sweep) {
    fixed.push(await measure({ ...shared, concurrency, warmUpMs: 2_000 * scale, measureMs: 3_000 * scale }));
  }
  const auto = await measure({ ...shared, warmUpMs: 15_000 * scale, measureMs: 10_000 * scale });

  const fitting = fixed.filter(({ peakBytes }) => peakBytes <= budgetBytes);
  if (fitting.length === 0) throw new Error("No fixed concurrency stayed inside the memory budget");
  const ratio = auto.tasksPerSecond / Math.max(...fitting.map(({ tasksPerSecond }) => tasksPerSecond));
  const met = ratio >= target && auto.peakBytes <= budgetBytes;
  console.log(
    `  auto / best fixed inside the budget: ${ratio.toFixed(2)} (target ${target});`,
    `peak memory ${Math.round(auto.peakBytes / MiB)} of ${budgetBytes / MiB} MiB:`,
    values.smoke ? "not judged" : met ? "met" : "MISSED",
  );
  return met;
}

/** Each trial has a process of its own, so that its peak memory is its own too. */
async function measure(trial: Trial): Promise<TrialResult> {
  const { child, answer } = await ask<TrialResult>(JSON.stringify(trial));
  child.kill();
  await once(child, "exit");
  console.log(
    `  ${trial.concurrency ? `fixed ${trial.concurrency}` : `auto (ended at ${answer.concurrency})`}`.padEnd(
      24,
    ),
    `${answer.tasksPerSecond.toFixed(1)} tasks/s`.padStart(15),
    `${answer.refused} refused`.padStart(14),
    `${Math.round(answer.peakBytes / MiB)} MiB`.padStart(9),
    answer.peakBytes > budgetBytes ? "over budget" : "",
  );
  return answer;
}

function ask<Answer>(role: string): Promise<{ child: ChildProcess; answer: Answer }> {
  const child = fork(fileURLToPath(import.meta.url), ["--child", role]);
  return new Promise((resolve, reject) => {
    child.once("message", (answer) => resolve({ child, answer: answer as Answer }));
    child.once("exit", (code, signal) => reject(new Error(`${role} ended early with ${code ?? signal}`)));
  });
}
