import { EvenkeelError } from "@evenkeel/core";
import { openStore, until } from "@evenkeel/test-support";
import { describe, expect, test } from "vitest";
import { finished, heartbeat, openStream, startRig } from "../fixtures/rig.js";

describe.each(["direct", "gRPC"])("a worker's stream, %s", (route) => {
  test("carries a job from its credit to its acknowledged result", async () => {
    const { join, submit, service } = await startRig({ route });
    const worker = await join();
    expect(worker.got[0]).toEqual({
      type: "welcome",
      heartbeatMs: 5_000,
      selfKillMs: 25_000,
      leaseMs: 30_000,
    });
    const [id, spare] = await submit(2, { inputJson: '{"n":1}' });

    const [job] = await worker.take();
    expect(worker.of("assign")).toMatchObject([
      { frame: 2, leaseMs: 30_000, job: { jobId: id, attempt: 1, tenant: "acme", input: '{"n":1}' } },
    ]);
    await worker.acked(worker.send({ type: "started", ...job }, heartbeat(job, { progress: "0.5" })));
    expect(await service.status(id)).toMatchObject({ state: "running", progress: 0.5 });
    await worker.acked(worker.send(finished(job, { type: "succeeded", output: '"done"' })));

    expect(await service.status(id)).toMatchObject({ state: "succeeded", output: "done" });
    expect(await service.status(spare)).toMatchObject({ state: "ready", attempt: 0 });
  });

  test("G2: a report on another worker's job is rejected before its Ack, and changes nothing", async () => {
    const { join, submit, service } = await startRig({ route });
    const [owner, other] = [await join(), await join()];
    await submit();
    const [job] = await owner.take();

    await other.acked(other.send(finished(job)));

    expect(other.got.slice(-2)).toMatchObject([
      { type: "reject", stale: { jobId: job.jobId } },
      { type: "ack" },
    ]);
    expect(other.closed).toBeUndefined();
    expect(await service.status(job.jobId)).toMatchObject({ state: "running", attempt: 1 });
  });

  test("a second stream replaces the first, keeps what it holds and hands the rest back", async () => {
    const { join, submit, service, endpoint } = await startRig({ route });
    const first = await join();
    await submit(2);
    const [kept, lost] = await first.take(2);

    const second = await join({ workerId: first.id, session: 2, held: [kept] });
    const late = openStream(endpoint);
    late.greet({ workerId: first.id, session: 1 });

    expect(await until(() => first.closed)).toMatchObject({ code: "conflict" });
    expect(await until(() => late.closed)).toMatchObject({ code: "conflict" });
    await second.acked(second.send(heartbeat(kept)));
    expect(await service.status(kept.jobId)).toMatchObject({ state: "running", attempt: 1 });
    expect(await service.status(lost.jobId)).toMatchObject({ state: "ready", failures: 0 });
  });

  test("a goodbye commits the last reports and unregisters the worker, which a broken stream does not", async () => {
    const { join, submit, service, dispatcher } = await startRig({ route });
    const [leaver, mover] = [await join(), await join({ slots: 7, size: "lg" })];
    const workers = async () => (await service.processes.list()).filter(({ kind }) => kind === "worker");
    await until(async () => (await workers()).length === 2);
    const [id] = await submit();
    const [job] = await leaver.take();

    mover.drop();
    await until(() => dispatcher.stats().workers === 1);
    leaver.send(finished(job));
    leaver.goodbye();

    await until(async () => !(await workers()).some((worker) => worker.id === leaver.id));
    expect(await workers()).toMatchObject([{ id: mover.id, slots: 7, size: "lg", host: "here" }]);
    await until(async () => (await service.status(id)).state === "succeeded");
  });

  test("inputs and outputs that together pass 4 MiB arrive whole", async () => {
    const { join, submit, service } = await startRig({ route });
    const worker = await join();
    const text = JSON.stringify("x".repeat(900_000));
    const ids = await submit(8, { inputJson: text });

    const jobs = await worker.take(8);
    await worker.acked(
      worker.send(...jobs.map((job) => finished(job, { type: "succeeded", output: job.input }))),
    );

    const statuses = await Promise.all(ids.map((id) => service.status(id)));
    expect(statuses.map(({ output }) => output?.length)).toEqual(Array(8).fill(900_000));
  });
});

