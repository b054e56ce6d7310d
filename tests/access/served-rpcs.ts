import { createRequire } from "node:module";
import { silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, openStore } from "@evenkeel/test-support";
import { vi } from "vitest";

/** The dispatcher's own copy of the library. */
export const grpc = createRequire(new URL("../../packages/dispatcher/", import.meta.url))("@grpc/grpc-js");

/** A listening dispatcher, and the definition of every RPC that it gave its server, by path. */
export async function serve(options) {
  const store = await openStore();
  const dispatcher = createDispatcher({ store, logger: options.logger ?? silentLogger });
  atTestEnd(() => dispatcher.stop());
  const added = vi.spyOn(grpc.Server.prototype, "addService");
  const address = await dispatcher.listen({ port: 0, tokens: options.tokens, tls: options.tls });
  const methods = added.mock.calls.flatMap(([service]) => Object.values(service));
  added.mockRestore();
  return { store, dispatcher, ...address, rpcs: new Map(methods.map((method) => [method.path, method])) };
}

/** Sends one message of any RPC. Gives the first reply's bytes, or the status that came instead. */
export function probe(port, path, bytes, headers = {}) {
  const client = new grpc.Client(`127.0.0.1:${port}`, grpc.credentials.createInsecure());
  const metadata = grpc.Metadata.fromHttp2Headers(headers);
  const same = (message) => message;
  const call = client.makeBidiStreamRequest(path, same, same, metadata);
  call.end(bytes);
  return new Promise((resolve) => {
    call.on("data", (reply) => resolve({ status: "OK", reply }));
    call.on("error", ({ code, details }) => resolve({ status: grpc.status[code], details }));
    call.on("end", () => resolve({ status: "OK" }));
  }).finally(() => [call.cancel(), client.close()]);
}
