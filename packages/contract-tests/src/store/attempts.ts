import { limits } from "@evenkeel/core";
import { expect } from "vitest";
import { failure, idsOf, leaseMs, only, reportOf, type StoreTest } from "./harness.js";

export function attemptCases(test: StoreTest): void {
  test("G7: a job runs once with its exact input, and each change has its event", async (h) => {
    const input = '{"z":"\\u0000 \\"quoted\\" \\\\","a":1.50}';
    const id = await h.add({ input, trace: { traceparent: "00-1-2-01" } });
    const job = only(await h.start());
    expect(job).toMatchObject({ jobId: id, attempt: 1, input, trace: { traceparent: "00-1-2-01" } });
    await h.store.advanceClock(50);
    await h.finish([job], { type: "succeeded", output: '{"ok":true}' }, 40);
    expect(await h.status(id)).toMatchObject({ state: "succeeded", output: { ok: true }, costMs: 40 });
    expect(await h.events(id)).toMatchObject([
      { seq: 1, state: "ready", attempt: 0 },
      { seq: 2, state: "running", attempt: 1 },
      { seq: 3, state: "succeeded", ended: { outcome: "succeeded", slotMs: 40, cpuMs: null } },
    ]);
    expect(await h.start()).toEqual([]);
  });

  test("a large input reaches its worker, whether or not the job had to wait", async (h) => {
    const input = JSON.stringify("x".repeat(300_000));
    await h.add({ input });
    await h.intake();
    await h.add({ input });
    expect((await h.start()).map((job) => job.input === input)).toEqual([true, true]);
  });

  test("a delayed job starts when it is due, and the round says when that is", async (h) => {
    const id = await h.add({ delayMs: 60_000 });
    expect(await h.start()).toEqual([]);
    const { nextDueMs } = await h.store.rounds.run({ leaseMs });
    expect(nextDueMs).toBeGreaterThan(30_000);
    expect(nextDueMs).toBeLessThanOrEqual(60_000);
    await h.store.advanceClock(60_000);
    expect(idsOf(await h.start())).toEqual([id]);
  });

  test("G1: failures back off, and the last one fails the job", async (h) => {
    const id = await h.add({ maxAttempts: 3, backoff: { initialMs: 100_000, factor: 2, maxMs: 1e9 } });
    for (const delayMs of [100_000, 200_000]) {
      await h.finish([only(await h.start())], failure());
      await h.store.advanceClock(delayMs * 0.8);
      expect(await h.start()).toEqual([]);
      await h.store.advanceClock(delayMs * 0.45);
    }
    await h.finish([only(await h.start())], failure("the last straw"));
    const status = await h.status(id);
    expect(status).toMatchObject({
      state: "failed",
      attempt: 3,
      failures: 3,
      reason: { code: "attempts_exhausted" },
    });
    expect(status.errors.map(({ message }) => message)).toEqual(["it broke", "it broke", "the last straw"]);
  });

  test("only the latest errors are kept", async (h) => {
    const id = await h.add({ maxAttempts: 22, backoff: { initialMs: 0, factor: 2, maxMs: 0 } });
    for (let attempt = 1; attempt <= 22; attempt++) await h.finish(await h.start(), failure());
    expect((await h.status(id)).errors.map(({ attempt }) => attempt)).toEqual(
      Array.from({ length: limits.errorsKept }, (_, index) => index + 3),
    );
  });

  test("a snooze and a hand-back are no failure, and a discard is not retried", async (h) => {
    const id = await h.add({ maxAttempts: 1 });
    await h.finish([only(await h.start())], { type: "returned" });
    await h.finish([only(await h.start())], { type: "snoozed", delayMs: 60_000 });
    expect(await h.status(id)).toMatchObject({
      state: "scheduled",
      failures: 0,
      reason: { code: "snoozed" },
    });
    await h.store.advanceClock(60_000);
    await h.finish([only(await h.start())], { type: "discarded", message: "no such report" });
    expect(await h.status(id)).toMatchObject({
      state: "failed",
      attempt: 3,
      reason: { code: "discarded", message: "no such report" },
    });
  });

  test("a job that no worker knows goes back with no failure, and fails after a day of that", async (h) => {
    const id = await h.add({ maxAttempts: 1 });
    await h.finish(await h.start(), { type: "unknown_handler" });
    expect(await h.status(id)).toMatchObject({
      state: "scheduled",
      failures: 0,
      reason: { code: "unknown_handler" },
    });
    await h.store.advanceClock(limits.unknownHandlerMs);
    await h.finish(await h.start(), { type: "unknown_handler" });
    expect(await h.status(id)).toMatchObject({ state: "failed", reason: { code: "unknown_handler" } });
  });

  test("a manual retry resets failures, and never attempt", async (h) => {
    const id = await h.add({ maxAttempts: 1 });
    const first = await h.start();
    expect(await h.store.changes.retry([id])).toEqual([]);
    await h.finish(first, failure());
    expect(await h.store.changes.retry([id, "no such id"])).toEqual([id]);
    expect(only(await h.start())).toMatchObject({ attempt: 2, failures: 0 });
    expect(await h.finish(first)).toEqual(["stale"]);
  });

  test("a cancel ends a waiting job at once, even before intake", async (h) => {
    const taken = await h.addAll([{}, { delayMs: 60_000 }]);
    await h.intake();
    const [arrived = "", kept] = await h.addMany(2);
    expect(await h.store.changes.cancel([...taken, arrived])).toEqual([...taken, arrived]);
    await h.store.advanceClock(60_000);
    expect(idsOf(await h.start())).toEqual([kept]);
    expect((await h.events(arrived)).map(({ state }) => state)).toEqual(["ready", "cancelled"]);
    expect(await h.store.tenants.get("acme")).toMatchObject({ backlog: 0, running: 1 });
  });

  test("a cancel of a running job is a request, and a failure after it ends the job cancelled", async (h) => {
    const id = await h.add();
    const running = await h.start();
    await h.store.changes.cancel([id]);
    expect(await h.store.rounds.cancelRequests(["worker"])).toEqual([
      { jobId: id, attempt: 1, workerId: "worker" },
    ]);
    expect(await h.report(running)).toEqual(["cancelled"]);
    expect(await h.stateOf(id)).toBe("running");
    await h.finish(running, failure());
    expect(await h.status(id)).toMatchObject({ state: "cancelled", reason: { code: "requested" } });
  });

  test("G8: one bad report fails one job, and never its round", async (h) => {
    await h.addMany(4, { maxAttempts: 1 });
    const started = await h.start();
    const fields = [
      { outcome: failure("a \0 and a \ud800"), slotMs: Number.NaN, cpuMs: -5 },
      { outcome: { type: "succeeded", output: "{not json \0" } },
      { outcome: { type: "succeeded", output: JSON.stringify("x".repeat(limits.outputBytes)) } },
      { outcome: { type: "succeeded" }, slotMs: Infinity, progress: "\0" },
    ] as const;
    const reports = started.map((job, index) => reportOf(job, fields[index]));
    const stray = { jobId: "'; --\0", attempt: 1, workerId: "worker", slotMs: 0 };
    const { verdicts } = await h.store.rounds.run({ leaseMs, reports: [stray, ...reports] });
    expect(verdicts).toEqual(["stale", "applied", "applied", "applied", "applied"]);
    const statuses = await Promise.all(idsOf(started).map(h.status));
    expect(statuses.map(({ state }) => state)).toEqual(["failed", "failed", "failed", "succeeded"]);
    expect(statuses[0]?.errors[0]?.message).toBe("a \\u0000 and a \ufffd");
    expect(statuses[3]?.costMs).toBeLessThan(60_000);
  });

  test("finished work is not run again because of its output", async (h) => {
    await h.addMany(3);
    const started = await h.start();
    const outcomes = [
      { type: "succeeded", outputOmitted: "It was a stream.\0" },
      { type: "failed", kind: "error", name: "ZodError", message: "no url", invalidOutput: true },
      { type: "succeeded", output: "{not json" },
    ] as const;
    await h.store.rounds.run({
      leaseMs,
      reports: started.map((job, index) => reportOf(job, { outcome: outcomes[index] })),
    });
    expect(await Promise.all(idsOf(started).map(h.status))).toMatchObject([
      {
        state: "succeeded",
        output: null,
        reason: { code: "output_omitted", message: "It was a stream.\\u0000" },
      },
      { state: "failed", reason: { code: "invalid_output" }, errors: [{ message: "no url" }] },
      { state: "failed", reason: { code: "invalid_output" }, errors: [{ name: "InvalidOutput" }] },
    ]);
  });

  test("the error filter finds an error as it is displayed and by its causes, but not by its frames", async (h) => {
    await h.add();
    const stack = [
      "TypeError: fetch failed",
      "    at listOnTimeout (timers.js:1:1)",
      "Caused by: Error: other side closed",
      "    at onTimeout (socket.js:1:1)",
      "Details: code ECONNRESET",
    ].join("\n");
    await h.finish(await h.start(), {
      type: "failed",
      kind: "error",
      name: "TypeError",
      message: "fetch failed",
      stack,
    });
    const texts = ["TypeError: fetch failed", "other side", "econnreset", "timeout"];
    expect(await Promise.all(texts.map((error) => h.store.jobs.count({ error })))).toEqual([1, 1, 1, 0]);
  });

  test("a job is charged the larger of its slot and CPU time, or its CPU time on that meter", async (h) => {
    await h.addMany(3);
    const started = await h.start();
    await h.store.advanceClock(1_000);
    const usages = [
      ["slot", 100],
      ["slot", 900],
      ["cpu", 100],
    ] as const;
    for (const [index, [meter, cpuMs]] of usages.entries()) {
      const reports = started
        .slice(index, index + 1)
        .map((job) => reportOf(job, { slotMs: 500, cpuMs, outcome: { type: "succeeded" } }));
      await h.store.rounds.run({ leaseMs, meter, reports });
    }
    const statuses = await Promise.all(idsOf(started).map(h.status));
    expect(statuses.map(({ costMs }) => costMs)).toEqual([500, 900, 100]);
    await h.store.advanceClock(3_600_000);
    expect((await h.store.tenants.get("acme"))?.recentUsageMs).toBeCloseTo(750, -1.5);
  });

  test("a job that ran out of memory moves up a size only when a worker can take it there", async (h) => {
    const id = await h.add({ backoff: { initialMs: 0, factor: 2, maxMs: 0 } });
    const oom = { type: "failed", kind: "oom", name: "OutOfMemory", message: "" } as const;
    await h.finish(await h.start(), oom);
    expect((await h.status(id)).size).toBe("sm");
    const worker = { id: "md", kind: "worker", host: "box", pid: 1, size: "md", slots: 1 } as const;
    await h.store.processes.beat([{ ...worker, queues: ["default"] }], 600_000);
    await h.finish(await h.start(), oom);
    expect(await h.start(1, { size: "sm" })).toEqual([]);
    expect(only(await h.start(1, { size: "md" })).size).toBe("md");
  });
}
