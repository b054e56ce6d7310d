import { type Cgroup, findCgroups, memoryRatioOf } from "./cgroups.js";
import { localHost } from "./host.js";
import type { LoadSignal } from "./load-signal.js";
import { createTreeMeter } from "./tree-memory.js";

/** The fullest of the machine and each cgroup above this process, so child processes count too. */
export function createMemorySignal(maxRatio: number, host = localHost): LoadSignal {
  let groups: Cgroup[] = [];
  return {
    name: "memory",
    start() {
      groups = findCgroups(host, "memory");
    },
    sample() {
      const { totalBytes, availableBytes } = host.memory();
      const ratios = [1 - availableBytes / totalBytes, ...groups.map((group) => memoryRatioOf(host, group))];
      return Math.max(...ratios) / maxRatio;
    },
  };
}

/** Overload begins this close to a budget, so that the budget itself is not reached. */
const budgetRatio = 0.95;

/** The resident memory of this process and its descendants, against a budget. */
export function createMemoryBudgetSignal(budgetBytes: number): LoadSignal {
  const treeBytes = createTreeMeter(localHost, process.pid);
  return {
    name: "memoryBudget",
    sample: () => (treeBytes() ?? process.memoryUsage.rss()) / (budgetBytes * budgetRatio),
  };
}
