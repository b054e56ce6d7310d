import { type LogChunk, type LogStore, limits } from "@evenkeel/core";
import { expect } from "vitest";
import type { Harness, StoreTest } from "./harness.js";

const logsOf = (h: Harness) => h.store.logs as LogStore;

/** A chunk whose lines are numbered up to `through`. */
function chunk(jobId: string, attempt: number, through: number, count: number, padding = ""): LogChunk {
  const lines = Array.from({ length: count }, (_, index) => ({
    atMs: 5,
    level: "info" as const,
    message: `${attempt}.${through - count + index + 1}${padding}`,
  }));
  return { jobId, attempt, through, dropped: 0, lines };
}

export function logCases(test: StoreTest): void {
  test("a chunk that comes twice is stored once, and one for no job is skipped", async (h) => {
    const id = await h.add();
    await h.start();
    await logsOf(h).append([chunk(id, 1, 2, 2), chunk("no job", 1, 1, 1), chunk(id, 1, 2, 2)]);
    await logsOf(h).append([chunk(id, 1, 2, 2), { ...chunk(id, 1, 10, 1), dropped: 7 }]);
    const lines = [{ message: "1.1" }, { message: "1.2" }, { message: "1.10" }];
    expect(await logsOf(h).read(id)).toMatchObject({ lines, dropped: 7 });
  });

  test("a job keeps its newest lines over all attempts, and counts the rest once", async (h) => {
    const id = await h.add();
    await h.start();
    for (const attempt of [1, 2, 3]) {
      await logsOf(h).append([1, 2, 3, 4, 5, 6].map((n) => chunk(id, attempt, n * 100, 100)));
    }
    await logsOf(h).append([chunk(id, 2, 100, 100)]);
    const log = await logsOf(h).read(id);
    expect([log?.lines.length, log?.dropped]).toEqual([limits.logLines, 1_800 - limits.logLines]);
    expect([log?.lines[0]?.message, log?.lines.at(-1)?.message]).toEqual(["2.201", "3.600"]);
  });

  test("long lines are bounded by their bytes", async (h) => {
    const id = await h.add();
    await h.start();
    await logsOf(h).append(
      Array.from({ length: 40 }, (_, n) => chunk(id, 1, 5 * n + 5, 5, "x".repeat(8_000))),
    );
    const { lines = [], dropped = 0 } = (await logsOf(h).read(id)) ?? {};
    expect(lines.length + dropped).toBe(200);
    expect(lines.length * 8_000).toBeLessThanOrEqual(limits.logBytes);
    expect(lines.length).toBeGreaterThan(100);
  });

  test("fields that are no JSON object are shown as text", async (h) => {
    const id = await h.add();
    await h.start();
    const lines = ["{oops", "[1]"].map((fieldsJson) => ({
      atMs: 1,
      level: "info" as const,
      message: "",
      fieldsJson,
    }));
    await logsOf(h).append([{ ...chunk(id, 1, 2, 0), lines }]);
    expect((await logsOf(h).read(id))?.lines).toMatchObject([
      { fields: { value: "{oops" } },
      { fields: { value: "[1]" } },
    ]);
  });
}
