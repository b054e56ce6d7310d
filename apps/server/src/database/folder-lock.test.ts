import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { spawnTs } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { tempFolder } from "../fixtures/command.js";
import { lockFolder } from "./folder-lock.js";

test("a lock holds while its process lives, even frozen, and does not survive kill -9", async () => {
  const folder = join(tempFolder(), "longer-than-a-socket-path-may-be".repeat(4));
  mkdirSync(folder);
  const holder = spawnTs(new URL("../fixtures/hold-lock.ts", import.meta.url), [folder]);
  await holder.waitForOutput("locked");
  holder.kill("SIGSTOP");
  await expect(lockFolder(folder)).rejects.toThrow("is in use by another evenkeel process");

  await holder.stop();
  (await lockFolder(folder)).release();
  expect(readdirSync(folder)).toEqual([]);
});

test("contenders that start together never both win", async () => {
  const folder = tempFolder();
  const results = await Promise.allSettled(Array.from({ length: 10 }, () => lockFolder(folder)));
  const winners = results.filter(({ status }) => status === "fulfilled");
  expect(winners.length).toBeLessThanOrEqual(1);
  winners[0]?.value.release();
  expect(readdirSync(folder)).toEqual([]);
});
