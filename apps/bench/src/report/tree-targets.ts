import { flowTrials } from "../trials/trees.js";
import type { Target } from "./target.js";

const [many, few] = ["trees/100,000 children", "trees/10,000 children"];

/** BullMQ is measured in both of its ways, and the faster one counts. */
function besideBullMq(on: "redis" | "postgres", ours: string, label: string): Target {
  return {
    label: `Fan-out and join of ${label}`,
    value: (of) => of(ours, "rate") / Math.max(...flowTrials(on).map((trial) => of(trial, "rate"))),
    goal: { atLeast: 1 },
  };
}

/** In proportion would be 10. The rest allows for noise. */
function growth(label: string, figure: string): Target {
  return {
    label: `${label} of 100,000 children ÷ of 10,000`,
    value: (of) => of(many, figure) / of(few, figure),
    goal: { atMost: 11 },
  };
}

export const treeTargets: Target[] = [
  {
    label: "Fan-out and join of 100,000 children ÷ as many plain jobs",
    value: (of) => of(many, "rate") / of("trees/100,000 plain jobs", "rate"),
    goal: { atLeast: 0.8 },
  },
  besideBullMq("redis", many, "100,000 children ÷ a BullMQ Redis flow"),
  besideBullMq("postgres", few, "10,000 children ÷ a BullMQ Postgres flow"),
  growth("Time", "ms"),
  growth("Memory", "addedMb"),
  {
    label: "A stored step's time ÷ a plain job's, from submit to result",
    value: (of) => of("trees/step", "stepMs") / of("trees/step", "jobMs"),
    goal: { atMost: 1 },
  },
  {
    label: "1M sleeping or waiting jobs ÷ clean",
    value: (of) => of("trees/1M waiting") / of("drain/Evenkeel"),
    goal: { atLeast: 0.9 },
  },
];
