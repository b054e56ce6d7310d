import type { Http2Server, ServerHttp2Session } from "node:http2";
import { workerService, workerWindowBytes } from "@evenkeel/protocol/worker";
import type { Server } from "@grpc/grpc-js";

const widened = new WeakSet<Http2Server | ServerHttp2Session>();

/**
 * Widens the HTTP/2 window of each connection that opens a worker's stream. Call it after each new injector.
 *
 * gRPC has this setting for clients alone, so this reaches for the servers that it keeps in a private field. Should
 * that field go, the windows stay at their default, and bulky results from far away are slower but still arrive.
 */
export function widenWorkerWindows(server: Server): void {
  const { http2Servers } = server as unknown as { http2Servers?: Map<Http2Server, unknown> };
  for (const http2Server of http2Servers?.keys() ?? []) {
    if (widened.has(http2Server)) continue;
    widened.add(http2Server);
    http2Server.on("stream", (stream, headers) => {
      const session = stream.session as ServerHttp2Session | undefined;
      if (headers[":path"] !== workerService.work.path || !session || session.destroyed) return;
      if (widened.has(session)) return;
      widened.add(session);
      session.settings({ initialWindowSize: workerWindowBytes });
      session.setLocalWindowSize(workerWindowBytes);
    });
  }
}
