import {
  type AttemptRef,
  type AttemptUsage,
  type Hello,
  type LogChunk,
  limits,
  type Outcome,
  type Report,
  type SpentUnits,
} from "@evenkeel/core";
import { bytesOfChunk, logLevels } from "@evenkeel/core/internal";
import { checkChoice, checkInteger, checkName, checkNumber, invalid, sizes } from "@evenkeel/core/kit";

// What fails these checks never reaches a round, which serves other workers too. A throw costs the sender its stream.

const maxInteger = 2 ** 31 - 1;
/** Running attempts, and finished ones that wait for their Ack. */
const maxHeld = 5 * limits.creditsPerWorker;
/** No machine burns CPU time faster than this many cores would, even with a minute's error between two readings. */
const maxCores = 4_096;
const maxLines = 1e12;
const latestInstantMs = 8.64e15;
const outcomeTypes: Outcome["type"][] = [
  "succeeded",
  "failed",
  "discarded",
  "snoozed",
  "waiting",
  "cancelled",
  "returned",
  "unknown_handler",
];

export function checkHello(hello: Hello): Hello {
  const { queues, held } = hello;
  if (!Array.isArray(queues) || queues.length === 0 || queues.length > limits.queuesPerWorker) {
    throw invalid("queues", `a list of 1 to ${limits.queuesPerWorker} names`, queues?.length);
  }
  if (!Array.isArray(held) || held.length > maxHeld) {
    throw invalid("held", `a list of at most ${maxHeld} attempts`, held?.length);
  }
  return {
    type: "hello",
    workerId: checkName(hello.workerId, "workerId"),
    session: checkInteger(hello.session, "session", 1, maxInteger),
    size: checkChoice(hello.size, "size", sizes),
    queues: [...new Set(queues.map((queue) => checkName(queue, "queues")))],
    held: held.map(checkAttempt),
    slots: checkInteger(hello.slots, "slots", 0, limits.creditsPerWorker),
    host: hello.host === "" ? "" : checkName(hello.host, "host"),
    pid: checkInteger(hello.pid, "pid", 0, maxInteger),
    wantsPrefetch: hello.wantsPrefetch === true,
    wantsPacing: hello.wantsPacing === true,
    canGiveWay: hello.canGiveWay === true,
    wantsLogs: hello.wantsLogs === true,
    wantsSteps: hello.wantsSteps === true,
    queueWeights: checkQueueWeights(hello),
  };
}

function checkQueueWeights({ queues, queueWeights = [] }: Hello): number[] | undefined {
  if (queueWeights.length === 0) return undefined;
  if (queueWeights.length !== queues.length || new Set(queues).size < queues.length) {
    throw invalid(
      "queueWeights",
      "one weight for each queue, with no queue named twice",
      queueWeights.length,
    );
  }
  return queueWeights.map((weight) =>
    checkNumber(weight, "queueWeights", limits.minWeight, limits.maxWeight),
  );
}

export function checkAttempt({ jobId, attempt }: AttemptRef): AttemptRef {
  return { jobId: checkName(jobId, "jobId"), attempt: checkInteger(attempt, "attempt", 0, maxInteger) };
}

export function checkReport(
  workerId: string,
  usage: AttemptUsage & Pick<Report, "hasEnded">,
  outcome: Outcome | undefined,
): Report {
  const { jobId, attempt } = checkAttempt(usage);
  const slotMs = checkNumber(usage.slotMs, "slotMs", 0, limits.durationMs);
  const maxCpuMs = Math.ceil(slotMs + 60_000) * maxCores;
  const cpuMs = usage.cpuMs === undefined ? undefined : checkNumber(usage.cpuMs, "cpuMs", 0, maxCpuMs);
  // A bad output or progress is the job's own doing: the store fails that attempt, or drops the value.
  if (outcome) checkChoice(outcome.type, "outcome", outcomeTypes);
  if (outcome?.type === "snoozed" && outcome.throttledKey !== undefined)
    checkName(outcome.throttledKey, "throttledKey");
  return {
    workerId,
    jobId,
    attempt,
    slotMs,
    cpuMs,
    progress: usage.progress,
    spent: usage.spent && checkSpent(usage.spent),
    outcome,
    hasEnded: usage.hasEnded,
  };
}

function checkSpent(spent: readonly SpentUnits[]): SpentUnits[] {
  checkInteger(spent.length, "The keys in spent", 0, limits.keysPerJob);
  return spent.map(({ key, units }) => ({
    key: checkName(key, "spent.key"),
    units: checkNumber(units, "spent.units", 0, limits.count),
  }));
}

export function checkLogChunk(message: LogChunk): LogChunk {
  const { lines } = message;
  checkInteger(lines.length, "A Log's lines", 0, limits.logChunkLines);
  checkInteger(bytesOfChunk(message), "A Log's bytes", 0, limits.logChunkBytes);
  for (const { level, atMs } of lines) {
    checkChoice(level, "level", logLevels);
    checkNumber(atMs, "atMs", 0, latestInstantMs);
  }
  const dropped = checkInteger(message.dropped, "dropped", 0, maxLines);
  const through = checkInteger(message.through, "through", dropped + lines.length, maxLines);
  return { ...checkAttempt(message), lines, dropped, through };
}
