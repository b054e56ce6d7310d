import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { EvenkeelError, limits, type Service } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { restrictService } from "@evenkeel/core/service";
import { maxMessageBytes, tokenOf } from "@evenkeel/protocol";
import { Server, ServerCredentials } from "@grpc/grpc-js";
import { grpcUrl, reachableAt, thisMachine } from "../replicas/addresses.js";
import type { Port } from "../replicas/election.js";
import type { Followers } from "../replicas/followers.js";
import type { SubmitGate } from "../service/submit-gate.js";
import type { WorkerPeer } from "../sessions/downlink.js";
import type { Session } from "../sessions/session.js";
import { addClientService } from "./client-service.js";
import { type Condition, Diversion } from "./diversion.js";
import { doorkeeper } from "./doorkeeper.js";
import { addLeaderService } from "./leader-service.js";
import type { ListenAddress, ListenSettings } from "./listen-options.js";
import { addHealthService, addReflectionService } from "./standard-services.js";
import { addWorkerService } from "./worker-service.js";
import { widenWorkerWindows } from "./worker-windows.js";

export interface Listener {
  address: ListenAddress;
  forReplicas: Port;
  stopAccepting(): void;
  /** Gives calls in progress a moment, then cuts their connections. */
  close(): Promise<void>;
}

/** What a listener serves. */
export interface Backend extends Condition {
  connect(peer: WorkerPeer): Session;
  service: Service;
  gate: SubmitGate;
  followers: Followers;
}

const closeGraceMs = 1_000;
/** A connection for each worker stream and each event stream, and as many again for other callers. */
const maxConnections = 3 * limits.streams;

export async function openListener(settings: ListenSettings, backend: Backend): Promise<Listener> {
  const { tls, authenticate } = settings;
  const server = new Server({
    interceptors: [doorkeeper(settings, backend.gate, backend.followers)],
    "grpc.max_receive_message_length": maxMessageBytes,
    // Finds the dead among readers of events, who never write.
    "grpc.keepalive_time_ms": 30_000,
    "grpc.keepalive_timeout_ms": 20_000,
    "grpc.enable_channelz": 0,
  });
  const workers = addWorkerService(server, backend.connect);
  const clients = addClientService(server, (metadata) =>
    restrictService(backend.service, authenticate(tokenOf(metadata))),
  );
  addLeaderService(server, backend.followers);
  addReflectionService(server);
  const credentials = tls
    ? ServerCredentials.createSsl(tls.ca, [{ cert_chain: tls.cert, private_key: tls.key }], tls.ca !== null)
    : ServerCredentials.createInsecure();

  const openInjector = () => {
    const opened = server.createConnectionInjector(credentials);
    widenWorkerWindows(server);
    return opened;
  };

  // The port is bound here and not by gRPC, which prints a failure itself and hides its cause.
  let injector = openInjector();
  const diversion = new Diversion(backend, {
    serve: (socket) => injector.injectConnection(socket),
    evict(reason) {
      // This sends GOAWAY on every connection: its calls go on, and the caller makes its next on a new one.
      injector.destroy();
      injector = openInjector();
      workers.endStreams(reason);
      clients.endWaits(reason);
    },
  });
  const sockets = new Set<Socket>();
  const port = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("error", () => socket.destroy());
    socket.on("close", () => sockets.delete(socket));
    diversion.admit(socket);
  });
  port.maxConnections = maxConnections;
  try {
    await once(port.listen({ host: settings.host, port: settings.port, backlog: 4_096 }), "listening");
  } catch (error) {
    await diversion.stop();
    server.forceShutdown();
    throw bindError(settings, error);
  }
  port.on("error", (error) => backend.logger.warn({ error: error.message }, "could not accept a connection"));
  const health = addHealthService(server, backend);
  const closed = new Promise((resolve) => port.once("close", resolve));

  return {
    address: addressOf(settings, port.address() as AddressInfo),
    forReplicas: portForReplicas(settings, port.address() as AddressInfo),
    stopAccepting() {
      port.close();
    },
    async close() {
      await Promise.all([diversion.stop(), health.stop()]);
      server.tryShutdown(() => {});
      const timer = setTimeout(() => {
        for (const socket of sockets) socket.destroy();
      }, closeGraceMs);
      await closed;
      clearTimeout(timer);
      server.forceShutdown();
    },
  };
}

function addressOf({ host, tls }: ListenSettings, { address, port }: AddressInfo): ListenAddress {
  const reachable = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : host;
  return { host, port, url: grpcUrl(reachable, port, tls !== undefined) };
}

function portForReplicas({ advertiseUrl, tls }: ListenSettings, { address, port }: AddressInfo): Port {
  const urls = advertiseUrl
    ? [advertiseUrl]
    : reachableAt(address, thisMachine()).map((host) => grpcUrl(host, port, tls !== undefined));
  return { urls, certificate: tls, fingerprint: tls ? new X509Certificate(tls.cert).fingerprint256 : null };
}

function bindError({ host, port }: ListenSettings, cause: unknown): EvenkeelError {
  const { code } = cause as NodeJS.ErrnoException;
  const message =
    code === "EADDRINUSE"
      ? `The gRPC port ${port} on ${host} is already in use. Stop what holds it, or choose another port.`
      : `Cannot listen for gRPC on ${host}, port ${port}: ${messageOf(cause)}.`;
  const field = code === "EADDRINUSE" || code === "EACCES" ? "port" : "host";
  return new EvenkeelError("invalid_config", message, { field, cause });
}
