import type { Assignment, Outcome, SpentUnits } from "@evenkeel/core";
import type { Failure } from "../handlers/failure.js";
import type { StopCode } from "../handlers/stop-reason.js";
import type { LoggedLines } from "../logs/log-tail.js";

/** From the worker to a child, over Node's IPC channel. Instants are `machineNow()`. */
export type ToChild =
  | { evenkeel: "run"; serial: number; job: Assignment; killAt: number }
  | { evenkeel: "answer"; id: number; text: string }
  | { evenkeel: "give_way"; serial: number; isAsked: boolean }
  | { evenkeel: "stop"; serial: number; code: StopCode };

/** The key sets these apart from whatever a handler's libraries pass to `process.send`. */
export type FromChild =
  | { evenkeel: "loaded"; rssBytes: number }
  | { evenkeel: "load_failed"; message: string }
  | { evenkeel: "progress"; json: string }
  | { evenkeel: "spent"; units: readonly SpentUnits[] }
  | ({ evenkeel: "logged" } & LoggedLines)
  | { evenkeel: "asked"; id: number; text: string }
  | { evenkeel: "stepped" }
  | { evenkeel: "crashed"; outcome: Failure }
  /** `peakBytes` is set when this job raised the process's peak of memory. */
  | { evenkeel: "ended"; outcome: Outcome; cpuMs: number; rssBytes: number; peakBytes?: number };

/** The descriptor of the watchdog's own pipe, which works while the handler blocks the main thread. */
export const watchdogFd = 4;

/** Milliseconds on a monotonic clock that all processes of a machine share. */
export function machineNow(): number {
  const [seconds, nanoseconds] = process.hrtime();
  return seconds * 1e3 + nanoseconds / 1e6;
}
