import { Command } from "commander";
import { expect, test } from "vitest";
import { flag, port, readVariables, withFlags } from "./flags.js";
import { harmless, table } from "./output.js";

function optionsFrom(args, env) {
  const flags = [
    flag("--grpc-port <port>", "", port).default(7070),
    flag("--no-migrate", ""),
    flag("--allow-it", ""),
  ];
  const command = withFlags(new Command(), flags).parse(args, { from: "user" });
  readVariables(command, env);
  return command.opts();
}

test("a variable fills in a flag that was not given, and an empty one counts as unset", () => {
  expect(optionsFrom([], { EVENKEEL_GRPC_PORT: "1" }).grpcPort).toBe(1);
  expect(optionsFrom(["--grpc-port", "2"], { EVENKEEL_GRPC_PORT: "1" }).grpcPort).toBe(2);
  expect(optionsFrom([], { EVENKEEL_GRPC_PORT: "" }).grpcPort).toBe(7070);
  expect(() => optionsFrom([], { EVENKEEL_GRPC_PORT: "80a" })).toThrow(
    "EVENKEEL_GRPC_PORT must be a whole number",
  );
});

test("a switch's variable means what it says", () => {
  expect(optionsFrom([], { EVENKEEL_ALLOW_IT: "false" })).toMatchObject({ allowIt: false, migrate: true });
  expect(optionsFrom([], { EVENKEEL_ALLOW_IT: "1", EVENKEEL_NO_MIGRATE: "true" })).toMatchObject({
    allowIt: true,
    migrate: false,
  });
  expect(optionsFrom([], { EVENKEEL_MIGRATE: "false" }).migrate).toBe(false);
  expect(() => optionsFrom([], { EVENKEEL_ALLOW_IT: "maybe" })).toThrow("true or false");
});

test("control characters in a table cannot drive the terminal or add a row", () => {
  expect(table(["a\u001b[2J\nb\u009b\u202e"], { ID: (id) => id })).toBe("ID\na\\u001b[2J\\nb\\u009b\\u202e");
});

test("JSON that is made harmless still means the same", () => {
  const text = "a\u001b\n\u007f\u009b\u2028";
  expect(JSON.parse(harmless(JSON.stringify(text)))).toBe(text);
});
