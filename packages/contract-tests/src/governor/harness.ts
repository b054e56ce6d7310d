import type { Consumer, Governor } from "@evenkeel/core";
import { afterEach, beforeEach, vi } from "vitest";

export interface GovernorSettings {
  concurrency: number;
  maxTasksPerMinute?: number;
}

export interface GovernorUnderTest extends Governor {
  start(): Promise<void>;
  stop(): Promise<void>;
}

export type OpenGovernor = (settings: GovernorSettings) => GovernorUnderTest | Promise<GovernorUnderTest>;

export interface Harness {
  open: OpenGovernor;
  /** A running governor, stopped when the test ends. */
  start(settings: GovernorSettings): Promise<GovernorUnderTest>;
}

export function createHarness(open: OpenGovernor): Harness {
  const started: GovernorUnderTest[] = [];
  beforeEach(() => {
    vi.useFakeTimers();
  });
  afterEach(async () => {
    vi.useRealTimers();
    for (const governor of started.splice(0)) await governor.stop();
  });
  return {
    open,
    async start(settings) {
      const governor = await open(settings);
      await governor.start();
      started.push(governor);
      return governor;
    },
  };
}

export const a: Consumer = { id: "a" };
export const b: Consumer = { id: "b" };

/** Books as a pool does, until refused, and says how many it got. */
export function fill(governor: Governor, consumer: Consumer): number {
  let count = 0;
  while (count < 1_000 && governor.hasCapacityForTask(consumer) && governor.tryRegisterTaskStart(consumer)) {
    count += 1;
  }
  return count;
}

/** Runs tasks that end at once, until refused, and says how many ran. */
export function spend(governor: Governor, consumer: Consumer, most = 1_000): number {
  let count = 0;
  for (; count < most && governor.tryRegisterTaskStart(consumer); count++) governor.registerTaskEnd(consumer);
  return count;
}
