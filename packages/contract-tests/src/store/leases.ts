import { expect } from "vitest";
import { idsOf, leaseMs, only, reportOf, type StoreTest } from "./harness.js";

const atOnce = { initialMs: 0, factor: 2, maxMs: 0 };

export function leaseCases(test: StoreTest): void {
  test("G2: after a lease has expired and another worker has the job, the first one's reports change nothing", async (h) => {
    const id = await h.add({ backoff: atOnce, lock: { key: "k", scope: "tenant", mode: "ordered" } });
    const frozen = await h.start(1, { workerId: "frozen" });
    expect(await h.store.rounds.reap()).toMatchObject({ reaped: 0 });
    await h.store.advanceClock(leaseMs);
    expect(await h.store.rounds.reap()).toMatchObject({ reaped: 1 });
    expect(await h.store.rounds.reap()).toMatchObject({ reaped: 0 });
    const second = await h.start(1, { workerId: "second" });
    const [status, events] = [await h.status(id), await h.events()];
    expect(status).toMatchObject({ attempt: 2, failures: 1, errors: [{ kind: "lost", workerId: "frozen" }] });
    expect(status.costMs).toBeGreaterThan(0);
    expect(await h.report(frozen, { slotMs: 20_000 })).toEqual(["stale"]);
    expect(await h.finish(frozen)).toEqual(["stale"]);
    expect(await h.report(second, { workerId: "frozen", outcome: { type: "succeeded" } })).toEqual(["stale"]);
    expect([await h.status(id), await h.events()]).toEqual([status, events]);
    expect(await h.finish(second)).toEqual(["applied"]);
  });

  test("G2: a repeated Finished counts once, in the same round or a later one", async (h) => {
    const id = await h.add();
    const job = only(await h.start());
    await h.store.advanceClock(100);
    expect(await h.finish([job, job], { type: "succeeded" }, 80)).toEqual(["applied", "stale"]);
    expect(await h.finish([job], { type: "succeeded" }, 80)).toEqual(["stale"]);
    expect((await h.status(id)).costMs).toBe(80);
    expect(await h.events(id)).toHaveLength(3);
  });

  test("G2: when jobs finish just as the reaper looks, each has one outcome", async (h) => {
    await h.addMany(20, { backoff: atOnce });
    const started = await h.start();
    await h.store.advanceClock(leaseMs);
    const [early, { reaped }, late] = await Promise.all([
      h.finish(started.slice(0, 10)),
      h.store.rounds.reap(),
      h.finish(started.slice(10)),
    ]);
    const lost = started.filter((_, index) => [...early, ...late][index] === "stale");
    expect(lost).toHaveLength(reaped);
    expect(idsOf(await h.start()).sort()).toEqual(idsOf(lost).sort());
  });

  test("a heartbeat renews only the attempt that it names, and never shortens a lease", async (h) => {
    const [named = "", silent = ""] = await h.addMany(2);
    const beating = (await h.start()).slice(0, 1);
    await h.store.advanceClock(leaseMs / 2);
    await h.report(beating, { slotMs: 10_000, progress: '{"done":3}' });
    await h.store.rounds.run({ leaseMs: 1, reports: beating.map((job) => reportOf(job)) });
    await h.store.advanceClock(leaseMs / 2);
    await h.store.rounds.reap();
    expect(await h.status(named)).toMatchObject({ state: "running", costMs: 10_000, progress: { done: 3 } });
    expect(await h.status(silent)).toMatchObject({ failures: 1 });
  });

  test("past its deadline a lease is not renewed, and its expiry is a timeout", async (h) => {
    const id = await h.add({ timeoutMs: 10_000, maxAttempts: 1 });
    const running = await h.start();
    await h.store.advanceClock(leaseMs / 2);
    expect(await h.report(running)).toEqual(["timeout"]);
    expect(await h.stateOf(id)).toBe("running");
    await h.store.advanceClock(leaseMs / 2);
    await h.store.rounds.reap();
    expect(await h.status(id)).toMatchObject({ state: "failed", errors: [{ kind: "timeout" }] });
  });

  test("a Hello takes back what the worker does not hold, with no failure", async (h) => {
    const [, lost = ""] = await h.addMany(2);
    const held = (await h.start()).slice(0, 1);
    await h.store.rounds.run({ leaseMs, resumes: [{ workerId: "worker", session: 2, held }] });
    expect(await h.status(lost)).toMatchObject({ state: "ready", failures: 0 });
    expect(await h.finish(held)).toEqual(["applied"]);
  });

  test("G3: a late Hello takes back nothing from a newer stream", async (h) => {
    const id = await h.add();
    await h.start(1, { session: 3 });
    await h.store.rounds.run({ leaseMs, resumes: [{ workerId: "worker", session: 2, held: [] }] });
    expect(await h.stateOf(id)).toBe("running");
  });
}
