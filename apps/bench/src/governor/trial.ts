import { setTimeout as sleep } from "node:timers/promises";
import { createAutoscaledPool, createFixedGovernor, createGovernor } from "@evenkeel/governor";
import { budgetBytes, workloads } from "./workloads.js";

export interface Trial {
  workload: string;
  port: number;
  /** Without it, the governor finds its own, starting from 1. */
  concurrency?: number;
  warmUpMs: number;
  measureMs: number;
}

export interface TrialResult {
  tasksPerSecond: number;
  refused: number;
  concurrency: number;
  /** The kernel's high-water mark, warm-up included. */
  peakBytes: number;
}

/** Runs endless work. Every workload gets the same autoscaling governor. */
export async function runTrial(trial: Trial): Promise<TrialResult> {
  const workload = workloads.find(({ name }) => name === trial.workload);
  if (!workload) throw new Error(`There is no workload named ${trial.workload}`);
  const counts = { done: 0, refused: 0 };
  let refusalsSeen = 0;
  const downstream = {
    name: "downstream",
    sample() {
      const overloaded = counts.refused > refusalsSeen;
      refusalsSeen = counts.refused;
      return overloaded;
    },
  };
  const governor = trial.concurrency
    ? createFixedGovernor({ concurrency: trial.concurrency })
    : createGovernor({ signals: [downstream], system: { memoryBytes: budgetBytes } });
  const pool = createAutoscaledPool({
    governor,
    async runTask() {
      const outcome = await workload.run(trial.port);
      counts[outcome] += 1;
    },
    isTaskReady: () => true,
    isFinished: () => false,
  });

  async function measure(): Promise<TrialResult> {
    await sleep(trial.warmUpMs);
    const before = { ...counts, at: performance.now() };
    await sleep(trial.measureMs);
    const result = {
      tasksPerSecond: ((counts.done - before.done) * 1_000) / (performance.now() - before.at),
      refused: counts.refused - before.refused,
      concurrency: governor.desiredConcurrency,
      peakBytes: process.resourceUsage().maxRSS * 1_024,
    };
    await pool.abort();
    return result;
  }

  await governor.start();
  const [result] = await Promise.all([measure(), pool.run()]);
  await governor.stop();
  return result;
}
