import { openStore, until } from "@evenkeel/test-support";
import { describe, expect, test } from "vitest";
import { finished, override, startRig } from "../fixtures/rig.js";

const prefetching = { wantsPrefetch: true };
const ready = (slots, prefetch) => ({ type: "ready", credits: slots + prefetch, prefetch });
const started = ({ jobId, attempt }) => ({ type: "started", jobId, attempt });
const flags = (worker) => worker.of("assign").map(({ prefetched }) => prefetched === true);

describe.each(["direct", "gRPC"])("prefetch, %s", (route) => {
  test("free slots are filled first, on every worker and however many there are", async () => {
    const { join, submit } = await startRig({ route });
    const [busy, idle] = [await join(prefetching), await join({ size: "md", queues: ["other", "default"] })];
    expect(busy.of("welcome")).toMatchObject([{ canPrefetch: true }]);
    await busy.acked(busy.send(ready(1, 50)));
    await idle.acked(idle.send(ready(100, 0)));
    await submit(103);
    await until(() => busy.jobs().length + idle.jobs().length === 103);
    expect(flags(busy)).toEqual([false, true, true]);
  });

  test("G1: when a worker's stream breaks, the jobs that it started are lost, and the others go back", async () => {
    const { join, submit, store, service, dispatcher } = await startRig({ route });
    const ids = await submit(3, { maxAttempts: 1 });
    const worker = await join(prefetching);
    worker.send(ready(0, 3));
    await until(() => worker.jobs().length === 3);
    const [quick, running] = worker.jobs();
    worker.send(started(quick), started(running));
    await worker.acked(worker.send(finished(quick)));
    worker.drop();
    await until(() => dispatcher.stats().workers === 0);
    await dispatcher.runOnce();
    await store.advanceClock(30_000);
    await store.rounds.reap();
    expect(await Promise.all(ids.map((id) => service.status(id)))).toMatchObject([
      { state: "succeeded" },
      { state: "failed", errors: [{ kind: "lost" }] },
      { state: "ready", failures: 0, costMs: 0 },
    ]);
  });
});

test("the start of a slow job reaches the store while its stream stays open, and that of a quick one never does", async () => {
  const { join, submit, rounds } = await startRig();
  await submit(2);
  const worker = await join(prefetching);
  worker.send(ready(0, 2));
  await until(() => worker.jobs().length === 2);
  const [quick, slow] = worker.jobs();
  worker.send(started(quick), started(slow));
  worker.send(finished(quick));
  const starts = () => rounds.flatMap(({ reports }) => reports).filter(({ isStart }) => isStart);
  await until(() => starts().length > 0);
  expect(starts()).toMatchObject([{ jobId: slow.jobId }]);
});

test("a credit counts as a free slot only once the jobs that went before it have left one", async () => {
  const { join, submit } = await startRig();
  await submit(2);
  const worker = await join(prefetching);
  worker.send(ready(0, 2));
  await until(() => worker.jobs().length === 2);
  // The worker freed two slots before those Assigns reached it, and will start them there.
  await submit(1, { lock: { key: "needs a slot" } });
  await worker.acked(worker.send({ type: "ready", credits: 2, prefetch: 2 }));
  expect(worker.jobs()).toHaveLength(2);
  await worker.acked(worker.send({ type: "ready", credits: 1, prefetch: 2 }));
  await until(() => worker.jobs().length === 3);
  expect(flags(worker)).toEqual([true, true, false]);
});

test("a store that cannot prefetch is not offered to workers, and one that asks anyway is refused", async () => {
  const real = await openStore();
  const store = override(real, { rounds: { ...real.rounds, canPrefetch: undefined } });
  const worker = await (await startRig({ store })).join(prefetching);
  expect(worker.of("welcome")).toMatchObject([{ canPrefetch: false }]);
  worker.send(ready(1, 1));
  await until(() => worker.closed);
  expect(worker.closed).toMatchObject({ code: "invalid_input", field: "prefetch" });
});
