import { type Cgroup, findCgroups, memoryRatioOf } from "./cgroups.js";
import { fieldOf, type Host, localHost } from "./host.js";
import type { LoadSignal } from "./load-signal.js";

/** The fullest of the machine, each cgroup above this process, and the budget of its own process tree. */
export function createMemorySignal(maxRatio: number, budgetBytes?: number, host = localHost): LoadSignal {
  let groups: Cgroup[] = [];
  return {
    name: "memory",
    start() {
      groups = findCgroups(host, "memory");
    },
    sample() {
      const { totalBytes, availableBytes } = host.memory();
      const ratios = [1 - availableBytes / totalBytes, ...groups.map((group) => memoryRatioOf(host, group))];
      if (budgetBytes) ratios.push((process.memoryUsage.rss() + descendantBytes(host)) / budgetBytes);
      return Math.max(...ratios) / maxRatio;
    },
  };
}

function descendantBytes(host: Host): number {
  // Some kernels are built without the `children` files, so this goes by each process's parent.
  const children = new Map<number, number[]>();
  for (const pid of host.list("/proc").map(Number).filter(Number.isInteger)) {
    const stat = host.read(`/proc/${pid}/stat`) ?? "";
    // The name before it may hold spaces and brackets.
    const parent = Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2]);
    children.set(parent, [...(children.get(parent) ?? []), pid]);
  }
  let bytes = 0;
  const tree = new Set(children.get(process.pid));
  for (const pid of tree) {
    bytes += (fieldOf(host.read(`/proc/${pid}/status`), "VmRSS") ?? 0) * 1024;
    for (const child of children.get(pid) ?? []) tree.add(child);
  }
  return bytes;
}
