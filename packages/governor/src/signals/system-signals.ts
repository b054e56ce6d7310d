import type { Duration } from "@evenkeel/core";
import { checkInteger, checkNumber, checkOptions, parseDuration } from "@evenkeel/core/kit";
import { createCpuSignal } from "./cpu.js";
import { createEventLoopSignal } from "./event-loop.js";
import type { LoadSignal } from "./load-signal.js";
import { createMemoryBudgetSignal, createMemorySignal } from "./memory.js";

/** Where overload begins. `false` turns that signal off. */
export interface SystemLimits {
  /** Default: `"50ms"`. */
  maxEventLoopDelay?: Duration | false;
  /** The busy part of the machine's CPU, or of a cgroup's quota. Default: 0.95. */
  maxCpuRatio?: number | false;
  /** The used part of the machine's memory, or of a cgroup's limit. Default: 0.85. */
  maxMemoryRatio?: number | false;
  /** A budget for the resident memory of this process and, on Linux, its descendants. Default: none. */
  memoryBytes?: number;
}

export function createSystemSignals(system: SystemLimits): LoadSignal[] {
  const {
    maxEventLoopDelay = 50,
    maxCpuRatio = 0.95,
    maxMemoryRatio = 0.85,
    memoryBytes,
  } = checkOptions(
    system,
    "system",
    ["maxEventLoopDelay", "maxCpuRatio", "maxMemoryRatio", "memoryBytes"],
    "system.",
  );
  const signals: LoadSignal[] = [];
  if (maxEventLoopDelay !== false) {
    const maxMs = parseDuration(maxEventLoopDelay, "system.maxEventLoopDelay", { minMs: 1 });
    signals.push(createEventLoopSignal(maxMs));
  }
  if (maxCpuRatio !== false) {
    signals.push(createCpuSignal(checkNumber(maxCpuRatio, "system.maxCpuRatio", 0.01, 1)));
  }
  if (maxMemoryRatio !== false) {
    signals.push(createMemorySignal(checkNumber(maxMemoryRatio, "system.maxMemoryRatio", 0.01, 1)));
  }
  if (memoryBytes !== undefined) {
    const bytes = checkInteger(memoryBytes, "system.memoryBytes", 2 ** 20, Number.MAX_SAFE_INTEGER);
    signals.push(createMemoryBudgetSignal(bytes));
  }
  return signals;
}
