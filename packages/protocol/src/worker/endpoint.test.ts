import { once } from "node:events";
import { createServer as createWebServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { createServer } from "node:net";
import { EvenkeelError } from "@evenkeel/core";
import { atTestEnd, freePort, until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { createGrpcEndpoint } from "./endpoint.js";

async function serve(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  atTestEnd(() => [sockets.map((socket) => socket.destroy()), server.close()]);
  return { url: `grpc://127.0.0.1:${server.address().port}`, sockets };
}

function failureAt(url) {
  return new Promise((close) => {
    createGrpcEndpoint({ url })
      .connect({ send() {}, close })
      .send({ number: 1, messages: [] });
  });
}

test.each([
  ["an HTTP/1 server", () => createWebServer((_request, reply) => reply.end("<html>"))],
  [
    "an HTTP/2 server with no such page",
    () => createHttp2Server((_request, reply) => reply.writeHead(404).end("no")),
  ],
  ["an HTTP/2 server with a page", () => createHttp2Server((_request, reply) => reply.end("<html></html>"))],
])("%s at the URL gives a plain error", async (_name, create) => {
  const { url } = await serve(create());
  const error = await failureAt(url);

  expect(error).toMatchObject({ name: "EvenkeelError", code: "unavailable" });
  expect(error.message).toContain(url);
  expect(error.message).toMatch(/^[^\n]*gRPC port[^\n]*$/);
});

test("a closed port gives a plain error", async () => {
  const url = `grpc://127.0.0.1:${await freePort()}`;
  expect((await failureAt(url)).message).toMatch(/cannot be reached.*ECONNREFUSED/);
});

test.each(["grpc", "grpcs"])(
  "a %s connection that went deaf is closed, and not used again",
  async (scheme) => {
    const { url, sockets } = await serve(createServer((socket) => socket.resume()));
    const endpoint = createGrpcEndpoint({ url: url.replace("grpc", scheme) });
    atTestEnd(() => endpoint.close());

    const first = endpoint.connect({ send() {}, close() {} });
    await until(() => sockets.length === 1);
    first.close(new EvenkeelError("unavailable", "No answer."));
    endpoint.connect({ send() {}, close() {} });

    await until(() => sockets.length === 2);
    await until(() => sockets[0].closed, { timeoutMs: 5_000, message: "the first connection is closed" });
  },
);

test("closing the endpoint ends its streams, and tells their owners", async () => {
  const { url } = await serve(createServer());
  const endpoint = createGrpcEndpoint({ url });
  const closed = new Promise((close) => endpoint.connect({ send() {}, close }));
  endpoint.close();

  expect(await closed).toMatchObject({ code: "unavailable" });
});
