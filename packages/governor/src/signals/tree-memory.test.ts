import { spawn } from "node:child_process";
import { once } from "node:events";
import { atTestEnd } from "@evenkeel/test-support";
import { afterEach, expect, test, vi } from "vitest";
import { createMemoryBudgetSignal } from "./memory.js";
import { createTreeMeter } from "./tree-memory.js";

afterEach(() => void vi.useRealTimers());

const MB = 2 ** 20;

test.runIf(process.platform === "linux")("a helper of 200 MB that forks five times counts once", async () => {
  const signal = createMemoryBudgetSignal(800 * MB);
  const before = signal.sample(1);
  // Node.js cannot fork without an exec. Every process ends with its input.
  const script =
    '$| = 1; $held = "x"; $held x= 200 << 20; for (1..5) { fork or <STDIN>, exit } print 1; <STDIN>; 1 while wait > 0';
  const helper = spawn("perl", ["-e", script]);
  atTestEnd(() => void helper.stdin.end());
  await once(helper.stdout, "data");
  const addedMb = (signal.sample(1) - before) * 0.95 * 800;
  expect(addedMb).toBeGreaterThan(100);
  expect(addedMb).toBeLessThan(300);
});

/** Process 1 and its children, in kB. Each survey takes 1 ms. */
function meterOf(processes) {
  vi.useFakeTimers();
  const read = vi.fn((path) => {
    const [, , pid, file] = path.split("/");
    const { rss, pss } = processes[pid];
    if (file === "stat") return `${pid} (a) b) S ${pid === "1" ? 0 : 1} 0`;
    if (file === "status") return `VmRSS:\t${rss} kB\n`;
    vi.advanceTimersByTime(1);
    return pss === undefined ? undefined : `Rss: ${rss} kB\nPss: ${pss} kB\nPss_Anon: 1 kB\n`;
  });
  const measure = createTreeMeter({ read, list: () => Object.keys(processes) }, 1);
  const surveys = () => read.mock.calls.filter(([path]) => path.endsWith("rollup")).length;
  return { kilobytes: () => measure() / 1024, surveys };
}

test("growth counts at once with no survey, and pages that stop being shared count at the next", () => {
  const processes = { 1: { rss: 100, pss: 50 }, 2: { rss: 100, pss: 50 } };
  const { kilobytes, surveys } = meterOf(processes);
  expect(kilobytes()).toBe(100);
  processes[2] = { rss: 130, pss: 80 };
  expect([kilobytes(), surveys()]).toEqual([130, 2]);
  Object.assign(processes, { 1: { rss: 100, pss: 100 }, 2: { rss: 130, pss: 130 } });
  vi.advanceTimersByTime(100);
  expect([kilobytes(), surveys()]).toEqual([230, 4]);
});

test("a process that hides its pages counts in full, and so does one that has become another program", () => {
  const processes = { 1: { rss: 100 }, 2: { rss: 100, pss: 50 } };
  const { kilobytes } = meterOf(processes);
  expect(kilobytes()).toBe(150);
  processes[2] = { rss: 30, pss: 30 };
  expect(kilobytes()).toBe(130);
});
