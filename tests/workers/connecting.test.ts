import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, freePort, openStore } from "@evenkeel/test-support";
import { createWorker, handle } from "@evenkeel/worker";
import { expect, test } from "vitest";

function workerAt(port, options?) {
  const worker = createWorker({
    url: `grpc://127.0.0.1:${port}`,
    handlers: [handle("job", () => {})],
    logger: silentLogger,
    ...options,
  });
  atTestEnd(() => worker.stop());
  return worker;
}

test.each([
  ["HTTP/1.1", createServer],
  ["HTTP/2", createHttp2Server],
])("a URL that points at an %s web server is one plain error", async (_, create) => {
  const server = create((_request, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end("<p>Hi"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  atTestEnd(() => server.close());
  await expect(workerAt(server.address().port).start()).rejects.toMatchObject({
    name: "EvenkeelError",
    code: "unavailable",
    message: expect.stringMatching(/^[^\n]*grpc:\/\/127\.0\.0\.1:\d+[^\n]*gRPC port[^\n]*$/),
  });
});

test("nothing listening and a refused token are plain errors, and start can be tried again", async () => {
  const port = await freePort();
  const token = "a-worker-token-that-is-long-enough";
  const worker = workerAt(port, { token });
  await expect(worker.start()).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining(`:${port}`),
  });
  expect(worker.isReady).toBe(false);

  const dispatcher = createDispatcher({ store: await openStore(), logger: silentLogger });
  atTestEnd(() => dispatcher.stop());
  await dispatcher.listen({ port, tokens: [{ token, role: "worker" }] });
  const refusal = await workerAt(port, { token: "the-wrong-token" })
    .start()
    .catch((error) => error);
  expect(refusal.code).toBe("unauthenticated");
  expect(refusal.message).not.toContain("the-wrong-token");

  await worker.start();
  expect(worker.isReady).toBe(true);
});
