import { readFileSync } from "node:fs";
import type { Logger } from "@evenkeel/core";
import { MB } from "./memory.js";

/**
 * Warns when jobs within their limits could fill a container that the kernel kills as a whole, as Kubernetes asks it
 * to under cgroups v2. No process would be left to report an `oom`, so this is the only time to say so.
 */
export function warnOfTightContainer(jobsBytes: number, logger: Logger, cgroup = "/sys/fs/cgroup"): void {
  const containerBytes = groupKillLimit(cgroup);
  const neededBytes = jobsBytes + process.memoryUsage.rss();
  if (containerBytes >= neededBytes) return;
  logger.warn(
    { containerMb: Math.floor(containerBytes / MB), neededMb: Math.ceil(neededBytes / MB) },
    "jobs may fill this container before they reach their memory limit, and the kernel would kill the whole worker. Raise the container's limit, or lower memory or slots",
  );
}

function groupKillLimit(cgroup: string): number {
  const read = (file: string) => Number(readFileSync(`${cgroup}/${file}`, "utf8"));
  try {
    // With no limit the file says "max".
    return (read("memory.oom.group") === 1 && read("memory.max")) || Infinity;
  } catch {
    // Only a container under cgroups v2 has these files.
    return Infinity;
  }
}
