import { spawnTs } from "@evenkeel/test-support";
import { afterEach, expect, test, vi } from "vitest";
import { createCpuSignal } from "./cpu.js";
import { createEventLoopSignal } from "./event-loop.js";
import { createMemoryBudgetSignal, createMemorySignal } from "./memory.js";

afterEach(() => void vi.useRealTimers());

const fixture = (name) => new URL(`./fixtures/${name}.ts`, import.meta.url);
const mount = (root, at, type, flags) =>
  `30 20 0:26 ${root} ${at} rw shared:4 - ${type} cgroup rw,${flags}\n`;
const unified = {
  "/proc/self/cgroup": "0::/jobs.slice/worker\n",
  "/proc/self/mountinfo": mount("/", "/cg", "cgroup2", "nsdelegate"),
};

/** An idle machine of 8 cores with a tenth of its memory in use. */
function hostWith(files, overrides = {}) {
  return {
    read: (path) => files[path],
    list: () => [],
    cores: () => 8,
    cpuTimes: () => Array(8).fill({ busyMs: 0, idleMs: performance.now() }),
    memory: () => ({ totalBytes: 100_000, availableBytes: 90_000 }),
    ...overrides,
  };
}

test.each([
  ["the machine, where there are no cgroups", {}, 0.1],
  ["the machine, where no cgroup has a limit", { ...unified, "/cg/jobs.slice/memory.max": "max\n" }, 0.1],
  [
    "a v2 parent that is tighter than our own group, less its cache",
    {
      ...unified,
      "/cg/jobs.slice/worker/memory.max": "4000\n",
      "/cg/jobs.slice/worker/memory.current": "800\n",
      "/cg/jobs.slice/memory.max": "1000\n",
      "/cg/jobs.slice/memory.current": "900\n",
      "/cg/jobs.slice/memory.stat": "active_file 5\ninactive_file 200\n",
    },
    0.7,
  ],
  [
    "memory.high in a container's own namespace",
    {
      ...unified,
      "/proc/self/cgroup": "0::/\n",
      "/cg/memory.max": "max\n",
      "/cg/memory.high": "500\n",
      "/cg/memory.current": "400\n",
    },
    0.8,
  ],
  [
    "a nested v1 limit on a hybrid system",
    {
      "/proc/self/cgroup": "4:memory:/a:b/c\n1:name=systemd:/\n0::/\n",
      "/proc/self/mountinfo": mount("/", "/v2", "cgroup2", "") + mount("/", "/my\\040cg", "cgroup", "memory"),
      "/my cg/a:b/c/memory.limit_in_bytes": "9223372036854771712\n",
      "/my cg/a:b/c/memory.usage_in_bytes": "100\n",
      "/my cg/a:b/memory.limit_in_bytes": "1000\n",
      "/my cg/a:b/memory.usage_in_bytes": "700\n",
      "/my cg/a:b/memory.stat": "inactive_file 1\ntotal_inactive_file 100\n",
    },
    0.6,
  ],
  [
    "a v1 limit on an ancestor that the container cannot see",
    {
      "/proc/self/cgroup": "4:memory:/pods/one\n",
      "/proc/self/mountinfo": mount("/pods/one", "/cg", "cgroup", "memory"),
      "/cg/memory.limit_in_bytes": "9223372036854771712\n",
      "/cg/memory.usage_in_bytes": "500\n",
      "/cg/memory.stat": "hierarchical_memory_limit 1000\n",
    },
    0.5,
  ],
])("memory is measured against %s", (_, files, ratio) => {
  const signal = createMemorySignal(0.5, hostWith(files));
  signal.start();
  expect(signal.sample(1)).toBeCloseTo(ratio / 0.5);
});

function sampleCpu(host, concurrency, meanwhile = () => {}) {
  vi.useFakeTimers();
  const signal = createCpuSignal(0.5, host);
  signal.start();
  vi.advanceTimersByTime(1_000);
  meanwhile();
  return signal.sample(concurrency);
}

test("CPU is measured against the tightest v2 quota", () => {
  const files = {
    ...unified,
    "/cg/jobs.slice/worker/cpu.max": "max 100000\n",
    "/cg/jobs.slice/cpu.max": "25000 50000\n",
    "/cg/jobs.slice/cpu.stat": "usage_usec 1000000\n",
  };
  const use = () => Object.assign(files, { "/cg/jobs.slice/cpu.stat": "usage_usec 1400000\n" });
  expect(sampleCpu(hostWith(files), 2, use)).toBeCloseTo(0.8 / 0.5);
});

test("CPU is measured against a v1 quota whose usage is mounted elsewhere", () => {
  const files = {
    "/proc/self/cgroup": "2:cpuacct:/a/b\n1:cpu:/a/b\n",
    "/proc/self/mountinfo": mount("/", "/cpu", "cgroup", "cpu") + mount("/", "/acct", "cgroup", "cpuacct"),
    "/cpu/a/b/cpu.cfs_quota_us": "-1\n",
    "/cpu/a/cpu.cfs_quota_us": "200000\n",
    "/cpu/a/cpu.cfs_period_us": "100000\n",
  };
  const use = () => Object.assign(files, { "/acct/a/cpuacct.usage": "1500000000\n" });
  expect(sampleCpu(hostWith(files), 5, use)).toBeCloseTo(0.75 / 0.5);
});

test("full cores count only if we may use them, and only above two tasks each", () => {
  const cpuTimes = () =>
    [0, 1, 1, 0].map((busy) => ({
      busyMs: busy * performance.now(),
      idleMs: (1 - busy) * performance.now(),
    }));
  const pinnedTo = (list) =>
    hostWith({ "/proc/self/status": `Cpus_allowed_list:\t${list}\n` }, { cpuTimes, cores: () => 2 });
  expect(sampleCpu(pinnedTo("1-2"), 5)).toBe(2);
  expect(sampleCpu(pinnedTo("0,3"), 5)).toBe(0);
  expect(sampleCpu(pinnedTo("1-2"), 4)).toBe(0);
});

test("a blocked event loop is overload, even straight after a sample", () => {
  const signal = createEventLoopSignal(50);
  signal.start();
  signal.sample(1);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
  expect(signal.sample(1)).toBeGreaterThan(1);
  signal.stop();
});

test("a free event loop is calm", () => {
  vi.useFakeTimers();
  const signal = createEventLoopSignal(50);
  signal.start();
  vi.advanceTimersByTime(250);
  expect(signal.sample(1)).toBe(0);
  signal.stop();
});

test.runIf(process.platform === "linux")("a memory budget counts what a child process holds", async () => {
  const signal = createMemoryBudgetSignal(1_000 * 2 ** 20);
  const before = signal.sample(1);
  await spawnTs(fixture("hold-memory")).waitForOutput("holding", 50_000);
  expect(signal.sample(1) - before).toBeGreaterThan(0.15);
});

test("sampling works with an empty PATH, and spawns nothing", async () => {
  const child = spawnTs(fixture("sample-alone"));
  expect((await child.exited).code, child.output).toBe(0);
  const { pressures, spawned } = JSON.parse(child.stdoutText);
  expect(spawned).toBe(0);
  expect(Object.keys(pressures)).toEqual(["eventLoop", "cpu", "memory", "memoryBudget"]);
  for (const pressure of Object.values(pressures)) expect(pressure).toBeGreaterThanOrEqual(0);
  expect(pressures.memory).toBeGreaterThan(0);
});
