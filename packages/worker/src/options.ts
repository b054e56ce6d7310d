import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type Duration,
  EvenkeelError,
  type Governor,
  type Logger,
  limits,
  type Size,
  type TlsOptions,
  type Tracing,
  type WorkerEndpoint,
} from "@evenkeel/core";
import {
  asConfig,
  checkChoice,
  checkInteger,
  checkName,
  checkNumber,
  checkOptions,
  defaultLogger,
  invalid,
  parseDuration,
  sizes,
} from "@evenkeel/core/kit";
import type { StuckJob } from "./attempts/attempts.js";
import type { Handler } from "./handlers/handle.js";
import { checkTracing, indexHandlers } from "./handlers/handler-set.js";
import { checkMiddleware, type Middleware } from "./handlers/middleware.js";
import { type MemoryAmount, memoryLimits } from "./isolation/memory.js";

export interface WorkerOptions {
  /** `grpc://host:port`, or `grpcs://host:port` for TLS. */
  url?: string;
  token?: string;
  tls?: TlsOptions;
  /** A dispatcher in this process, in place of `url`. */
  dispatcher?: WorkerEndpoint;

  handlers?: readonly Handler[];
  /** A file whose default export is an array of handlers, in place of `handlers`. */
  module?: URL | string;
  /** Runs around every handler, the first outermost. With isolation, export it from the module instead. */
  middleware?: readonly Middleware[];
  /** "process", the default with `module`, runs each slot in a child process. */
  isolation?: "process" | "none";
  /** What an isolated job of each size may use. Default: 3, 6 and 12 GB. */
  memory?: { [S in Size]?: MemoryAmount };
  /** Node.js flags for the child processes. Default: the loader flags of this process. */
  execArgv?: readonly string[];

  /** The largest jobs that it takes. Default: "sm". */
  size?: Size;
  /** In order of preference. Default: `["default"]`. */
  queues?: readonly string[];
  /** In place of `queues`: those that have work share the worker's time in these proportions. */
  queueWeights?: Readonly<Record<string, number>>;
  /** How many jobs run at once. "auto" follows the machine's load. Default: 1. */
  slots?: number | "auto";
  /** A running governor that decides, in place of `slots`. Workers and pools can share one. */
  governor?: Governor;
  /** The most jobs that it may hold ready for its slots, so that quick jobs do not wait for the dispatcher. Default: 0. */
  prefetch?: number;

  /** How long a handler has to obey its signal. Default: a sixth of the lease, at most 5 s. */
  killAfter?: Duration;
  /** A handler in this process ignores its signal, and its job may soon run elsewhere. Exiting is the only cure. */
  onStuck?: (job: StuckJob) => void;
  tracing?: Tracing;
  logger?: Logger;
}

export type Settings = ReturnType<typeof checkWorkerOptions>;

const optionNames = [
  ...["url", "token", "tls", "dispatcher", "handlers", "module", "isolation", "memory", "execArgv"],
  ...[
    "middleware",
    "size",
    "queues",
    "queueWeights",
    "slots",
    "governor",
    "prefetch",
    "killAfter",
    "onStuck",
    "tracing",
    "logger",
  ],
];

export function checkWorkerOptions(options: WorkerOptions) {
  return asConfig(() => {
    checkOptions(options, "the worker's options", optionNames);
    const { size = "sm", prefetch = 0, killAfter, onStuck, logger = defaultLogger } = options;
    if (onStuck !== undefined && typeof onStuck !== "function")
      throw invalid("onStuck", "a function", onStuck);
    checkMethods(logger, "logger", ["debug", "info", "warn", "error"]);
    return {
      code: checkCode(options),
      size: checkChoice(size, "size", sizes),
      ...checkQueues(options),
      slots: checkSlots(options),
      prefetch: checkInteger(prefetch, "prefetch", 0, limits.creditsPerWorker),
      killAfterMs: killAfter === undefined ? undefined : parseDuration(killAfter, "killAfter"),
      onStuck,
      logger,
      ...checkDispatcher(options),
    };
  });
}

function checkDispatcher(options: WorkerOptions): {
  openEndpoint(): Promise<WorkerEndpoint>;
  silence: string;
} {
  const { url, token, tls, dispatcher } = options;
  if (dispatcher !== undefined) {
    refuse(options, ["url", "token", "tls"], "cannot be used with dispatcher. Remove one of the two.");
    checkMethods(dispatcher, "dispatcher", ["connect"]);
    return {
      openEndpoint: async () => dispatcher,
      silence: "The dispatcher did not answer. Check that it can reach its database.",
    };
  }
  if (url === undefined) throw missing("url", 'such as "grpc://127.0.0.1:7070", or a dispatcher');
  return {
    // Loaded late: every child process imports this package for `handle`, and gRPC would double its start.
    openEndpoint: async () =>
      (await import("@evenkeel/protocol/worker")).createGrpcEndpoint({ url, token, tls }),
    silence: `No dispatcher answered at ${url}. Check that the URL names its gRPC port, and that it can reach its database.`,
  };
}

