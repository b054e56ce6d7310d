import {
  type Duration,
  EvenkeelError,
  type JobDefinition,
  type Logger,
  type Meter,
  type OnDemandLane,
  type RetentionMs,
  type RoundResult,
  type Sink,
  type Store,
} from "@evenkeel/core";
import { indexDefinitions, parsePreemptAfter } from "@evenkeel/core/internal";
import {
  asConfig,
  checkChoice,
  checkInteger,
  checkName,
  checkOptions,
  defaultLogger,
  invalid,
  leaseTimings,
  parseDuration,
  show,
  sizes,
} from "@evenkeel/core/kit";

export interface DispatcherOptions {
  store: Store;
  /** How long a silent worker keeps its jobs. The heartbeat and the self-kill scale with it. Default: 30 s. */
  lease?: Duration;
  /** What jobs are charged for. Default: "slot". Give every replica the same. */
  meter?: Meter;
  /**
   * The lanes whose workers an autoscaler starts from zero. A job that runs out of memory moves up to one of these
   * without waiting for a live worker. Give every replica the same.
   */
  onDemand?: readonly OnDemandLane[];
  /** The longest that work waits when its wake-up is lost. Default: 500 ms. */
  pollInterval?: Duration;
  /**
   * How long a tenant that is under its share waits before another's long job is asked to give way, or false for
   * never. Default: 5 s. Give every replica the same.
   */
  preemptAfter?: Duration | false;
  retention?: Retention;
  /** Their schemas, keys and defaults apply to the submits and schedules that name them. Give every replica the same. */
  jobs?: readonly JobDefinition[];
  /** Where the relay sends every event. */
  sinks?: readonly Sink[];
  logger?: Logger;
  /** Called after each committed round, for metrics. */
  onRound?: (round: { durationMs: number; result: RoundResult }) => void;
}

/** How long finished jobs, events and usage are kept. Default: 400 days for usage, 30 for failed jobs, and 7 for the rest. */
export type Retention = { [Kind in keyof RetentionMs]?: Duration };

export type Settings = ReturnType<typeof check>;

const known = [
  "store",
  "lease",
  "meter",
  "onDemand",
  "pollInterval",
  "preemptAfter",
  "retention",
  "jobs",
  "sinks",
  "logger",
  "onRound",
] as const;
const dayMs = 86_400_000;

export function checkSettings(options: DispatcherOptions): Settings {
  return asConfig(() => check(options));
}

function check(options: DispatcherOptions) {
  checkOptions(options, "createDispatcher's options", known);
  const { store, sinks = [], logger = defaultLogger, onRound, retention = {} } = options;
  if (typeof store?.rounds?.run !== "function") {
    throw invalid("store", "a store, such as createPostgresStore returns", store);
  }
  if ((["debug", "info", "warn", "error"] as const).some((level) => typeof logger?.[level] !== "function")) {
    throw invalid("logger", "an object with debug, info, warn and error methods", logger);
  }
  if (onRound !== undefined && typeof onRound !== "function") throw invalid("onRound", "a function", onRound);
  checkOptions(retention, "retention", ["succeeded", "cancelled", "failed", "events", "usage"], "retention.");
  const keep = (kind: keyof RetentionMs, days: number) =>
    parseDuration(retention[kind] ?? days * dayMs, `retention.${kind}`);
  const leaseMs = Math.round(parseDuration(options.lease ?? "30s", "lease", { minMs: 100, maxMs: dayMs }));

  return {
    store,
    timings: leaseTimings(leaseMs),
    meter: checkChoice<Meter>(options.meter ?? "slot", "meter", ["slot", "cpu"]),
    onDemand: checkLanes(options.onDemand ?? []),
    pollMs: parseDuration(options.pollInterval ?? 500, "pollInterval", { minMs: 1, maxMs: dayMs }),
    preemptAfterMs: parsePreemptAfter(options.preemptAfter ?? "5s"),
    retention: {
      succeeded: keep("succeeded", 7),
      cancelled: keep("cancelled", 7),
      failed: keep("failed", 30),
      events: keep("events", 7),
      usage: keep("usage", 400),
    },
    definitions: indexDefinitions(options.jobs ?? []),
    sinks: checkSinks(sinks),
    logger,
    onRound,
  };
}

function checkLanes(lanes: unknown): OnDemandLane[] {
  if (!Array.isArray(lanes)) throw invalid("onDemand", "an array of { queue, size }", lanes);
  return lanes.map((lane: unknown, index) => {
    const field = `onDemand[${index}]`;
    const { queue, size } = checkOptions(lane, field, ["queue", "size"], `${field}.`);
    return { queue: checkName(queue, `${field}.queue`), size: checkChoice(size, `${field}.size`, sizes) };
  });
}

function checkSinks(sinks: readonly Sink[]): readonly Sink[] {
  if (!Array.isArray(sinks)) throw invalid("sinks", "an array of sinks", sinks);
  const names = new Set<string>();
  return sinks.map((sink: Sink, index) => {
    const field = `sinks[${index}]`;
    if (typeof sink?.deliver !== "function") throw invalid(field, "an object with a deliver method", sink);
    if (sink.batchSize !== undefined) checkInteger(sink.batchSize, `${field}.batchSize`, 1, 10_000);
    if (names.has(checkName(sink.name, `${field}.name`))) {
      const message = `Two sinks are named ${show(sink.name)}, and would share a cursor. Rename one.`;
      throw new EvenkeelError("invalid_config", message, { field: `${field}.name` });
    }
    names.add(sink.name);
    return sink;
  });
}
