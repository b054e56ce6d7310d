import { type Cgroup, findCgroups, memoryRatioOf } from "./cgroups.js";
import { fieldOf, type Host, localHost } from "./host.js";
import type { LoadSignal } from "./load-signal.js";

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
  return {
    name: "memoryBudget",
    sample: () => (process.memoryUsage.rss() + descendantBytes(localHost)) / (budgetBytes * budgetRatio),
  };
}

function descendantBytes(host: Host): number {
  // Some kernels are built without the `children` files, so this goes by each process's parent.
  const children = new Map<number, number[]>();
  for (const pid of host.list("/proc").map(Number).filter(Number.isInteger)) {
    const stat = host.read(`/proc/${pid}/stat`) ?? "";
    // The name before it may hold spaces and brackets.
    const parent = Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2]);
    const siblings = children.get(parent) ?? [];
    siblings.push(pid);
    children.set(parent, siblings);
  }
  let bytes = 0;
  const tree = new Set(children.get(process.pid));
  for (const pid of tree) {
    bytes += (fieldOf(host.read(`/proc/${pid}/status`), "VmRSS") ?? 0) * 1024;
    for (const child of children.get(pid) ?? []) tree.add(child);
  }
  return bytes;
}
