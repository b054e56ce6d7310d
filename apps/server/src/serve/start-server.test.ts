import { once } from "node:events";
import { createServer } from "node:http";
import { get } from "node:https";
import { createServer as createTcpServer } from "node:net";
import { text } from "node:stream/consumers";
import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import {
  atTestEnd,
  freePort,
  openStore,
  postgresUrl,
  redisUrl,
  uniqueName,
  until,
} from "@evenkeel/test-support";
import { createRedisTransport } from "@evenkeel/transport-redis";
import { generate } from "selfsigned";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { checkConfig } from "../config/check-config.js";
import { call } from "../fixtures/http.js";
import { isLoopback } from "./listen.js";
import { startServer } from "./start-server.js";

async function start(options, config = {}, logger = silentLogger) {
  const { schema } = await openStore();
  const defaults = {
    databaseUrl: postgresUrl(),
    schema,
    host: "127.0.0.1",
    grpcPort: 0,
    httpPort: 0,
    migrate: true,
  };
  const server = await startServer({ ...defaults, ...options }, checkConfig(config, {}), logger);
  atTestEnd(server.stop);
  return server;
}

async function listening(handler?) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  atTestEnd(() => server.close().closeAllConnections());
  await once(server, "listening");
  return server.address().port;
}

test("an address beyond loopback is refused without tokens, before anything is opened", async () => {
  // With no database to reach, even a broken guard would bind nothing.
  const databaseUrl = `postgres://127.0.0.1:${await freePort()}/none`;
  await expect(start({ host: "0.0.0.0", databaseUrl })).rejects.toThrow(
    "Refusing to listen on 0.0.0.0 with no tokens",
  );
  expect(["::", "", "127.0.0.1.test", "128.0.0.1"].filter(isLoopback)).toEqual([]);
  expect(["127.8.0.1", "::1", "localhost"].every(isLoopback)).toBe(true);
});

test("a taken port is named with its flag, and the port that was already bound is given back", async () => {
  const [taken, grpcPort] = [await listening(), await freePort()];
  await expect(start({ grpcPort: taken })).rejects.toThrow(/is already in use.*--grpc-port/);
  await expect(start({ grpcPort, httpPort: taken })).rejects.toThrow(/is already in use.*--http-port/);
  expect((await start({ grpcPort })).grpcUrl).toBe(`grpc://127.0.0.1:${grpcPort}`);
});

test("both ports speak TLS and ask for a token", async () => {
  const extensions = [{ name: "subjectAltName", altNames: [{ type: 2, value: "localhost" }] }];
  const pem = await generate([{ name: "commonName", value: "localhost" }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions,
  });
  const token = "0123456789abcdef";
  const tls = { host: "localhost", tlsCert: Buffer.from(pem.cert), tlsKey: Buffer.from(pem.private) };
  await expect(start({ ...tls, tlsKey: undefined })).rejects.toThrow("both --tls-cert and --tls-key");
  const { grpcUrl, httpUrl } = await start(tls, { tokens: [{ token, role: "client" }] });

  const [client, stranger] = [token, undefined].map((token) =>
    createClient({ url: grpcUrl, token, tls: { ca: pem.cert } }),
  );
  atTestEnd(() => Promise.all([client.close(), stranger.close()]));
  const { id } = await client.submit("a", null, { tenant: "acme" });
  await expect(stranger.status(id)).rejects.toMatchObject({ code: "unauthenticated" });

  const statusWith = async (headers) =>
    (await once(get(`${httpUrl}/v1/jobs/${id}`, { ca: pem.cert, headers }), "response"))[0].resume()
      .statusCode;
  expect([await statusWith({ authorization: `Bearer ${token}` }), await statusWith({})]).toEqual([200, 401]);
});

test("G7: a schedule in the config file fires, and its event reaches the file's webhook and --redis-url", async () => {
  const secret = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
  const [posted, published] = [[], []];
  const port = await listening(async (request, response) => {
    posted.push(new Webhook(secret).verify(await text(request), request.headers).data);
    response.end();
  });
  const redisPrefix = `${uniqueName("server")}:`;
  const transport = createRedisTransport({ url: redisUrl(), prefix: redisPrefix });
  atTestEnd(() => transport.close());
  transport.consume("events", async ({ body }) => void published.push(body));

  const { httpUrl } = await start(
    { redisUrl: redisUrl(), redisPrefix },
    {
      sinks: [{ type: "webhook", name: "app", url: `http://127.0.0.1:${port}/`, secret }],
      schedules: [{ tenant: "acme", key: "often", name: "tick", cron: "* * * * * *" }],
    },
  );
  await until(() => posted.length > 0 && published.length > 0);
  expect(posted[0]).toMatchObject({ tenant: "acme", name: "tick", seq: 1 });
  expect(published).toContainEqual(posted[0]);
  expect((await call(httpUrl, "GET /v1/sinks")).json.sinks.map(({ name }) => name).sort()).toEqual([
    "app",
    "redis",
  ]);
});

test("G8: a Redis that refuses stops the start, and one that is down or silent does not", async () => {
  const missing = new URL("/99999", redisUrl()).href;
  await expect(start({ redisUrl: missing })).rejects.toThrow("has no database 99999");
  const silent = createTcpServer((socket) => socket.on("error", () => {}).resume());
  await once(silent.listen(0, "127.0.0.1"), "listening");
  atTestEnd(() => void silent.close());
  const ports = [await freePort(), silent.address().port];
  const servers = await Promise.all(ports.map((port) => start({ redisUrl: `redis://127.0.0.1:${port}` })));
  for (const { httpUrl } of servers) expect((await fetch(`${httpUrl}/healthz`)).status).toBe(200);
});

test("G8: a Redis password that is out of date is logged, and the server starts", async () => {
  const url = Object.assign(new URL(redisUrl()), { username: "nobody", password: "rotated" });
  const errors = [];
  const logger = { ...silentLogger, error: (fields) => errors.push(fields.error) };
  const { httpUrl } = await start({ redisUrl: url.href, redisSink: false }, undefined, logger);
  expect((await fetch(`${httpUrl}/healthz`)).status).toBe(200);
  await expect
    .poll(() => errors, { timeout: 10_000 })
    .toEqual([expect.stringContaining("refused the login")]);
});