function checkCode(options: WorkerOptions) {
  const { handlers, module, isolation = module === undefined ? "none" : "process" } = options;
  if (handlers === undefined && module === undefined)
    throw missing("handlers", "or a module that exports them");
  if (module !== undefined)
    refuse(options, ["handlers"], "cannot be used with module. Remove one of the two.");

  if (checkChoice(isolation, "isolation", ["process", "none"]) === "none") {
    refuse(options, ["memory", "execArgv"], 'has no effect without isolation: "process".');
    const tracing = checkTracing(options.tracing);
    const middleware = checkMiddleware(options.middleware);
    return module === undefined
      ? ({ type: "handlers", byName: indexHandlers(handlers), tracing, middleware } as const)
      : ({ type: "module", url: moduleUrl(module), tracing, middleware } as const);
  }

  refuse(
    options,
    ["handlers"],
    "cannot be sent to a child process. Export them from a file, and pass module.",
  );
  for (const name of ["tracing", "middleware"] as const) {
    refuse(options, [name], `cannot be sent to a child process. Export it from the module as "${name}".`);
  }
  const { execArgv } = options;
  if (
    execArgv !== undefined &&
    !(Array.isArray(execArgv) && execArgv.every((flag) => typeof flag === "string"))
  ) {
    throw invalid("execArgv", "an array of strings", execArgv);
  }
  return {
    type: "isolated",
    url: moduleUrl(module),
    memory: memoryLimits(options.memory),
    execArgv,
  } as const;
}

function moduleUrl(module: unknown): string {
  const text = module instanceof URL ? module.href : module;
  if (typeof text === "string" && text.startsWith("file:")) return text;
  if (typeof module === "string" && module !== "") return pathToFileURL(resolve(module)).href;
  throw invalid("module", "a path or a file: URL", text);
}

function checkQueues(options: WorkerOptions): { queues: string[]; queueWeights?: number[] } {
  const { queues = ["default"], queueWeights } = options;
  if (queueWeights === undefined) return { queues: checkListedQueues(queues) };
  refuse(options, ["queues"], "cannot be used with queueWeights. Remove one of the two.");
  const isRecord = typeof queueWeights === "object" && queueWeights !== null && !Array.isArray(queueWeights);
  const entries = isRecord ? Object.entries(queueWeights) : [];
  if (entries.length === 0 || entries.length > limits.queuesPerWorker) {
    const wanted = `an object with the weights of 1 to ${limits.queuesPerWorker} queues, such as { mail: 3, reports: 1 }`;
    throw invalid("queueWeights", wanted, queueWeights);
  }
  for (const [queue, weight] of entries) {
    checkName(queue, "queueWeights");
    checkNumber(weight, `queueWeights.${queue}`, limits.minWeight, limits.maxWeight);
  }
  // A dispatcher that knows no weights takes the queues in this order.
  entries.sort(([, a], [, b]) => b - a);
  return { queues: entries.map(([queue]) => queue), queueWeights: entries.map(([, weight]) => weight) };
}

function checkListedQueues(queues: readonly string[]): string[] {
  if (!Array.isArray(queues) || queues.length === 0 || queues.length > limits.queuesPerWorker) {
    throw invalid("queues", `an array of 1 to ${limits.queuesPerWorker} names`, queues);
  }
  return [...new Set(queues.map((queue, index) => checkName(queue, `queues[${index}]`)))];
}

function checkSlots(options: WorkerOptions): number | "auto" | Governor {
  const { slots = 1, governor } = options;
  if (governor !== undefined) {
    refuse(options, ["slots"], "cannot be used with governor, which decides them. Remove one of the two.");
    checkMethods(governor, "governor", ["hasCapacityForTask", "tryRegisterTaskStart", "registerTaskEnd"]);
    return governor;
  }
  if (typeof slots === "string" && slots !== "auto")
    throw invalid("slots", 'a whole number or "auto"', slots);
  return slots === "auto" ? slots : checkInteger(slots, "slots", 1, limits.creditsPerWorker);
}

function checkMethods<T>(value: T, field: string, names: (keyof T & string)[]): void {
  if (names.every((name) => typeof value?.[name] === "function")) return;
  throw invalid(field, `an object with the functions ${names.join(", ")}`, value);
}

function refuse(options: WorkerOptions, fields: (keyof WorkerOptions)[], why: string): void {
  const field = fields.find((name) => options[name] !== undefined);
  if (field) throw new EvenkeelError("invalid_config", `${field} ${why}`, { field });
}

function missing(field: string, hint: string): EvenkeelError {
  return new EvenkeelError("invalid_config", `A worker needs ${field}, ${hint}.`, { field });
}
