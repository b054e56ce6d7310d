import { EvenkeelError, type Service, type WorkerEndpoint } from "@evenkeel/core";
import { withDefinitions } from "@evenkeel/core/internal";
import { createService } from "@evenkeel/core/service";
import { Engine } from "./engine.js";
import { checkListenOptions, type ListenAddress, type ListenOptions } from "./grpc/listen-options.js";
import type { Listener } from "./grpc/listener.js";
import type { ReplicaRole } from "./replicas/round-router.js";
import { limitEventStreams } from "./service/stream-gate.js";
import { SubmitGate } from "./service/submit-gate.js";
import type { WorkerPeer } from "./sessions/downlink.js";
import { checkSettings, type DispatcherOptions } from "./settings.js";

/** One replica. Pass it to `createWorker({ dispatcher })`, or `listen` for workers and clients over gRPC. */
export interface Dispatcher extends WorkerEndpoint {
  /** Checks the database, its schema and the pool's size, then starts dispatch and upkeep. */
  start(): Promise<void>;
  /** Ends every stream and loop, for good. Workers keep their jobs and resume elsewhere. The store stays open. */
  stop(): Promise<void>;
  /** Serves gRPC until `stop`. Starts the dispatcher if need be. */
  listen(options: ListenOptions): Promise<ListenAddress>;
  /** Does all that is due now, without waiting for a timer: reaping, schedules, rounds and upkeep. For tests. */
  runOnce(): Promise<void>;
  /** What clients can ask. Under overload its submits and new event streams fail with `unavailable`. */
  readonly service: Service;
  /** Whether it is running and its rounds reach the database. */
  readonly isHealthy: boolean;
  stats(): DispatcherStats;
}

/** Of this replica alone. */
export interface DispatcherStats {
  /** Whether it runs the other replicas' rounds, passes its own to the one that does, or does neither. */
  role: ReplicaRole;
  workers: number;
  /** Free slots that workers have offered. */
  credits: number;
  /** Reports that wait for a round. */
  waitingReports: number;
  submitsInFlight: number;
  /** Totals since the start. */
  rounds: number;
  assignments: number;
}

export function createDispatcher(options: DispatcherOptions): Dispatcher {
  const settings = checkSettings(options);
  const { store, logger } = settings;
  const engine = new Engine(settings);
  const gate = new SubmitGate(() => engine.router.shelter);
  const direct = createService(store, { logger });
  const service = gate.guard(limitEventStreams(withDefinitions(direct, settings.definitions)));
  const listeners: Promise<Listener | undefined>[] = [];
  let starting: Promise<void> | undefined;
  let stopping: Promise<void> | undefined;
  let hasStarted = false;

  const isRunning = () => hasStarted && !stopping;
  const isHealthy = () => isRunning() && engine.runner.health.isUp;

  function refuseIfStopped(): void {
    if (stopping)
      throw new EvenkeelError("unavailable", "The dispatcher has been stopped. Create a new one.");
  }

  async function start(): Promise<void> {
    refuseIfStopped();
    starting ??= engine.start().then(
      () => {
        hasStarted = true;
      },
      (error) => {
        starting = undefined;
        throw error;
      },
    );
    await starting;
  }

  function connect(peer: WorkerPeer) {
    const session = engine.roster.open(peer);
    if (!isRunning()) {
      const message = stopping
        ? "The dispatcher has stopped."
        : "The dispatcher is not running. Call its start().";
      session.end(new EvenkeelError("unavailable", message));
    }
    return session;
  }

  async function listen(listenOptions: ListenOptions): Promise<ListenAddress> {
    const checked = checkListenOptions(listenOptions);
    // Loaded here, so that a program with everything in one process never loads gRPC. Loading blocks the event
    // loop, so it comes before the first round takes the lock that all replicas share.
    const { openListener } = await import("./grpc/listener.js");
    await start();
    refuseIfStopped();
    const { followers } = engine.router;
    const isKeepingUp = () => engine.runner.health.isKeepingUp;
    const condition = { isHealthy, isKeepingUp, heartbeatMs: settings.timings.heartbeatMs, logger };
    const opening = openListener(checked, { connect, service, gate, followers, ...condition });
    listeners.push(opening.catch(() => undefined));
    const { address, forReplicas } = await opening;
    engine.offerPort(forReplicas, checked.advertiseUrl !== undefined);
    return address;
  }

  async function stop(): Promise<void> {
    await starting?.catch(() => {});
    const open = await Promise.all(listeners);
    for (const listener of open) listener?.stopAccepting();
    if (hasStarted) await engine.stop();
    await direct.close();
    await Promise.all(open.map((listener) => listener?.close()));
  }

  return {
    start,
    stop() {
      stopping ??= stop();
      return stopping;
    },
    listen,
    connect,
    async runOnce() {
      refuseIfStopped();
      await engine.runOnce();
    },
    service,
    get isHealthy() {
      return isHealthy();
    },
    stats() {
      const sessions = [...engine.roster.workers.values()];
      return {
        role: engine.router.role,
        workers: sessions.length,
        credits: sessions.reduce((sum, { credits, prefetch }) => sum + Math.max(0, credits - prefetch), 0),
        waitingReports: sessions.reduce((sum, { inbox }) => sum + inbox.size, 0),
        submitsInFlight: gate.inFlight,
        ...engine.runner.totals,
      };
    },
  };
}
