import { readFileSync } from "node:fs";
import { join } from "node:path";
import { limits } from "@evenkeel/core";
import { repositoryRoot } from "@evenkeel/test-support";
import { expect, test } from "vitest";

const units = { "": 1, KiB: 2 ** 10, MiB: 2 ** 20, s: 1_000, hours: 3_600_000, days: 86_400_000 };

test("docs/limits.md gives every key of limits with its value, and no other", () => {
  const page = readFileSync(join(repositoryRoot, "docs/limits.md"), "utf8");
  const rows = [...page.matchAll(/^\| `(\w+)` +\| ([\d,.]+) ?(\w*) +\|/gm)];
  const stated = rows.map(([, name, amount, unit]) => [
    name,
    Number(amount.replaceAll(",", "")) * units[unit],
  ]);

  expect(Object.fromEntries(stated)).toEqual(limits);
});
