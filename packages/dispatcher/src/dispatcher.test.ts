import { createHook } from "node:async_hooks";
import { EvenkeelError, limits } from "@evenkeel/core";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, openStore, until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { finished, heartbeat, openStream, override, startRig } from "./fixtures/rig.js";
import { createDispatcher } from "./index.js";

test("bad settings are refused by name", async () => {
  const store = await openStore();
  for (const [options, message] of [
    [{ store: undefined }, /^store must be/],
    [{ leas: "1s" }, /Did you mean "lease"/],
    [{ lease: "30" }, /^lease must be a duration/],
    [{ pollInterval: 0 }, /^pollInterval must be/],
    [{ meter: "wall" }, /^meter must be one of/],
    [{ onDemand: ["md"] }, /^onDemand\[0\] must be/],
    [{ onDemand: [{ queue: "mail", size: "xl" }] }, /^onDemand\[0\].size must be one of/],
    [{ retention: { fail: "1d" } }, /"retention.fail".*Did you mean "failed"/],
    [{ retention: { events: -1 } }, /^retention.events must be/],
  ]) {
    expect(() => createDispatcher({ store, ...options })).toThrow(
      expect.objectContaining({ code: "invalid_config", message: expect.stringMatching(message) }),
    );
  }
});

test("sinks that could not be served are refused before the start", async () => {
  const store = await openStore();
  const sink = { name: "s", deliver: async () => {} };
  for (const [sinks, field] of [
    [sink, "sinks"],
    [[sink, sink], "sinks[1].name"],
    [[{ name: "s" }], "sinks[0]"],
    [[{ ...sink, batchSize: 0 }], "sinks[0].batchSize"],
  ]) {
    expect(() => createDispatcher({ store, sinks })).toThrow(
      expect.objectContaining({ code: "invalid_config", field }),
    );
  }
});

test("150 slots run on a pool of 5, and a pool too small to work is refused with both numbers", async () => {
  const sink = { name: "sink", deliver: async () => {} };
  const { join, submit, service } = await startRig({
    store: await openStore({ poolSize: 5 }),
    sinks: [sink],
  });
  const worker = await join({ slots: 150 });
  await submit(150);
  const jobs = await worker.take(150);
  await worker.acked(worker.send(...jobs.map((job) => finished(job))));
  expect(await service.jobs.count({ state: "succeeded" })).toBe(150);

  const cramped = createDispatcher({ store: await openStore({ poolSize: 2 }) });
  await expect(cramped.start()).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringMatching(/\b2\b.*\b[3-5]\b|\b[3-5]\b.*\b2\b/),
  });
});

test("a worker is turned away before the start and after the stop", async () => {
  const dispatcher = createDispatcher({ store: await openStore() });
  const early = openStream(dispatcher);
  expect(early.closed).toBeUndefined();
  expect((await until(() => early.closed)).message).toMatch(/start\(\)/);

  await dispatcher.start();
  await dispatcher.stop();
  const late = openStream(dispatcher);
  expect(await until(() => late.closed)).toMatchObject({ code: "unavailable" });
  await expect(dispatcher.start()).rejects.toThrow(/has been stopped/);
});

test("a stop commits waiting reports, keeps leases, unregisters and leaves no timer", async () => {
  const store = await openStore();
  const timers = new Map();
  const hook = createHook({
    init(id, type) {
      const stack = type === "Timeout" ? new Error().stack : "";
      // Whoever called setTimeout, past the frames of the hook and of Node itself.
      const caller = stack
        .split("\n")
        .slice(2)
        .find((line) => !line.includes("node:"));
      if (/packages\/(dispatcher|core)\/src/.test(caller)) timers.set(id, caller);
    },
    destroy: (id) => timers.delete(id),
  }).enable();
  atTestEnd(() => hook.disable());
  const { join, submit, dispatcher } = await startRig({ store, lease: "10m" });
  await dispatcher.listen({ port: 0 });
  const worker = await join();
  await submit(2);
  const [done, running] = await worker.take(2);
  expect(timers.size).toBeGreaterThan(5);

  worker.send();
  worker.send(finished(done));
  await dispatcher.stop();

  expect(worker.closed).toMatchObject({ code: "unavailable" });
  expect(await store.jobs.get(done.jobId)).toMatchObject({ state: "succeeded" });
  expect(await store.jobs.get(running.jobId)).toMatchObject({ state: "running", attempt: 1 });
  expect((await store.processes.list()).filter(({ kind }) => kind === "dispatcher")).toEqual([]);
  await until(() => timers.size === 0, { timeoutMs: 100, message: () => [...timers.values()].join() });
});

