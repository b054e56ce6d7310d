import { createService } from "@evenkeel/core/service";
import { openStore } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { tempFile } from "../fixtures/command.js";
import { applyConfig, openSinks } from "./apply-config.js";
import { readConfig } from "./read-config.js";

const token = "0123456789abcdef";
const nightly = { tenant: "acme", key: "nightly", name: "report", cron: "30 2 * * *" };
const read = (content, env = {}) => readConfig(tempFile("evenkeel.jsonc", content), env);

test("a BOM, CRLF, comments and trailing commas read like a clean file, and secrets come from variables", () => {
  const text = `\uFEFF// settings\r\n{ /* one */ "tokens": [{ "token": { "env": "T" }, "role": "admin", },],\r\n"retention": { "failed": "1h" }, "preemptAfter": false, }`;
  expect(read(text, { T: `${token}\n` })).toMatchObject({
    tokens: [{ token, role: "admin" }],
    retention: { failed: 3_600_000 },
    preemptAfter: false,
  });
});

test.each([
  ['{\r\n"tiers": {} "tokens": []}', "Comma expected at line 2, column 13."],
  ['{"tokens": [], "tokens": []}', "tokens appears twice"],
  ["", "The file is empty"],
  [{ token: [] }, 'Did you mean "tokens"?'],
  [{ tiers: { gold: { weight: 0 } } }, "tiers.gold.weight must be"],
  [{ tiers: { gold: { wieght: 1 } } }, 'tiers.gold: Unknown option "wieght"'],
  [{ tokens: [{ token: "short", role: "admin" }] }, "tokens[0].token must be 16 or more"],
  [{ tokens: [{ token: { env: "UNSET" }, role: "admin" }] }, 'tokens[0].token names the variable "UNSET"'],
  [{ tokens: [{ token, role: "root" }] }, "tokens[0].role must be one of"],
  [{ tokens: [{ token, role: "admin", tenants: ["a"] }] }, "tokens[0].tenants is only for"],
  [{ tokens: Array(2).fill({ token, role: "admin" }) }, "tokens[1] has the same token as tokens[0]"],
  [{ tokens: [token] }, "tokens[0] must be an object."],
  [{ sinks: [{ type: "kafka", name: "k" }] }, "sinks[0].type must be one of"],
  [{ schedules: [{ ...nightly, size: "xl" }] }, "schedules[0].size must be one of"],
  [{ retention: { failed: "30" } }, "retention.failed must be a duration"],
  [{ preemptAfter: true }, "preemptAfter must be a duration"],
])("the mistake in %j is reported with its key, and with no token", (content, message) => {
  expect(() => read(content)).toThrow(message);
  expect(() => read(content)).not.toThrow(token);
});

test("a sink that cannot be used is reported with its key", async () => {
  const webhook = { type: "webhook", name: "app", url: "http://127.0.0.1/", secret: "hunter2" };
  await expect(openSinks(read({ sinks: [webhook] }), undefined)).rejects.toThrow(
    /jsonc: sinks\[0\]: A webhook's secret/,
  );
  await expect(openSinks(read({ sinks: [{ type: "redis", name: "r" }] }), undefined)).rejects.toThrow(
    "sinks[0].url",
  );
});

test("tiers and schedules are written at start, and a schedule that is not enabled is deleted", async () => {
  const service = createService(await openStore());
  await applyConfig(
    read({ tiers: { trial: { weight: 0.5, cap: 2 } }, schedules: [{ ...nightly, input: [1] }] }),
    service,
  );
  expect(await service.tiers.list()).toContainEqual(
    expect.objectContaining({ name: "trial", weight: 0.5, cap: 2 }),
  );
  expect(await service.schedules.get("acme", "nightly")).toMatchObject({ ...nightly, input: [1] });

  await expect(
    applyConfig(read({ schedules: [{ ...nightly, cron: "0 0 30 2 *" }] }), service),
  ).rejects.toThrow(/schedules\[0\].*cron/);

  const removal = read({ schedules: [{ tenant: "acme", key: "nightly", enabled: false }] });
  await applyConfig(removal, service);
  await applyConfig(removal, service);
  expect((await service.schedules.list()).schedules).toEqual([]);
});