test("a job is handed back when its credit is withdrawn, or its stream breaks, during the round", async () => {
  const { join, submit, service, holdRound } = await startRig();
  for (const [queue, leave] of [
    ["a", (worker) => worker.send({ type: "ready", credits: -1 })],
    ["b", (worker) => worker.drop()],
  ]) {
    const worker = await join({ queues: [queue] });
    const hold = holdRound(({ assignments }) => assignments.length > 0);
    worker.send({ type: "ready", credits: 1 });
    const [id] = await submit(1, { queue });
    await until(() => hold.isHolding);

    leave(worker);
    hold.release();

    await until(async () => (await service.status(id)).state === "ready");
    expect(await service.status(id)).toMatchObject({ attempt: 1, failures: 0 });
    expect(worker.jobs()).toEqual([]);
  }
});

test("G3: Assign and Ack name only a frame that came before their round", async () => {
  const { join, submit, holdRound } = await startRig();
  const worker = await join();
  await submit();
  const hold = holdRound(({ assignments }) => assignments.length > 0);
  const before = worker.send({ type: "ready", credits: 1 });
  await until(() => hold.isHolding);
  const during = worker.send();
  expect(worker.jobs()).toEqual([]);

  hold.release();
  await worker.acked(during);

  expect(worker.got.slice(2)).toMatchObject([
    { type: "assign", frame: before },
    { type: "ack", frame: before },
    { type: "ack", frame: during },
  ]);
});

test("G3: without its database a dispatcher acknowledges nothing, and loses no report", async () => {
  const { join, submit, service, hooks, rounds, dispatcher } = await startRig();
  const worker = await join();
  const [id] = await submit();
  const [job] = await worker.take();
  const heard = worker.got.length;

  hooks.around = () => Promise.reject(new EvenkeelError("unavailable", "The database is down."));
  const failed = rounds.length + 3;
  worker.send();
  const frame = worker.send(finished(job));
  await until(() => rounds.length >= failed);
  expect(worker.got).toHaveLength(heard);
  expect(dispatcher.isHealthy).toBe(false);

  hooks.around = (run) => run();
  await worker.acked(frame);
  expect(await service.status(id)).toMatchObject({ state: "succeeded", attempt: 1 });
  expect(dispatcher.isHealthy).toBe(true);
});

test("a commit of unknown outcome closes only the streams in that round, whose jobs then go back", async () => {
  const { join, submit, hooks, service } = await startRig();
  const [worker, bystander] = [await join(), await join()];
  const [id] = await submit();
  hooks.around = async (run) => {
    const result = await run();
    if (result.assignments.length === 0) return result;
    hooks.around = (next) => next();
    throw new EvenkeelError("outcome_unknown", "The reply to the commit was lost.");
  };

  worker.send({ type: "ready", credits: 1 });
  await until(() => worker.closed);
  const resumed = await join({ workerId: worker.id, session: 2 });

  expect(await resumed.take()).toMatchObject([{ jobId: id, attempt: 2, failures: 0 }]);
  expect(worker.jobs()).toEqual([]);
  expect(bystander.closed).toBeUndefined();
  expect(await service.status(id)).toMatchObject({ state: "running" });
});

test("a silent worker gets no jobs after two heartbeats, and then loses its stream", async () => {
  const { join, submit, dispatcher } = await startRig({ lease: "1500ms" });
  const worker = await join();
  const silentAt = performance.now();
  await worker.acked(worker.send({ type: "ready", credits: 1 }));
  await until(() => performance.now() - silentAt > 550);

  await submit();
  await dispatcher.runOnce();

  expect(await until(() => worker.closed)).toMatchObject({ code: "timeout" });
  expect(worker.jobs()).toEqual([]);
});

test("a cancel through one replica reaches a worker on another, with no heartbeat and no poll", async () => {
  const here = await startRig();
  const there = await startRig({ store: await openStore({ schema: here.store.schema }) });
  const worker = await here.join();
  await there.submit();
  const [job] = await worker.take();

  await there.service.cancel(job.jobId);

  const cancel = { type: "cancel", jobId: job.jobId, attempt: 1, reason: "cancelled" };
  expect(await until(() => worker.of("cancel")[0])).toEqual(cancel);
});

test("a heartbeat past the deadline is answered with a timeout", async () => {
  const { join, submit, store } = await startRig();
  const worker = await join();
  await submit(1, { timeout: "5s" });
  const [job] = await worker.take();
  await store.advanceClock(6_000);

  await worker.acked(worker.send(heartbeat(job)));

  expect(worker.got.slice(-2)).toMatchObject([{ type: "cancel", reason: "timeout" }, { type: "ack" }]);
});
