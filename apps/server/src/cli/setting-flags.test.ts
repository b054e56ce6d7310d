import { jobOptionTable, tenantSettingTable } from "@evenkeel/core/internal";
import { Command } from "commander";
import { expect, test } from "vitest";
import { tableOf } from "../../../../packages/core/src/settings/table.js";
import { withFlags } from "./flags.js";
import { settingFlags, settingsOf } from "./setting-flags.js";

function parse(table, line) {
  const command = withFlags(new Command(), settingFlags(table));
  return settingsOf(table, command.parse(line.split(" "), { from: "user" }).opts());
}

test('"none" takes a limit away, and is an ordinary name anywhere else', () => {
  expect(parse(tenantSettingTable, "--tier none --cap none --rate 5/1m")).toStrictEqual({
    tier: "none",
    cap: null,
    rate: { limit: 5, per: 60_000 },
  });
});

test("a whole number may be written with a fraction of zero, and with no other", () => {
  expect(parse(jobOptionTable, "--priority=-5.0")).toEqual({ priority: -5 });
  expect(() => parse(jobOptionTable, "--priority 1.5")).toThrow("--priority must be a whole number");
});

test("a switch takes no value, a list of names takes commas, and a list of objects takes JSON", () => {
  const flag = { value: "text", help: "" };
  const table = tableOf({
    isOn: { type: "boolean", flag: { help: "" } },
    labels: { type: "list", of: { type: "name" }, max: 2, flag },
    pairs: { type: "list", of: { type: "object", fields: tableOf({ a: { type: "name" } }) }, max: 2, flag },
  });
  expect(parse(table, '--is-on --labels a,b --pairs [{"a":"b"}]')).toEqual({
    isOn: true,
    labels: ["a", "b"],
    pairs: [{ a: "b" }],
  });
});
