import { expect } from "vitest";
import { failure, type RouteTest } from "./harness.js";

export function onFailureCases(test: RouteTest): void {
  test("onFailure is submitted once for each failure for good, even at a full backlog", async (harness) => {
    const { service, store, add, start, finish } = harness;
    const jobId = await add({ maxAttempts: 2, onFailure: { name: "alert", queue: "mail", maxAttempts: 9 } });
    await finish(await start(), failure("first"));
    expect(await service.jobs.count({ name: "alert" })).toBe(0);
    await store.advanceClock(60_000);
    const last = await start();
    await add({ delay: "1h" });
    await service.tenants.set("acme", { maxBacklog: 1 });
    await finish(last, failure("second"));
    await finish(last, failure("a repeat"));
    const input = { jobId, name: "report", error: { name: "TypeError", message: "second", kind: "error" } };
    const alert = { name: "alert", tenant: "acme", queue: "mail", maxAttempts: 9 };
    expect(await start()).toMatchObject([{ ...alert, input: JSON.stringify(input) }]);
  });

  test("onFailure fires for a discard and a dead worker, and not for a success or a cancel", async (harness) => {
    const { service, store, add, start, finish } = harness;
    const options = { maxAttempts: 1, onFailure: "alert" };
    await add(options);
    await finish(await start());
    await service.cancel(await add(options));
    await add(options);
    await finish(await start(), { type: "discarded", message: "no such file" });
    await add(options);
    expect((await start()).map(({ name }) => name)).toEqual(["alert", "report"]);
    await store.advanceClock(3_600_000);
    await store.rounds.reap();
    expect((await service.jobs.list({ name: "alert" })).jobs).toMatchObject([
      { input: { error: { name: "discarded", message: "no such file" } } },
      { input: { error: { kind: "lost" } } },
    ]);
  });
}
