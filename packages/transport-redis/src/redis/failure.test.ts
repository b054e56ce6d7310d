import { expect, test } from "vitest";
import { failureOf, NotSelected } from "./failure.js";

test.each([
  ["ERR DB index is out of range", "invalid_config"],
  ["ERR SELECT is not allowed in cluster mode", "invalid_config"],
  ["ERR max number of clients reached", "unavailable"],
])("a SELECT that is answered with %j is %s", (reply, code) => {
  expect(failureOf("127.0.0.1", new NotSelected(3, reply)).code).toBe(code);
});
