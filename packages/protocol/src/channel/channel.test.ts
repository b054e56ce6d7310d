import { EvenkeelError } from "@evenkeel/core";
import { errorCodes } from "@evenkeel/core/kit";
import { atTestEnd } from "@evenkeel/test-support";
import { Client, credentials, Server, ServerCredentials, status } from "@grpc/grpc-js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { channelCredentials, fromStatus, parseTarget, tokenMetadata, tokenOf, toStatus } from "../index.js";
import { isAnswer } from "./status.js";

test.each([
  ["grpc://127.0.0.1:9", "grpc://127.0.0.1:9", "dns:127.0.0.1:9", false],
  [" grpcs://jobs.example/\r\n", "grpcs://jobs.example:7070", "dns:jobs.example:7070", true],
  ["grpc://[::1]:443", "grpc://[::1]:443", "dns:[::1]:443", false],
])("%j is a dispatcher's URL", (text, url, address, secure) => {
  expect(parseTarget(text)).toEqual({ url, address, secure });
});

test.each([
  ["http://127.0.0.1:7071", /web server/],
  ["localhost:7070", /must start with grpc/],
  ["grpc://me:hunter2@localhost", /token option/],
  ["postgres://me:hunter2@localhost", /must start with grpc/],
  ["grpc://localhost/v1", /end after the port/],
  ["grpc://localhost:0", /port from 1/],
  ["grpc://", /no host/],
  [undefined, /not a URL/],
])("%j is refused without being quoted", (text, message) => {
  expect(() => parseTarget(text)).toThrow(message);
  expect(() => parseTarget(text)).not.toThrow(/hunter2/);
});

test("any text is a URL that reads the same again, or an error that names the field", () => {
  const text = fc
    .tuple(fc.constantFrom("", "grpc://", "grpcs://h:"), fc.string())
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, (url) => {
      let target: unknown;
      try {
        target = parseTarget(url);
      } catch (error) {
        return void expect(error).toMatchObject({ code: "invalid_config", field: "url" });
      }
      expect(parseTarget(target.url)).toEqual(target);
    }),
    { seed: 3, numRuns: 1_000 },
  );
});

test("a token survives its header, and a bad one is not quoted", () => {
  expect(tokenOf(tokenMetadata("s3cret+/=\r\n"))).toBe("s3cret+/=");
  expect(tokenOf(tokenMetadata(undefined))).toBeUndefined();
  expect(() => tokenMetadata("s3cret\nmore")).toThrow(/^token must be[^3]*$/);
});

test("TLS settings that cannot work are refused at once", () => {
  const [plain, secure] = ["grpc://localhost", "grpcs://localhost"].map(parseTarget);
  const pem = "-----BEGIN CERTIFICATE-----\nnothing";
  expect(() => channelCredentials(plain, { ca: pem })).toThrow(/grpcs:/);
  expect(() => channelCredentials(secure, { ca: "./ca.pem" })).toThrow(/tls.ca must be PEM/);
  expect(() => channelCredentials(secure, { cert: pem })).toThrow(/go together/);
  expect(() => channelCredentials(secure, { cert: pem, key: pem })).toThrow(/tls cannot be used/);
  expect(() => channelCredentials(secure, { crt: pem })).toThrow(/Did you mean "cert"/);
});

/** Sends an error through a real server, and returns the status that its client gets. */
async function wire() {
  const same = (bytes) => bytes;
  const fail = { path: "/test/Fail", requestDeserialize: same, responseSerialize: same };
  const server = new Server();
  let next: unknown;
  server.addService({ fail }, { fail: (_call, reply) => reply(toStatus(next)) });
  const port = await new Promise((resolve) =>
    server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_error, bound) => resolve(bound)),
  );
  const client = new Client(`127.0.0.1:${port}`, credentials.createInsecure());
  atTestEnd(() => [client.close(), server.forceShutdown()]);
  return (error) => {
    next = error;
    return new Promise((resolve) => client.makeUnaryRequest(fail.path, same, same, Buffer.alloc(0), resolve));
  };
}

test("an error's code, field and message survive the wire", async () => {
  const send = await wire();
  const text = fc.oneof(fc.string({ unit: "binary", minLength: 1 }), fc.constant(" 100%23 \n€ "));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...errorCodes), text, text, async (code, message, field) => {
      const failure = await send(new EvenkeelError(code, message, { field }));
      expect(isAnswer(failure)).toBe(true);
      expect(fromStatus(failure, "grpc://here")).toMatchObject({ code, message, field });
    }),
    { seed: 5, numRuns: 100 },
  );
  expect(await send(new EvenkeelError("invalid_input", "half \ud800"))).toMatchObject({
    code: status.INVALID_ARGUMENT,
    details: "half \ufffd",
  });
});

test("the text of an unexpected error stays on the server", async () => {
  const failure = await (await wire())(new Error("password=hunter2"));
  expect(failure.code).toBe(status.INTERNAL);
  expect(fromStatus(failure, "grpc://here")).toMatchObject({
    code: "outcome_unknown",
    message: "The dispatcher met an unexpected error.",
  });
});
