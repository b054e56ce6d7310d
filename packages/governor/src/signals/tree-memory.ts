import { fieldOf, type Host } from "./host.js";

/** A look at how much of one process's resident memory is its own. */
interface Survey {
  residentBytes: number;
  /** The part that is counted in the other processes that map the same pages. */
  othersBytes: number;
  staleAt: number;
}

// A survey makes the kernel walk every page of a process while our event loop waits. So it is kept for this many
// times as long as it took, for each process of the tree, which holds surveys to about 2% of our time.
const restFactor = 50;
const longestRestMs = 10_000;

/**
 * Measures the memory of a process and its descendants. A page that several of them share, as after a fork, counts
 * once. It gives undefined where there are no descendants to be seen.
 */
export function createTreeMeter(host: Host, root: number): () => number | undefined {
  let surveys = new Map<number, Survey>();

  function survey(pid: number, residentBytes: number, treeSize: number): Survey {
    const startedAt = performance.now();
    const rollup = host.read(`/proc/${pid}/smaps_rollup`);
    const restMs = Math.min((performance.now() - startedAt) * restFactor * treeSize, longestRestMs);
    // Pss has an equal part of each shared page. A process that does not show it counts in full.
    const othersBytes = bytesOf(rollup, "Rss") - bytesOf(rollup, "Pss");
    return { residentBytes, othersBytes, staleAt: performance.now() + restMs };
  }

  return () => {
    const tree = treeOf(host, root);
    const earlier = surveys;
    surveys = new Map();
    if (tree.size === 1) return undefined;
    let total = 0;
    for (const pid of tree) {
      // This is cheap, so growth shows at once even between surveys.
      const residentBytes = bytesOf(host.read(`/proc/${pid}/status`), "VmRSS");
      const last = earlier.get(pid);
      // A process that has shrunk, as at an exec, may have let go of what it shared.
      const holds = last && performance.now() < last.staleAt && residentBytes >= 0.9 * last.residentBytes;
      const current = holds ? last : survey(pid, residentBytes, tree.size);
      surveys.set(pid, current);
      total += Math.max(0, residentBytes - current.othersBytes);
    }
    return total;
  };
}

const bytesOf = (text: string | undefined, key: string) => (fieldOf(text, key) ?? 0) * 1024;

function treeOf(host: Host, root: number): Set<number> {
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
  const tree = new Set([root]);
  for (const pid of tree) {
    for (const child of children.get(pid) ?? []) tree.add(child);
  }
  return tree;
}
