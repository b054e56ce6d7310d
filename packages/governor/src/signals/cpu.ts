import { type Cgroup, cpuMsOf, findCgroups, quotaOf } from "./cgroups.js";
import { type Host, localHost } from "./host.js";
import type { LoadSignal } from "./load-signal.js";

/** Full cores are the aim of CPU-bound work, not a fault. They are overload only above this many tasks each. */
const tasksPerCore = 2;

/** The busiest of the cores that this process may use and each cgroup quota above it. */
export function createCpuSignal(maxRatio: number, host = localHost): LoadSignal {
  let groups: { limited: Cgroup; counted: Cgroup; usedMs: number }[] = [];
  let machine = { busyMs: 0, idleMs: 0 };
  let sampledAt = 0;

  return {
    name: "cpu",
    start() {
      const counters = findCgroups(host, "cpuacct");
      groups = findCgroups(host, "cpu").flatMap((limited) => {
        const counted = counters.find(({ path }) => path === limited.path);
        return counted ? [{ limited, counted, usedMs: cpuMsOf(host, counted) }] : [];
      });
      machine = allowedCoreTimes(host);
      sampledAt = performance.now();
    },
    sample(concurrency) {
      const elapsedMs = performance.now() - sampledAt;
      // The kernel counts in steps of 10 ms, so a shorter look would be noise.
      if (elapsedMs < 50) return 0;
      sampledAt += elapsedMs;

      const before = machine;
      machine = allowedCoreTimes(host);
      const busyMs = machine.busyMs - before.busyMs;
      let ratio = Math.max(0, busyMs / (busyMs + machine.idleMs - before.idleMs) || 0);
      let cores = host.cores();
      for (const group of groups) {
        const quota = quotaOf(host, group.limited);
        const usedMs = cpuMsOf(host, group.counted);
        ratio = Math.max(ratio, (usedMs - group.usedMs) / (elapsedMs * quota));
        cores = Math.min(cores, quota);
        group.usedMs = usedMs;
      }
      return concurrency > Math.ceil(cores * tasksPerCore) ? ratio / maxRatio : 0;
    },
  };
}

/** A process pinned to two cores of 64 is out of CPU when those two are full. */
function allowedCoreTimes(host: Host): { busyMs: number; idleMs: number } {
  const list = /^Cpus_allowed_list:\s*(\S+)/m.exec(host.read("/proc/self/status") ?? "")?.[1];
  const ranges = list?.split(",").map((range) => range.split("-").map(Number)) ?? [];
  const all = host.cpuTimes();
  const allowed = all.filter((_, core) => ranges.some(([from = 0, to = from]) => core >= from && core <= to));
  const total = { busyMs: 0, idleMs: 0 };
  for (const { busyMs, idleMs } of allowed.length > 0 ? allowed : all) {
    total.busyMs += busyMs;
    total.idleMs += idleMs;
  }
  return total;
}
