import { expect } from "vitest";
import { failure, type RouteTest, refused } from "./harness.js";

export function runNowCases(test: RouteTest): void {
  test("runNow ends a delay, a back-off and a snooze, and refuses a finished job", async (harness) => {
    const { service, add, start, finish } = harness;
    const id = await add({ delay: "1h", backoff: { initial: "1h" } });
    for (const outcome of [
      failure(),
      { type: "snoozed", delayMs: 3_600_000 },
      { type: "succeeded" },
    ] as const) {
      expect((await service.status(id)).state).toBe("scheduled");
      expect((await service.runNow(id)).state).toBe("ready");
      const started = await start();
      expect((await service.runNow(id)).state).toBe("running");
      await finish(started, outcome);
    }
    expect((await service.status(id)).failures).toBe(1);
    await refused(service.runNow(id), "conflict", "finished");
    await refused(service.runNow("nothing"), "not_found");
  });
}
