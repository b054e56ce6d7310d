import { posix } from "node:path";
import { fieldOf, type Host } from "./host.js";

export interface Cgroup {
  version: 1 | 2;
  /** From the root of the hierarchy. In version 1 it pairs the folders of two controllers. */
  path: string;
  folder: string;
}

/** This process's cgroup and each ancestor that is mounted: a limit on any of them binds us. */
export function findCgroups(host: Host, controller: "memory" | "cpu" | "cpuacct"): Cgroup[] {
  const memberships = (host.read("/proc/self/cgroup") ?? "").split("\n").map((line) => {
    const [, controllers, ...path] = line.split(":");
    return { controllers: controllers?.split(",") ?? [], path: path.join(":") };
  });
  // On a hybrid system, a controller that version 1 has is absent from version 2.
  const legacy = memberships.find(({ controllers }) => controllers.includes(controller));
  const own = legacy ?? memberships.find(({ controllers }) => controllers[0] === "");
  if (!own) return [];

  const version = legacy ? 1 : 2;
  const found = new Map<string, Cgroup>();
  for (const line of (host.read("/proc/self/mountinfo") ?? "").split("\n")) {
    const [mount = "", filesystem = ""] = line.split(" - ");
    const [type, , flags = ""] = filesystem.split(" ");
    if (legacy ? type !== "cgroup" || !flags.split(",").includes(controller) : type !== "cgroup2") continue;
    const [root = "/", mountPoint = "/"] = mount.split(" ").slice(3, 5).map(unescapeOctal);
    // A container may see its own cgroup at the mount point, under a name that says otherwise.
    const inside = posix.relative(root, own.path).split("/");
    const steps = inside[0] === ".." ? [] : inside.filter(Boolean);
    for (let depth = steps.length; depth >= 0; depth--) {
      const below = steps.slice(0, depth);
      const path = posix.join(root, ...below);
      found.set(path, found.get(path) ?? { version, path, folder: posix.join(mountPoint, ...below) });
    }
  }
  return [...found.values()];
}

function unescapeOctal(text: string): string {
  return text.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
}

/** The part of the group's memory limit in use, without cache that the kernel can drop. 0 with no limit. */
export function memoryRatioOf(host: Host, { version, folder }: Cgroup): number {
  const read = (file: string) => host.read(`${folder}/${file}`);
  const stat = read("memory.stat");
  const limit =
    version === 2
      ? Math.min(toLimit(read("memory.max")), toLimit(read("memory.high")))
      : // The second covers ancestors that are not mounted here.
        Math.min(
          toLimit(read("memory.limit_in_bytes")),
          fieldOf(stat, "hierarchical_memory_limit") || Infinity,
        );
  if (limit === Infinity) return 0;
  const used = Number(read(version === 2 ? "memory.current" : "memory.usage_in_bytes")) || 0;
  const cache = fieldOf(stat, version === 2 ? "inactive_file" : "total_inactive_file") ?? 0;
  return Math.max(0, used - cache) / limit;
}

/** The group's CPU quota in cores, or Infinity. */
export function quotaOf(host: Host, { version, folder }: Cgroup): number {
  const [quota, period] =
    version === 2
      ? (host.read(`${folder}/cpu.max`) ?? "").split(" ")
      : [host.read(`${folder}/cpu.cfs_quota_us`), host.read(`${folder}/cpu.cfs_period_us`)];
  return toLimit(quota) / (Number(period) || 100_000);
}

/** The CPU time of every process that has been in the group. */
export function cpuMsOf(host: Host, { version, folder }: Cgroup): number {
  if (version === 2) return (fieldOf(host.read(`${folder}/cpu.stat`), "usage_usec") ?? 0) / 1e3;
  return (Number(host.read(`${folder}/cpuacct.usage`)) || 0) / 1e6;
}

/** "max", -1 and a missing file all mean that there is none. */
function toLimit(text: string | undefined): number {
  return Number(text) > 0 ? Number(text) : Infinity;
}
