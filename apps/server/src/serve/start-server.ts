import type { AddressInfo } from "node:net";
import {
  type Duration,
  EvenkeelError,
  type Logger,
  type Meter,
  type OnDemandLane,
  type Sink,
  type Wakeups,
} from "@evenkeel/core";
import { indexDefinitions, withDefinitions } from "@evenkeel/core/internal";
import { hasCode, isOutage, withDeadline } from "@evenkeel/core/kit";
import { createService } from "@evenkeel/core/service";
import { createDispatcher } from "@evenkeel/dispatcher";
import type { FastifyInstance } from "fastify";
import { applyConfig, openSinks } from "../config/apply-config.js";
import type { Config } from "../config/check-config.js";
import { type DatabaseOptions, openDatabase } from "../database/open-database.js";
import { createHttpServer } from "../http/server.js";
import { createMetrics } from "../metrics/metrics.js";
import { loadDefinitions } from "../modules/load-definitions.js";
import { httpUrl, isLoopback, listenOn, serverTls } from "./listen.js";
import { type Teardown, withTeardown } from "./teardown.js";

export interface ServerOptions extends DatabaseOptions {
  host: string;
  grpcPort: number;
  httpPort: number;
  advertiseUrl?: string;
  migrate: boolean;
  /** The path of a module of job definitions. */
  jobs?: string;
  lease?: Duration;
  meter?: Meter;
  onDemand?: OnDemandLane[];
  pollInterval?: Duration;
  preemptAfter?: Duration | false;
  redisUrl?: string;
  redisPrefix?: string;
  redisSink?: boolean;
  tlsCert?: Buffer;
  tlsKey?: Buffer;
  tlsCa?: Buffer;
  allowUnauthenticated?: boolean;
  allowedHosts?: string[];
  publicMetrics?: boolean;
}

export interface RunningServer {
  grpcUrl: string;
  httpUrl: string;
  stop(): Promise<void>;
}

/** Composes the store, the dispatcher and both ports. When a step fails, the earlier ones are undone. */
export function startServer(options: ServerOptions, config: Config, logger: Logger): Promise<RunningServer> {
  return withTeardown(async (atStop) => {
    const { host, grpcPort, httpPort, allowUnauthenticated, lease, meter, pollInterval } = options;
    const { tokens, retention } = config;
    if (tokens.length === 0 && !allowUnauthenticated && !isLoopback(host)) {
      throw new EvenkeelError(
        "invalid_config",
        `Refusing to listen on ${host} with no tokens: anyone who reaches it would be an admin. Add tokens to the --config file, or pass --allow-unauthenticated.`,
      );
    }
    const tls = serverTls({ cert: options.tlsCert, key: options.tlsKey, ca: options.tlsCa });
    const jobs = options.jobs === undefined ? [] : await loadDefinitions(options.jobs, logger);
    const { sinks, wakeups } = await openOutlets(options, config, logger, atStop);

    const { store, close } = await openDatabase(options, { logger, wakeups });
    atStop(close);
    const { applied } = options.migrate ? await store.migrate() : { applied: [] };
    if (applied.length > 0) logger.info({ applied }, "migrated the database");
    await store.check();
    const setUp = createService(store, { logger });
    await applyConfig(config, withDefinitions(setUp, indexDefinitions(jobs))).finally(() => setUp.close());

    const metrics = createMetrics(store, () => dispatcher.stats());
    const { onRound } = metrics;
    const dispatcher = createDispatcher({
      store,
      lease,
      meter,
      onDemand: options.onDemand,
      pollInterval,
      preemptAfter: options.preemptAfter ?? config.preemptAfter,
      retention,
      jobs,
      sinks,
      logger,
      onRound,
    });
    atStop(() => dispatcher.stop());

    const { app } = createHttpServer({
      service: dispatcher.service,
      insight: store.insight,
      isReady: () => dispatcher.isHealthy,
      metrics: metrics.render,
      publicMetrics: options.publicMetrics,
      allowedHosts: options.allowedHosts,
      tokens,
      tls,
      logger,
    });
    atStop(() => closeHttp(app));
    // This blocks the event loop, so it comes before the first round takes the lock that all replicas share.
    await app.ready();
    const grpc = await listenOn(host, grpcPort, "--grpc-port", () =>
      dispatcher.listen({
        host,
        port: grpcPort,
        tokens,
        tls,
        allowUnauthenticated,
        advertiseUrl: options.advertiseUrl,
      }),
    );
    // Node lets 511 connections wait to be accepted, and one tenant's burst would have the others' reset.
    await listenOn(host, httpPort, "--http-port", () =>
      app.listen({ host, port: httpPort, backlog: 16_384 }),
    );
    const { port } = app.server.address() as AddressInfo;
    return { grpcUrl: grpc.url, httpUrl: httpUrl(host, port, tls !== undefined) };
  });
}

/** The sinks, and the wake-ups when they go through Redis. */
async function openOutlets(
  { redisUrl: url, redisPrefix: prefix, redisSink = true }: ServerOptions,
  config: Config,
  logger: Logger,
  atStop: Teardown,
): Promise<{ sinks: Sink[]; wakeups?: Wakeups }> {
  const sinks = await openSinks(config, url);
  atStop(() => Promise.all(sinks.map((sink) => sink.close?.())));
  if (url === undefined) return { sinks };
  const { createRedisSink, createRedisWakeups } = await import("@evenkeel/transport-redis");
  if (redisSink && !config.sinks.some(({ type }) => type === "redis"))
    sinks.push(createRedisSink({ url, prefix }));
  const wakeups = createRedisWakeups({ url, prefix, logger });
  atStop(() => wakeups.close());
  // Only a missing database or permission stops the start. Jobs must go on while Redis is down or silent, and when a
  // server restarts in the middle of a change of password. The wake-ups log a refused login themselves.
  const onTimeout = () => new EvenkeelError("unavailable", "Redis did not answer.");
  await withDeadline({ timeoutMs: 2_000, onTimeout }, () => wakeups.check()).catch((error: unknown) => {
    if (!isOutage(error) && !hasCode(error, "unauthenticated")) throw error;
  });
  return { sinks, wakeups };
}

async function closeHttp(app: FastifyInstance): Promise<void> {
  const impatience = setTimeout(() => app.server.closeAllConnections(), 5_000);
  await app.close().finally(() => clearTimeout(impatience));
}
