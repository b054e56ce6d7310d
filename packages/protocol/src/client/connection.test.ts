import { once } from "node:events";
import { createServer } from "node:net";
import { atTestEnd, until } from "@evenkeel/test-support";
import { Server, ServerCredentials } from "@grpc/grpc-js";
import { describe, expect, test } from "vitest";
import { createGrpcService } from "./remote-service.js";

describe.each(["grpc", "grpcs"])("a %s connection that is stuck in its handshake", (scheme) => {
  async function setUp(requestTimeout) {
    const sockets = [];
    const frozen = createServer((socket) => sockets.push(socket.on("error", () => {}).resume()));
    await once(frozen.listen(0, "127.0.0.1"), "listening");
    const url = `${scheme}://127.0.0.1:${frozen.address().port}`;
    const service = createGrpcService({ url, requestTimeout, retryFor: 0 });
    atTestEnd(() => [service.close(), sockets.map((socket) => socket.destroy()), frozen.close()]);
    const allClosed = () =>
      until(() => sockets.length > 0 && sockets.every((socket) => socket.closed), { timeoutMs: 5_000 });
    return { service, sockets, allClosed };
  }

  test("is closed when a call or a stream runs out of time", async () => {
    const { service, allClosed } = await setUp("300ms");
    await expect(service.status("a")).rejects.toMatchObject({ code: "unavailable" });
    await expect(service.events()).rejects.toMatchObject({ code: "unavailable" });
    await allClosed();
  });

  test("is closed with the client", async () => {
    const { service, sockets, allClosed } = await setUp("1h");
    const failure = service.status("a").catch((error) => error);
    await until(() => sockets.length === 1);
    service.close();
    expect(await failure).toMatchObject({ code: "unavailable" });
    await allClosed();
  });
});

test("a call that an older dispatcher lacks says to upgrade it", async () => {
  const older = new Server();
  const port = await new Promise((resolve) =>
    older.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_, port) => resolve(port)),
  );
  const service = createGrpcService({ url: `grpc://127.0.0.1:${port}`, retryFor: 0 });
  atTestEnd(() => [service.close(), older.forceShutdown()]);
  for (const call of [() => service.notify("a", "review", 1), () => service.steps("a")]) {
    await expect(call()).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringContaining("an older release, and needs an upgrade"),
    });
  }
});
