import { expect, it } from "vitest";
import { reachableAt, urlsToTry } from "./addresses.js";

const here = { name: "here", addresses: ["10.0.0.5", "172.17.0.1", "fd00::5"] };

it.each([
  ["10.0.0.5", ["10.0.0.5"]],
  ["127.0.0.1", ["127.0.0.1"]],
  ["0.0.0.0", ["127.0.0.1", "10.0.0.5", "172.17.0.1"]],
  ["::", ["127.0.0.1", "10.0.0.5", "172.17.0.1", "fd00::5"]],
])("a port on %s is advertised at %j", (bound, addresses) => {
  expect(reachableAt(bound, here)).toEqual(addresses);
});

it("tries no address that would lead back to this machine when the leader runs on another", () => {
  const elsewhere = ["grpc://10.0.0.6:7070", "grpc://[fd00::6]:7070", "grpc://replica-1.internal:7070"];
  const own = ["127.0.0.1", "127.0.0.2", "localhost", "[::1]", "172.17.0.1", "[fd00::5]"];
  const urls = [...own.map((host) => `grpc://${host}:7070`), ...elsewhere];

  expect(urlsToTry({ host: "there", urls }, here)).toEqual(elsewhere);
  expect(urlsToTry({ host: "here", urls }, here)).toEqual(urls);
});
