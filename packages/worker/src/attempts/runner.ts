import type { Assignment, Outcome, SpentUnits } from "@evenkeel/core";
import type { StopCode } from "../handlers/stop-reason.js";
import type { LoggedLines } from "../logs/log-tail.js";

/** Where handlers run: in this process, or in child processes. Instants are `performance.now()`. */
export interface Runner {
  /** How many more jobs could start at once. */
  readonly idle: number;
  /** False while no handler can be loaded. */
  readonly isHealthy: boolean;
  /** Called when `idle` changes other than by a job's start or end. */
  onIdle?: () => void;
  /** Only while `idle` is above zero. The observer hears of the end once, and never before this returns. */
  run(job: Assignment, observer: RunObserver, killAt: number): Run;
  /** How many more jobs the worker would take if it could. */
  expect(jobs: number): void;
  close(): Promise<void>;
}

export interface Run {
  /** Aborts the handler's signal. */
  stop(code: StopCode): void;
  /** Whether the run is to end before its next new step. */
  giveWayAtStep?(isAsked: boolean): void;
  /** Rejects the step calls that have no answer yet. False if there were none. */
  giveUpCalls?(): boolean;
  /** Ends the run by force, where that is possible. */
  kill?(): void;
  /** Puts off the instant at which the run is killed even if this process has frozen. */
  renew?(killAt: number): void;
  readonly cpuMs?: number;
}

export interface RunObserver {
  progressed(json: string): void;
  /** All that the attempt has spent so far. */
  spent(units: readonly SpentUnits[]): void;
  logged(lines: LoggedLines): void;
  /** The handler has begun its first step that was not stored, so it could give way and still have got on. */
  stepped?(): void;
  /** A step call, as JSON. Its answer comes later, or never if the attempt ends first. */
  asked(call: string, answered: (answer: string) => void): void;
  /** The handler is no longer running. */
  ended(outcome: Outcome): void;
}
