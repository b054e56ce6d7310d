import { expect, test } from "vitest";
import { checkListenOptions } from "./listen-options.js";

// These only check options: nothing is bound.
const tokens = [{ token: "s3cret", role: "admin" }];

test.each(["0.0.0.0", "::", "192.0.2.1", "jobs.example", "127.0.0.1.example", "0"])(
  "%s is refused without tokens, unless that is allowed",
  (host) => {
    expect(() => checkListenOptions({ host, port: 0 })).toThrow(
      /not a loopback address.*allowUnauthenticated/,
    );
    expect(() => checkListenOptions({ host, port: 0, tokens: [] })).toThrow(/not a loopback address/);
    expect(checkListenOptions({ host, port: 0, tokens }).host).toBe(host);
    expect(checkListenOptions({ host, port: 0, allowUnauthenticated: true }).host).toBe(host);
  },
);

test.each([undefined, "127.0.0.2", "::1", "[::1]", "localhost"])("%s needs no tokens", (host) => {
  expect(checkListenOptions({ host, port: 0 }).isOpenToAll).toBe(true);
});

test.each([
  [{ port: 70_000 }, "port"],
  [{ host: "" }, "host"],
  [{ token: "s3cret" }, "token"],
  [{ tokens: [{ token: "s3cret", role: "root" }] }, "tokens[0].role"],
  [{ allowUnauthenticated: "false" }, "allowUnauthenticated"],
  [{ advertiseUrl: "10.0.0.5:7070" }, "advertiseUrl"],
  [{ advertiseUrl: "http://10.0.0.5:7070" }, "advertiseUrl"],
  [{ advertiseUrl: "grpcs://10.0.0.5:7070" }, "advertiseUrl"],
  [{ advertiseUrl: "grpc://user:password@10.0.0.5" }, "advertiseUrl"],
  [{ advertiseUrl: "grpc://0.0.0.0:7070" }, "advertiseUrl"],
  [{ tls: { cert: "./cert.pem", key: "./key.pem" } }, "tls.cert"],
  [{ tls: { cert: "-----BEGIN", key: "-----BEGIN" } }, "tls"],
])("%j is refused by name", (options, field) => {
  expect(() => checkListenOptions({ port: 0, ...options })).toThrow(
    expect.objectContaining({ code: "invalid_config", field }),
  );
});
