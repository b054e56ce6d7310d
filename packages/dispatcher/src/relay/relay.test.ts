import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, openStore, until } from "@evenkeel/test-support";
import { describe, expect, it, vi } from "vitest";
import { startRelay } from "./relay.js";

/** Adds one event for each of `count` new jobs. */
async function emit(store, count) {
  const client = createClient({ store });
  await client.submitMany(
    Array.from({ length: count }, () => ({ job: "noop", input: null, tenant: "acme" })),
  );
  await client.close();
  while ((await store.rounds.run({ leaseMs: 30_000 })).more);
}

function recorder(name, act = (_events, _signal, _span) => {}, options = {}) {
  const calls = [];
  const ids = [];
  const deliver = async (events, signal, span) => {
    calls.push(events.map(({ id }) => Number(id)));
    const reply = await act(events, signal, span);
    ids.push(...events.map(({ id }) => Number(id)));
    return reply;
  };
  return { name, deliver, calls, ids, ...options };
}

function relay(store, sinks, options = {}) {
  const started = startRelay({ store, sinks, owner: "a", leaseMs: 30_000, logger: silentLogger, ...options });
  atTestEnd(() => started.stop());
  return started;
}

const upTo = (last, first = 1) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const statusOf = async (store, name) => (await store.sinks.list()).find((sink) => sink.name === name);
const reaches = (store, name, cursor) =>
  until(async () => (await statusOf(store, name)).cursor === String(cursor));
const never = () => new Promise(() => {});

describe("the relay", () => {
  it("G7: sends old and new events in order and in batches, and its successor goes on from its cursor", async () => {
    const store = await openStore();
    await emit(store, 25);
    const sink = recorder("s", undefined, { batchSize: 10 });
    const first = relay(store, [sink]);
    await reaches(store, "s", 25);
    expect(sink.calls.map((ids) => ids.length)).toEqual([10, 10, 5]);
    await first.stop();
    expect(await statusOf(store, "s")).toMatchObject({ owner: null, lagEvents: 0 });

    relay(store, [sink], { owner: "b" });
    await emit(store, 5);
    await reaches(store, "s", 30);
    expect(sink.ids).toEqual(upTo(30));
  });

  it("G7: retries the same events, shows the error and the lag meanwhile, and then clears them", async () => {
    const store = await openStore();
    await emit(store, 3);
    let healthy = false;
    const sink = recorder("s", () => healthy || Promise.reject(new Error("far end\0 is down")));
    relay(store, [sink]);
    await until(async () => (await statusOf(store, "s")).lastError);
    await emit(store, 2);
    expect(await statusOf(store, "s")).toMatchObject({
      cursor: "0",
      lagEvents: 5,
      lastError: "far end is down",
    });
    healthy = true;
    await reaches(store, "s", 5);
    expect(new Set(sink.calls.map(String))).toEqual(new Set(["1,2,3", "4,5"]));
    expect(await statusOf(store, "s")).toMatchObject({ lagEvents: 0, lastError: null });
  });

  it("G8: lets more hung sinks than the pool has connections hold back neither rounds, a sink nor a stop", async () => {
    const store = await openStore({ poolSize: 5 });
    const hung = upTo(8).map((n) => recorder(`hung-${n}`, never));
    const healthy = recorder("healthy");
    const started = relay(store, [...hung, healthy]);
    await emit(store, 1);
    await until(() => hung.every(({ calls }) => calls.length > 0));
    await emit(store, 9);
    await reaches(store, "healthy", 10);
    expect(healthy.ids).toEqual(upTo(10));
    await started.stop();
    expect(await statusOf(store, "hung-1")).toMatchObject({ cursor: "0", owner: null, lastError: null });
  });

  it("keeps a sink from other replicas through a delivery that outlasts the lease", async () => {
    const store = await openStore();
    await emit(store, 1);
    const [slow, standby] = [recorder("s", () => sleep(3_000)), recorder("s")];
    relay(store, [slow], { leaseMs: 2_000 });
    await until(() => slow.calls.length);
    relay(store, [standby], { owner: "b", leaseMs: 2_000 });
    await reaches(store, "s", 1);
    expect([slow.ids, standby.calls]).toEqual([[1], []]);
  });

  it("G7: takes over from an owner that has died, once its claim runs out", async () => {
    const store = await openStore();
    await emit(store, 4);
    await store.sinks.claim("s", "dead", 60_000);
    await store.sinks.save("s", "dead", { cursor: "2" });
    const sink = recorder("s");
    relay(store, [sink], { leaseMs: 900 });
    await sleep(400);
    expect(sink.calls).toEqual([]);
    await store.advanceClock(61_000);
    await reaches(store, "s", 4);
    expect(sink.ids).toEqual([3, 4]);
  });

  it("aborts a delivery when another replica has taken the sink", async () => {
    const store = await openStore();
    await emit(store, 1);
    const signals = [];
    const sink = recorder("s", (_events, signal) => signals.push(signal) && never());
    relay(store, [sink], { leaseMs: 900 });
    await until(() => signals.length);
    await until(async () => {
      await store.advanceClock(1_000);
      return store.sinks.claim("s", "b", 600_000);
    });
    await until(() => signals[0].aborted);
    expect(await statusOf(store, "s")).toMatchObject({ owner: "b", cursor: "0" });
  });

  it("G7: replays from the cursor that an idle volatile sink returns, and keeps its memo", async () => {
    const store = await openStore();
    await emit(store, 4);
    const act = (events, _signal, { through, memo }) =>
      events.length === 0 && memo === null ? { cursor: "2", memo: "replayed" } : { cursor: through, memo };
    const sink = recorder("s", act, { volatile: true });
    const started = relay(store, [sink]);
    await until(() => sink.ids.length === 6);
    await reaches(store, "s", 4);
    await started.stop();
    expect(sink.ids).toEqual([1, 2, 3, 4, 3, 4]);
    expect(await store.sinks.claim("s", "b", 1_000)).toEqual({ cursor: "4", memo: "replayed" });
  });

  it("reports events that expired before they were sent, and goes on from the oldest", async () => {
    const store = await openStore();
    await emit(store, 3);
    await store.advanceClock(60_000);
    const dayMs = 86_400_000;
    await store.upkeep.retain({ succeeded: dayMs, cancelled: dayMs, failed: dayMs, events: 1_000 });
    await emit(store, 1);
    await store.sinks.claim("s", "a", 30_000);
    await store.sinks.save("s", "a", { cursor: "1" });
    const [sink, error] = [recorder("s"), vi.fn()];
    relay(store, [sink], { logger: { ...silentLogger, error } });
    await reaches(store, "s", 4);
    expect(sink.ids.at(-1)).toBe(4);
    expect(error).toHaveBeenCalledExactlyOnceWith(
      expect.objectContaining({ after: "1" }),
      expect.stringContaining("expired"),
    );
  });
});