test("a dead worker is pruned, and its job fails as lost and runs again", async () => {
  const { join, submit, service, store } = await startRig({ lease: "6s", pollInterval: "100ms" });
  const worker = await join();
  const [id] = await submit(1, { backoff: { initial: 1 } });
  await worker.take();
  await until(async () => (await service.processes.list()).length === 2);
  worker.drop();
  await store.advanceClock(7_000);

  await until(async () => (await service.status(id)).state === "ready");

  expect(await service.status(id)).toMatchObject({
    failures: 1,
    errors: [{ kind: "lost", workerId: worker.id }],
  });
  await until(async () => (await service.processes.list()).map(({ kind }) => kind).join() === "dispatcher");
});

test("after an outage the reaper lets heartbeats in first", async () => {
  const { join, submit, store, service, hooks, dispatcher } = await startRig({ lease: "6s" });
  const [alive, dead] = [await join(), await join()];
  await submit(2);
  const [[kept], [orphan]] = [await alive.take(), await dead.take()];

  hooks.around = () => Promise.reject(new EvenkeelError("unavailable", "The database is down."));
  alive.send(heartbeat(kept));
  await until(() => !dispatcher.isHealthy);
  await store.advanceClock(60_000);
  let recoveredAt = 0;
  hooks.around = (run) => {
    recoveredAt ||= performance.now();
    return run();
  };

  await until(async () => (await service.status(orphan.jobId)).failures === 1);
  expect(performance.now() - recoveredAt).toBeGreaterThan(1_000);
  expect(await service.status(kept.jobId)).toMatchObject({ state: "running", failures: 0 });
});

test("a schedule fires at its tick, with no poll", async () => {
  const { join, service, dispatcher } = await startRig({ lease: "10m" });
  await service.schedules.set({ tenant: "acme", key: "tick", name: "job", cron: "* * * * * *" });
  await dispatcher.runOnce();

  const [first, second] = await (await join()).take(2);

  expect(second.scheduledForMs).toBeGreaterThan(first.scheduledForMs);
});

test("retention keeps succeeded jobs for 7 days and failed ones for 30", async () => {
  const { join, submit, store, dispatcher } = await startRig();
  const worker = await join();
  const ids = await submit(2);
  const [good, bad] = await worker.take(2);
  await worker.acked(worker.send(finished(good), finished(bad, { type: "discarded", message: "No." })));
  const statesAfter = async (days) => {
    await store.advanceClock(days * 86_400_000);
    await dispatcher.runOnce();
    return Promise.all(ids.map(async (id) => (await store.jobs.get(id))?.state));
  };

  expect(await statesAfter(6)).toEqual(["succeeded", "failed"]);
  expect(await statesAfter(2)).toEqual([undefined, "failed"]);
  expect(await statesAfter(23)).toEqual([undefined, undefined]);
});

test("the loops remove old jobs and a deleted tenant's, and relay events, by themselves", async () => {
  const events = [];
  const sinks = [{ name: "list", deliver: async (batch) => void events.push(...batch) }];
  const { submit, service, store } = await startRig({ sinks, retention: { cancelled: "100ms" } });
  const [[old], [doomed], [kept]] = [await submit(), await submit(1, { tenant: "gone" }), await submit()];
  await until(() => events.length === 3);

  // The service would read the job again afterwards, by when it may be gone.
  await store.changes.cancel([old]);
  await service.tenants.delete("gone");

  await until(async () => !(await store.jobs.get(old)) && !(await store.jobs.get(doomed)));
  expect(await store.jobs.get(kept)).toMatchObject({ state: "ready" });
});

test.each([
  ["count", limits.submitsInFlight, "1"],
  ["bytes", Math.floor(limits.submitBytesInFlight / 1_000_514), JSON.stringify("x".repeat(1_000_000))],
])(
  "past the %s of submits in flight, submits are refused and heartbeats get through",
  async (_by, fit, inputJson) => {
    const real = await openStore();
    const stuck = [];
    let isStuck = false;
    const submit = (...args) =>
      isStuck ? new Promise((resolve) => stuck.push(resolve)) : real.submits.submit(...args);
    const rig = await startRig({ store: override(real, { submits: { submit } }), logger: silentLogger });
    const worker = await rig.join();
    await rig.submit();
    const [job] = await worker.take();

    isStuck = true;
    const admitted = Array.from({ length: fit }, () => rig.submit(1, { inputJson }));
    await expect(rig.submit(1, { inputJson })).rejects.toMatchObject({ code: "unavailable" });
    await worker.acked(worker.send(heartbeat(job)));
    expect(stuck).toHaveLength(fit);

    isStuck = false;
    for (const release of stuck) release([]);
    await Promise.all(admitted);
    expect(await rig.submit(1, { inputJson })).toHaveLength(1);
  },
);
