import type { OnDemandLane } from "@evenkeel/core";
import { checkName, jobDefaults, sizes } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { choice, duration, fileContent, flag, list, type Parser, port, withFlags } from "../cli/flags.js";
import { createLogger, type LogFlags, logFlags } from "../cli/logger.js";
import { stopSignal } from "../cli/stop-signal.js";
import type { ServerOptions } from "../serve/start-server.js";
import { databaseFlags } from "./database.js";

const lanes: Parser<OnDemandLane[]> = (text, name) =>
  list(text, name).map((lane) => {
    // The last colon, since a queue's name may hold one.
    const colon = lane.lastIndexOf(":");
    return {
      queue: colon < 0 ? jobDefaults.queue : checkName(lane.slice(0, colon), `A queue in ${name}`),
      size: choice(sizes)(lane.slice(colon + 1), `A size in ${name}`),
    };
  });

export function addServeCommand(program: Command): void {
  withFlags(
    program.command("serve").description("run a dispatcher with its gRPC port, HTTP API and dashboard"),
    [
      ...databaseFlags(),
      flag("--no-migrate", "leave the schema as it is"),
      flag("--config <file>", "JSON with comments: tiers, tokens, sinks, schedules and retention"),
      flag("--jobs <module>", "apply the job definitions that it exports to submits by name"),
      flag("--host <address>", "where to listen; beyond loopback it needs tokens").default("127.0.0.1"),
      flag("--grpc-port <port>", "for workers and clients; 0 picks a free one", port).default(7070),
      flag("--http-port <port>", "for the API, metrics and dashboard; 0 picks a free one", port).default(
        7071,
      ),
      flag(
        "--advertise-url <url>",
        "where other replicas reach this one's gRPC port (default: its own addresses)",
      ),
      flag("--lease <duration>", "how long a silent worker keeps its jobs", duration).default("30s"),
      flag("--meter <kind>", "charge tenants for slot or cpu time", choice(["slot", "cpu"])).default("slot"),
      flag(
        "--on-demand <lanes>",
        "worker sizes that an autoscaler starts from zero, as md,lg,mail:md",
        lanes,
      ),
      flag(
        "--poll-interval <duration>",
        "how often to look for work with no wake-up (default: 500ms)",
        duration,
      ),
      flag(
        "--preempt-after <duration>",
        "how long a tenant under its share waits before a long job gives way, or false (default: 5s)",
        (text, name) => (text === "false" ? false : duration(text, name)),
      ),
      flag("--redis-url <url>", "publish events to Redis, and carry wake-ups over it"),
      flag("--redis-prefix <prefix>", 'of every Redis key and channel (default: "evenkeel:")'),
      flag("--no-redis-sink", "use --redis-url for wake-ups alone"),
      flag("--tls-cert <file>", "a PEM certificate for both ports", fileContent),
      flag("--tls-key <file>", "its private key", fileContent),
      flag("--tls-ca <file>", "ask gRPC peers for a certificate that this authority signed", fileContent),
      flag("--allow-unauthenticated", "listen beyond loopback with no tokens"),
      flag("--allowed-hosts <names>", "with no tokens, more host names to answer to", list),
      flag("--public-metrics", "serve /metrics with no token"),
      ...logFlags(),
    ],
    ["serve", "serve --database-url postgres://localhost/app --config evenkeel.jsonc"],
  ).action(serve);
}

async function serve(options: ServerOptions & LogFlags & { config?: string }): Promise<void> {
  const { requested } = stopSignal();
  const { readConfig } = await import("../config/read-config.js");
  const config = readConfig(options.config, process.env);
  const logger = await createLogger(options);
  const { keepHeapSmall } = await import("../serve/heap.js");
  keepHeapSmall([...process.execArgv, process.env.NODE_OPTIONS ?? ""]);
  const { startServer } = await import("../serve/start-server.js");
  const { grpcUrl, httpUrl, stop } = await startServer(options, config, logger);
  const database = options.databaseUrl === undefined ? `embedded in ${options.dataDir}` : "PostgreSQL";
  logger.info({ grpcUrl, httpUrl, database, tokens: config.tokens.length }, "listening");
  await requested;
  logger.info({}, "stopping");
  await stop();
}
