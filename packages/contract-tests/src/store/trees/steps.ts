import { limits, type NewStep } from "@evenkeel/core";
import { expect } from "vitest";
import { failure, idsOf, leaseMs, only } from "../harness.js";
import type { TreeTest } from "./tree-harness.js";

const step = (name: string, value?: string) => ({ kind: "step", name, value }) as const;
const nap = { kind: "sleep", name: "nap", delayMs: 60_000 } as const;
const atOnce = { backoff: { initialMs: 0, factor: 2, maxMs: 0 } };

export function stepCases(test: TreeTest): void {
  test("G2: a step's first write stands, and only the lease's holder may write", async (h) => {
    const first = await h.startOne(atOnce);
    const text = '{"b": 1, "a":"\\u0000 \\\\ \' é"}';
    expect(await h.steps.put(first, step("a", text))).toMatchObject({ step: { value: text, attempt: 1 } });
    expect(await h.steps.put(first, step("a", "2"))).toMatchObject({ step: { value: text } });
    expect(await h.put(first, step("nothing"))).toBeUndefined();
    expect(await h.steps.put({ ...first, workerId: "other" }, step("b", "1"))).toEqual({ type: "stale" });

    await h.store.advanceClock(leaseMs + 1);
    await h.store.rounds.reap();
    expect(await h.steps.put(first, step("b", "1"))).toEqual({ type: "stale" });
    const second = only(await h.start());
    expect(await h.steps.put(first, step("b", "1"))).toEqual({ type: "stale" });
    expect(await h.put(second, step("b", "3"))).toBe(3);
    const rivals = await Promise.all(
      ["1", "2", "3", "4", "5"].map((value) => h.put(second, step("c", value))),
    );
    expect(new Set(rivals).size).toBe(1);
    expect(await h.steps.read(first.jobId, { limit: 10 })).toMatchObject({
      steps: [
        { name: "a", value: text },
        { name: "nothing" },
        { name: "b", value: "3", attempt: 2 },
        { name: "c" },
      ],
      next: null,
    });
    expect(await h.steps.read("no such job", { limit: 10 })).toBeNull();
    expect(await h.steps.read(await h.add(), { limit: 10 })).toEqual({ steps: [], next: null });
  });

  test("steps are read in pages that are bounded in count and in bytes", async (h) => {
    const job = await h.startOne();
    const names = Array.from({ length: 25 }, (_, n) => `${n}`);
    const large = JSON.stringify("x".repeat(600_000));
    await Promise.all(names.map((name, n) => h.put(job, step(name, n < 5 ? large : name))));
    const seen: string[] = [];
    for (let after: string | undefined, more = true; more; ) {
      const { steps = [], next = null } = (await h.steps.read(job.jobId, { after, limit: 7 })) ?? {};
      expect(steps.length).toBeLessThanOrEqual(7);
      expect(JSON.stringify(steps).length).toBeLessThan(limits.frameBytes / 2);
      seen.push(...steps.map(({ name }) => name));
      [after, more] = [next ?? undefined, next !== null];
    }
    expect(seen.toSorted()).toEqual(names.toSorted());
  });

  test("a step that can never be stored is refused by its name, and costs no other step", async (h) => {
    const job = await h.startOne();
    const refused: [NewStep, string][] = [
      [step("broken", "{"), "invalid_input"],
      [step("huge", JSON.stringify("x".repeat(limits.stepBytes))), "too_large"],
      [step("nul\0"), "invalid_input"],
      [{ ...nap, delayMs: Number.NaN }, "invalid_input"],
      [{ kind: "waitFor", name: "late", timeoutMs: -1 }, "invalid_input"],
    ];
    const good = h.put(job, step("good", "1"));
    for (const [bad, code] of refused) {
      const message = expect.stringContaining(bad.name.slice(0, 3));
      await expect(h.steps.put(job, bad)).rejects.toMatchObject({ code, message });
    }
    expect(await good).toBe(1);
    expect((await h.steps.read(job.jobId, { limit: 10 }))?.steps).toHaveLength(1);
  });

  test("a sleep is no failure, ends at the time that it first fixed, and keeps the job's place", async (h) => {
    const job = await h.startOne({ maxAttempts: 1 });
    await h.park(job, nap);
    const status = await h.status(job.jobId);
    expect(status).toMatchObject({
      state: "scheduled",
      failures: 0,
      reason: { code: "sleeping", key: "nap" },
    });
    expect((await h.events(job.jobId)).at(-1)).toMatchObject({ ended: { outcome: "waiting" } });
    await h.addMany(3);
    await h.store.advanceClock(50_000);
    await h.intake();
    expect(await h.stateOf(job.jobId)).toBe("scheduled");
    await h.store.advanceClock(10_001);
    const again = only(await h.start(1));
    expect(again).toMatchObject({ jobId: job.jobId, attempt: 2, failures: 0 });
    expect(await h.steps.put(again, nap)).toMatchObject({
      step: { untilMs: status.reason?.until?.getTime() },
    });
    await h.put(again, { kind: "sleep", name: "past", untilMs: 0 });
    await h.put(again, { kind: "sleep", name: "none", delayMs: 0 });
  });

  test("a waiting job holds no slot of its cap, no permit and no place in its lock's line", async (h) => {
    await h.store.tenants.set("acme", { cap: 1 });
    const keys = {
      lock: { key: "a", scope: "tenant", mode: "ordered" },
      concurrency: { key: "b", limit: 1, scope: "tenant", onConflict: "block" },
    } as const;
    const job = await h.startOne(keys);
    const [second, third] = await h.addMany(2, keys);
    await h.park(job, nap);
    const running = await h.start();
    expect(idsOf(running)).toEqual([second]);
    await h.addMany(2);
    await h.store.advanceClock(60_001);
    await h.intake();
    await h.finish(running);
    expect(idsOf(await h.start())).toEqual([job.jobId]);
    expect(await h.stateOf(third ?? "")).toBe("blocked");
  });

  test("neither a queueing twin nor onConflict ends a job that has waited", async (h) => {
    const keys = {
      ...atOnce,
      queueingLock: { key: "a", onConflict: "keep" },
      concurrency: { key: "b", limit: 1, scope: "tenant", onConflict: "discard" },
    } as const;
    const job = await h.startOne(keys);
    const twin = await h.add({ name: "parent", ...keys });
    await h.park(job, nap);
    const running = await h.start();
    expect(idsOf(running)).toEqual([twin]);
    const later = await h.add({ name: "parent", queueingLock: keys.queueingLock, delayMs: 1e9 });
    await h.store.advanceClock(60_001);
    expect(await h.start()).toEqual([]);
    expect(await h.status(job.jobId)).toMatchObject({ state: "blocked", reason: { code: "lock_held" } });
    await h.finish(running);
    await h.finish(await h.start(), failure());
    expect(only(await h.start())).toMatchObject({ jobId: job.jobId, attempt: 3 });
    expect(await h.stateOf(later)).toBe("scheduled");
  });

  test("runNow ends a sleep, and leaves the timeout of a waitFor alone", async (h) => {
    const review = { kind: "waitFor", name: "review", timeoutMs: 90_000 } as const;
    const job = await h.startOne();
    await h.park(job, nap, review);
    expect(await h.store.changes.runNow?.([job.jobId])).toEqual([job.jobId]);
    const again = only(await h.start());
    await h.put(again, nap);
    await h.park(again, review);
    expect(await h.store.changes.runNow?.([job.jobId])).toEqual([]);
    expect(await h.start()).toEqual([]);
  });

  test("a pause of its type does not end a job's wait, and holds it afterwards", async (h) => {
    const job = await h.startOne();
    await h.park(job, { kind: "waitFor", name: "go" });
    for (const paused of [true, false, true]) {
      await h.store.jobTypes?.setPaused("parent", paused);
      expect(await h.start()).toEqual([]);
    }
    await h.steps.notify({ jobId: job.jobId, name: "go" });
    if (h.store.jobTypes) expect(await h.start()).toEqual([]);
    await h.store.jobTypes?.setPaused("parent", false);
    expect(idsOf(await h.start())).toEqual([job.jobId]);
  });

  test("a wait ends a job that was asked to stop or runs at most once, and one that cannot end is a failure", async (h) => {
    const stopping = await h.startOne();
    await h.store.changes.cancel([stopping.jobId]);
    await h.park(stopping, nap);
    expect(await h.stateOf(stopping.jobId)).toBe("cancelled");

    const once = await h.startOne({ atMostOnce: true });
    await h.park(once, nap);
    expect(await h.status(once.jobId)).toMatchObject({ state: "failed", reason: { code: "at_most_once" } });

    for (const waits of [[], [{ kind: "sleep", name: "endless" }], [{ kind: "join", name: "\0" }]] as const) {
      const job = await h.startOne({ maxAttempts: 1 });
      await h.finish([job], { type: "waiting", waits });
      expect(await h.status(job.jobId)).toMatchObject({ state: "failed", errors: [{ name: "InvalidWait" }] });
    }
  });
}
