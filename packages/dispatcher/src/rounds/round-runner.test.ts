import { EvenkeelError } from "@evenkeel/core";
import { until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { finished, heartbeat, openStream, startRig } from "../fixtures/rig.js";

const creditsOf = ({ credits }) => credits.reduce((sum, { count }) => sum + count, 0);

async function crowd({ endpoint, dispatcher }, count, credits, hello = {}) {
  const workers = Array.from({ length: count }, () => openStream(endpoint));
  for (const worker of workers) {
    worker.greet(hello);
    worker.send({ type: "ready", credits });
  }
  await dispatcher.runOnce();
  return workers;
}

test("a few jobs are spread over the idle workers", async () => {
  const rig = await startRig({ lease: "10m" });
  const workers = await crowd(rig, 4, 100);
  const counts = () => workers.map((worker) => worker.jobs().length);

  await rig.submit(6);
  await rig.dispatcher.runOnce();
  expect(counts().sort()).toEqual([1, 1, 2, 2]);

  for (let job = 0; job < 6; job++) {
    await rig.submit();
    await rig.dispatcher.runOnce();
  }
  expect(Math.max(...counts()) - Math.min(...counts())).toBeLessThanOrEqual(2);
});

test("a thousand idle workers add little to a round, their heartbeats share one, and a burst fills them all", async () => {
  const rig = await startRig({ lease: "10m" });
  const workers = await crowd(rig, 1_000, 1);
  rig.rounds.length = 0;

  for (const [index, worker] of workers.entries()) {
    worker.send();
    if (index % 10 === 0) await new Promise(setImmediate);
  }
  await rig.dispatcher.runOnce();
  expect(workers.every((worker) => worker.of("ack").at(-1).frame === 3)).toBe(true);
  expect(rig.rounds.length).toBeLessThan(5);
  expect(Math.max(...rig.rounds.map(creditsOf))).toBeLessThanOrEqual(32);

  await rig.submit(1_000);
  await until(() => workers.every((worker) => worker.jobs().length === 1));
});

test("G5: idle credits for an empty queue hide no other queue's jobs", async () => {
  const rig = await startRig({ lease: "10m" });
  await crowd(rig, 3, 10_000, { queues: ["empty"] });
  const worker = await rig.join();
  await rig.submit(50);

  expect(await worker.take(50)).toHaveLength(50);
});

test("a small job goes to a small worker while one is idle", async () => {
  const rig = await startRig({ lease: "10m" });
  const [large] = await crowd(rig, 1, 5, { size: "lg" });
  const [small] = await crowd(rig, 1, 2);

  await rig.submit(3);
  await rig.dispatcher.runOnce();

  expect([small.jobs().length, large.jobs().length]).toEqual([2, 1]);
});

test("rounds are bounded, a flood delays no other worker, and a frame is acknowledged only when all of it is in", async () => {
  const rig = await startRig({ lease: "10m" });
  const [flooder, quiet] = [await rig.join(), await rig.join()];
  await rig.submit(2_501);
  const jobs = await flooder.take(2_500);
  const [own] = await quiet.take();
  expect(Math.max(...rig.rounds.map(creditsOf))).toBeLessThanOrEqual(1_000);
  rig.rounds.length = 0;

  const hold = rig.holdRound(() => rig.rounds.filter(({ reports }) => reports.length > 0).length >= 2);
  const frame = flooder.send(...jobs.map((job) => finished(job)));
  const beat = quiet.send(heartbeat(own));
  await until(() => hold.isHolding);
  expect(quiet.of("ack").at(-1).frame).toBe(beat);
  expect(flooder.of("ack").at(-1).frame).toBe(frame - 1);

  hold.release();
  await flooder.acked(frame);
  expect(await rig.service.jobs.count({ state: "succeeded" })).toBe(2_500);
  expect(Math.max(...rig.rounds.map(({ reports }) => reports.length))).toBeLessThanOrEqual(2_000);
});

/** A worker has finished two jobs in two frames. The first one's round waits at `gate`, and the second's has started. */
async function overlapTwo(second) {
  const rig = await startRig({ lease: "10m" });
  const worker = await rig.join();
  await rig.submit(2);
  const jobs = await worker.take(2);
  const gate = {};
  const seen = [];
  rig.hooks.around = (run, { reports }) => {
    if (reports.length === 0 || seen.length === 2) return run();
    seen.push(reports.map(({ jobId }) => jobId));
    if (seen.length === 2) return second(run).finally(() => Object.assign(gate, { hasSecondEnded: true }));
    return new Promise((resolve, fail) => Object.assign(gate, { pass: () => resolve(run()), fail }));
  };
  const first = worker.send(finished(jobs[0]));
  await until(() => seen.length === 1);
  const last = worker.send(finished(jobs[1]));
  await until(() => gate.hasSecondEnded);
  expect(seen).toEqual(jobs.map(({ jobId }) => [jobId]));
  expect(worker.of("ack").at(-1).frame).toBeLessThan(first);
  return { worker, gate, last, succeeded: () => rig.service.jobs.count({ state: "succeeded" }) };
}

const down = () => new EvenkeelError("unavailable", "The database is down.");

test("G3: a second round starts while the first commits, and is acknowledged only after it", async () => {
  const { worker, gate, last, succeeded } = await overlapTwo((run) => run());
  gate.pass();
  await worker.acked(last);
  expect(await succeeded()).toBe(2);
});

test("G1: when two overlapping rounds fail, the next has the reports of both", async () => {
  const { worker, gate, last, succeeded } = await overlapTwo(() => Promise.reject(down()));
  gate.fail(down());
  await worker.acked(last);
  expect([await succeeded(), worker.closed]).toEqual([2, undefined]);
});

test("G1: a round that commits behind one that failed acknowledges nothing, and no report is lost", async () => {
  const { worker, gate, last, succeeded } = await overlapTwo((run) => run());
  gate.fail(down());
  await until(async () => worker.closed && (await succeeded()) === 2);
  expect(worker.of("ack").at(-1).frame).toBeLessThan(last - 1);
});

test("a delayed job starts when it is due, with no poll", async () => {
  const { join, submit } = await startRig({ lease: "10m" });
  const worker = await join();
  const [id] = await submit(1, { delay: "300ms" });

  expect(await worker.take()).toMatchObject([{ jobId: id }]);
});

test("onRound sees each round, and cannot break one", async () => {
  const seen = [];
  const { join, submit } = await startRig({
    onRound(round) {
      seen.push(round);
      throw new Error("A broken metric.");
    },
  });
  const worker = await join();
  await submit();
  await worker.take();

  expect(seen.flatMap(({ result }) => result.assignments)).toMatchObject([
    { workerId: worker.id, tier: "free" },
  ]);
  expect(seen.every(({ durationMs }) => durationMs > 0)).toBe(true);
});
