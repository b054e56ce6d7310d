import { until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { finished, heartbeat, startRig } from "../fixtures/rig.js";

const paced = { wantsPacing: true };
const outputOf = (length) => ({ type: "succeeded", output: JSON.stringify("x".repeat(length)) });
const bulkIn = ({ reports }) => reports.filter(({ outcome }) => outcome?.output?.length > 100_000).length;
const part = ({ jobId, attempt }, offset, data) => ({ type: "part", jobId, attempt, offset, data });

test("G8: heartbeats and other tenants' results pass the bulky results that came before them", async () => {
  const rig = await startRig({ route: "gRPC", lease: "10m" });
  const worker = await rig.join(paced);
  await rig.submit(8, { tenant: "bulky" });
  const bulky = await worker.take(8);
  await rig.submit(3, { tenant: "other" });
  const [running, small, medium] = await worker.take(3);

  const hold = rig.holdRound(() => true);
  worker.send(heartbeat(running));
  await until(() => hold.isHolding);
  rig.hooks.around = (run) => until(() => hold.isReleased).then(run);
  const before = worker.frames;
  for (const job of bulky) worker.send(finished(job, outputOf(900_000)));
  const last = worker.send(heartbeat(running), finished(small), finished(medium, outputOf(20_000)));
  await until(() => rig.dispatcher.stats().waitingReports === 12);
  hold.isReleased = true;
  hold.release();
  await worker.acked(last);

  const roundOf = (job) =>
    rig.rounds.findIndex(({ reports }) => reports.some(({ jobId }) => jobId === job.jobId));
  expect(Math.max(roundOf(small), roundOf(medium))).toBeLessThan(roundOf(bulky[5]));
  expect(Math.max(...rig.rounds.map(bulkIn))).toBeLessThanOrEqual(3);
  const renewal = worker.got.findIndex(({ type, frame }) => type === "renewed" && frame === last);
  const fifthResult = worker.got.findIndex(({ type, frame }) => type === "ack" && frame >= before + 5);
  expect(renewal).toBeGreaterThan(-1);
  expect(renewal).toBeLessThan(fifthResult);
  expect(await rig.service.jobs.count({ state: "succeeded" })).toBe(10);
});

test("an output in parts goes on from where a broken stream left it, even inside a character", async () => {
  const { join, submit, service } = await startRig({ route: "gRPC" });
  const [id] = await submit();
  const first = await join(paced);
  const [job] = await first.take();
  const bytes = Buffer.from('"añb"');
  const frame = first.send(part(job, 0, bytes.subarray(0, 3)), { type: "ping" });
  await until(() => first.of("received").some((received) => received.frame === frame));
  first.drop();

  const second = await join({ ...paced, workerId: first.id, session: 2, held: [job] });
  expect(second.of("welcome")).toMatchObject([
    { isPaced: true, keptOutput: { jobId: id, attempt: 1, bytes: 3 } },
  ]);
  await second.acked(second.send(part(job, 3, bytes.subarray(3)), { ...finished(job), hasParts: true }));
  expect(await service.status(id)).toMatchObject({ state: "succeeded", output: "añb" });
});

test("parts that leave a gap, pass the limit or are missing cost the stream, and name the fault", async () => {
  const { join } = await startRig({ route: "gRPC" });
  const job = { jobId: "any", attempt: 1 };
  const cases = [
    [[part(job, 0, Buffer.alloc(2)), part(job, 3, Buffer.alloc(2))], /offset must be 2/],
    [[part(job, 0, Buffer.alloc(2 ** 20)), part(job, 2 ** 20, Buffer.alloc(1))], /at most 1048576 bytes/],
    [[{ ...finished(job), hasParts: true }], /must follow the parts/],
  ];
  for (const [messages, fault] of cases) {
    const worker = await join(paced);
    worker.send(...messages);
    expect((await until(() => worker.closed)).message).toMatch(fault);
  }
});

test("a paced worker gets its large inputs a few at a time, and all of them", async () => {
  const { join, submit, hooks } = await startRig({ route: "gRPC" });
  await submit(6, { inputJson: outputOf(900_000).output });
  const counts = [];
  hooks.around = async (run) => {
    const result = await run();
    counts.push(result.assignments.length);
    return result;
  };
  expect(await (await join(paced)).take(6)).toHaveLength(6);
  expect(Math.max(...counts)).toBe(1);
});
