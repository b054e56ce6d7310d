import { createClient } from "@evenkeel/client";
import { defineJob } from "@evenkeel/core";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd } from "@evenkeel/test-support";
import { createWorker, handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { createAuthority } from "./certificates.js";
import { serve } from "./served-rpcs.js";

const double = defineJob("double", {});

function open(options) {
  const client = createClient({ ...options, retryFor: 0, logger: silentLogger });
  const worker = createWorker({
    ...options,
    handlers: [handle(double, ({ input }) => input * 2)],
    logger: silentLogger,
  });
  atTestEnd(() => Promise.all([worker.stop(), client.close()]));
  return { client, worker };
}

async function expectServed(options) {
  const { client, worker } = open(options);
  await worker.start();
  const { id } = await client.submit(double, 21, { tenant: "acme" });
  expect(await client.result(id)).toBe(42);
}

async function expectRefused(options, message = /cannot be reached|not an Evenkeel dispatcher/) {
  const { client, worker } = open(options);
  await expect(worker.start()).rejects.toThrow(message);
  await expect(client.queues.list()).rejects.toThrow(message);
}

test("with TLS, only callers that trust the certificate and encrypt get through", async () => {
  const { ca, issue } = createAuthority("ours");
  const { port, url: reported } = await serve({ tls: issue("localhost") });
  const url = `grpcs://localhost:${port}`;

  expect(reported).toBe(`grpcs://127.0.0.1:${port}`);
  await expectRefused({ url: `grpc://localhost:${port}` });
  await expectRefused({ url });
  await expectRefused({ url, tls: { ca: createAuthority("other").ca } });
  await expectServed({ url, tls: { ca } });
});

test("a certificate for another host is refused", async () => {
  const { ca, issue } = createAuthority("ours");
  const { port } = await serve({ tls: issue("elsewhere.example") });

  await expectRefused({ url: `grpcs://localhost:${port}`, tls: { ca } });
});

test("with an authority set, a caller needs a certificate from it, and still its token", async () => {
  const { ca, issue } = createAuthority("ours");
  const token = "s3cret";
  const { port } = await serve({ tls: { ...issue("localhost"), ca }, tokens: [{ token, role: "admin" }] });
  const url = `grpcs://localhost:${port}`;
  const own = issue("caller");

  await expectRefused({ url, token, tls: { ca } });
  await expectRefused({ url, token, tls: { ca, ...createAuthority("other").issue("caller") } });
  await expectRefused({ url, tls: { ca, ...own } }, /needs a token/);
  await expectServed({ url, token, tls: { ca, ...own } });
});

test("a key that does not match its certificate is refused before the port is opened", async () => {
  const { issue } = createAuthority("ours");
  const tls = { cert: issue("localhost").cert, key: issue("localhost").key };

  await expect(serve({ tls })).rejects.toMatchObject({ code: "invalid_config", field: "tls" });
});
