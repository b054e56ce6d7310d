// The program of a child process: it loads the module that its argument names, then runs one job at a time.
import type { Run, Runner } from "../attempts/runner.js";
import { failureOf } from "../handlers/failure.js";
import { loadHandlers } from "../handlers/handler-set.js";
import { createLocalRunner } from "../handlers/local-runner.js";
import { ChildLog } from "./child-log.js";
import type { FromChild, ToChild } from "./child-messages.js";
import { startWatchdog, type Watchdog } from "./watchdog.js";

/** A tight loop of progress would otherwise fill the channel faster than the parent reads it. */
const progressGapMs = 50;

const channel = process.send?.bind(process);
// With a callback, a channel that has closed is no uncaught error.
const send = (message: FromChild, then = () => {}) => channel?.(message, then);
const log = new ChildLog((lines, sent) => send({ evenkeel: "logged", ...lines }, sent));

function serve(runner: Runner, watchdog: Watchdog): void {
  let current: { serial: number; run: Run } | undefined;
  /** The current job's step calls that have no answer yet. */
  const unanswered = new Map<number, (answer: string) => void>();
  let calls = 0;

  function start({ serial, job, killAt }: Extract<ToChild, { evenkeel: "run" }>): Run {
    const before = usage();
    watchdog.watch(serial, killAt, before.cpuMs);
    const [progress, spent] = [latestOnly(), latestOnly()];
    return runner.run(
      job,
      {
        progressed: (json) => progress.set({ evenkeel: "progress", json }),
        spent: (units) => spent.set({ evenkeel: "spent", units }),
        logged: log.add,
        stepped: () => send({ evenkeel: "stepped" }),
        asked(text, answered) {
          unanswered.set(++calls, answered);
          send({ evenkeel: "asked", id: calls, text });
        },
        ended(outcome) {
          unanswered.clear();
          watchdog.rest();
          progress.flush();
          spent.flush();
          log.flush();
          current = undefined;
          const after = usage();
          send({
            evenkeel: "ended",
            outcome,
            cpuMs: after.cpuMs - before.cpuMs,
            rssBytes: process.memoryUsage.rss(),
            peakBytes: after.peakBytes > before.peakBytes ? after.peakBytes : undefined,
          });
        },
      },
      killAt,
    );
  }

  process.on("message", (message: ToChild) => {
    if (message.evenkeel === "run") current = { serial: message.serial, run: start(message) };
    else if (message.evenkeel === "answer") {
      unanswered.get(message.id)?.(message.text);
      unanswered.delete(message.id);
    } else if (message.serial !== current?.serial) return;
    else if (message.evenkeel === "give_way") current.run.giveWayAtStep?.(message.isAsked);
    else current.run.stop(message.code);
  });
  process.on("uncaughtException", (error) => {
    log.flush();
    send({ evenkeel: "crashed", outcome: failureOf(error) }, () => process.exit(1));
  });
  send({ evenkeel: "loaded", rssBytes: process.memoryUsage.rss() });
}

function usage(): { cpuMs: number; peakBytes: number } {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  return { cpuMs: (userCPUTime + systemCPUTime) / 1e3, peakBytes: maxRSS * 1024 };
}

/**
 * Sends messages of which each outdates the one before. It goes by the clock as well as by a timer, because a handler
 * may block the timers.
 */
function latestOnly() {
  let sentAt = Number.NEGATIVE_INFINITY;
  let unsent: FromChild | undefined;
  let timer: NodeJS.Timeout | undefined;
  const flush = () => {
    clearTimeout(timer);
    timer = undefined;
    if (unsent === undefined) return;
    send(unsent);
    unsent = undefined;
    sentAt = performance.now();
  };
  const set = (message: FromChild) => {
    unsent = message;
    if (performance.now() - sentAt >= progressGapMs) flush();
    else timer ??= setTimeout(flush, progressGapMs);
  };
  return { set, flush };
}

// A service manager may signal every process of the worker at once. The parent decides when a job stops.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

try {
  // The watchdog comes first, as a module may spin while it loads.
  const watchdog = await startWatchdog();
  serve(createLocalRunner(await loadHandlers(process.argv[2] ?? "")), watchdog);
} catch (error) {
  send({ evenkeel: "load_failed", message: failureOf(error).message });
}
