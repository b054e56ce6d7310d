import { postgresUrl } from "@evenkeel/test-support";
import pg from "pg";
import { expect, test } from "vitest";
import { evenkeel } from "../fixtures/command.js";
import { describeReport, judge } from "./report.js";

test("G5: the demo measures fair shares with real workers, and leaves no schema behind", async () => {
  const demo = evenkeel(["demo", "--json", "--database-url", postgresUrl()]);
  expect((await demo.exited).code, demo.output).toBe(0);
  expect(demo.stderrText).toContain("█ 100%");
  const report = JSON.parse(demo.stdoutText);
  expect(report.tiers.map(({ weight }) => weight)).toEqual([1, 2, 4, 8, 16]);
  expect(describeReport(report)).toMatch(/diamond +16 +51\.6% +\d\d\.\d%/);

  const client = new pg.Client(postgresUrl());
  await client.connect();
  const found = await client.query("select 1 from pg_namespace where nspname like $1", [
    `evenkeel_demo_%_${demo.pid}`,
  ]);
  await client.end();
  expect(found.rows).toEqual([]);
}, 200_000);

test("the demo fails when a share is off, or the quiet tenant waits behind the flood", () => {
  const tier = { tier: "free", entitled: 0.5, measured: 0.52 };
  const quiet = { waitMs: 30, fifoMs: 6_000 };
  expect(judge([tier], quiet).ok).toBe(true);
  expect(judge([{ ...tier, measured: 0.4 }], quiet).ok).toBe(false);
  expect(judge([tier], { ...quiet, waitMs: 6_000 }).ok).toBe(false);
});
