import { EvenkeelError, limits } from "@evenkeel/core";
import { createGrpcEndpoint, workerService } from "@evenkeel/protocol/worker";
import { atTestEnd, startProxy, until } from "@evenkeel/test-support";
import { Client, credentials, status } from "@grpc/grpc-js";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { finished, heartbeat, helloOf, openStream, startRig } from "../fixtures/rig.js";

const anyJob = { jobId: "1", attempt: 1 };

/** A rig with an honest worker in the middle of a job. `unharmed` checks that it can finish it. */
async function withBystander(route) {
  const rig = await startRig({ route, lease: "10m" });
  const honest = await rig.join();
  await rig.submit();
  const [job] = await honest.take();
  let failedRounds = 0;
  rig.hooks.around = (run) => run().catch((error) => Promise.reject(error, failedRounds++));
  async function unharmed() {
    await honest.acked(honest.send(finished(job)));
    const ended = await rig.service.status(job.jobId);
    expect(ended).toMatchObject({ state: "succeeded", attempt: 1, failures: 0, progress: null, cpuMs: 0 });
    expect({ failedRounds, closed: honest.closed, rejects: honest.of("reject") }).toEqual({
      failedRounds: 0,
      rejects: [],
    });
  }
  return { ...rig, job, unharmed };
}

test.each(["direct", "gRPC"])(
  "G8: each breach of the protocol costs only its own stream (%s)",
  async (route) => {
    const { endpoint, unharmed } = await withBystander(route);
    const ready = (credits) => ({ type: "ready", credits });
    const breaches = [
      [[ready(1)], /must be Hello/],
      [[], /must be Hello/],
      [[helloOf(), helloOf()], /only one Hello/],
      [[helloOf({ workerId: "" })], /^workerId/],
      [[helloOf({ host: "a\0b" })], /^host/],
      [[helloOf({ queues: [] })], /^queues/],
      [[helloOf({ queues: Array(limits.queuesPerWorker + 1).fill("q") })], /^queues/],
      [[helloOf({ held: [{ jobId: "1", attempt: 2 ** 31 }] })], /^attempt/],
      [[helloOf({ queues: ["none"] }), ready(limits.creditsPerWorker), ready(1)], /^credits.*10000/],
      [[helloOf(), heartbeat(anyJob, { cpuMs: 1e15 })], /^cpuMs/],
      [[helloOf(), heartbeat(anyJob, { slotMs: Number.NaN })], /^slotMs/],
      [[helloOf(), heartbeat({ jobId: "\0", attempt: 1 })], /^jobId/],
      [[helloOf()], /number must be 1/, 5],
    ];

    for (const [messages, reason, number = 1] of breaches) {
      const stream = openStream(endpoint);
      stream.sendFrame({ number, messages });
      expect(await until(() => stream.closed)).toMatchObject({ code: "invalid_input" });
      expect(stream.got.at(-1)).toMatchObject({ type: "reject", message: expect.stringMatching(reason) });
    }
    await unharmed();
  },
);

test("G8: whatever a worker says, no round fails and nobody else's job changes", async () => {
  const { endpoint, job, submit, unharmed } = await withBystander("direct");
  await submit(300, { queue: "prey" });
  const mostly = (usual, odd) => fc.oneof({ arbitrary: usual, weight: 9 }, odd);
  const text = fc.oneof(
    fc.json({ maxDepth: 1 }),
    fc.string({ unit: "binary" }),
    fc.constantFrom("\0", '"\ud800"'),
  );
  const number = mostly(fc.nat(100_000), fc.double());
  const outcome = fc.record({
    type: fc.constantFrom(
      "succeeded",
      "failed",
      "discarded",
      "snoozed",
      "cancelled",
      "returned",
      "unknown_handler",
      "?",
    ),
    kind: fc.constantFrom("error", "oom", "?"),
    output: text,
    name: text,
    message: text,
    delayMs: fc.double(),
  });
  const message = fc.record({
    type: mostly(fc.constantFrom("heartbeat", "finished", "started", "ready"), fc.string()),
    target: fc.oneof(fc.constantFrom("own", "own", "other"), text),
    credits: fc.integer({ min: -2, max: 0 }),
    slotMs: number,
    cpuMs: number,
    progress: text,
    outcome,
  });
  const endings = { refused: 0, served: 0 };

  await fc.assert(
    fc.asyncProperty(fc.array(message, { maxLength: 4 }), async (messages) => {
      const stream = openStream(endpoint);
      stream.greet({ queues: ["prey"] });
      const targets = new Map([
        ["own", (await stream.take())[0]],
        ["other", job],
      ]);
      const aimed = messages.map((each) => {
        const { jobId, attempt } = targets.get(each.target) ?? { jobId: each.target, attempt: 1 };
        return { ...each, jobId, attempt };
      });
      const frame = stream.send(...aimed, { type: "ready", credits: -1 });
      await until(() => stream.closed || stream.of("ack").at(-1).frame === frame);
      endings[stream.closed ? "refused" : "served"] += 1;
      stream.drop();
    }),
    { seed: 11, numRuns: 60, endOnFailure: true },
  );

  expect(Math.min(endings.refused, endings.served)).toBeGreaterThan(10);
  await unharmed();
});

function rawCall({ port }) {
  const client = new Client(`127.0.0.1:${port}`, credentials.createInsecure(), {
    "grpc.max_receive_message_length": -1,
  });
  const { path, requestSerialize, responseDeserialize } = workerService.work;
  const call = client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize);
  atTestEnd(() => [call.cancel(), client.close()]);
  return { call, ended: new Promise((resolve) => call.on("error", () => {}).on("status", resolve)) };
}

test("G8: bytes that are no frame cost only their own stream", async () => {
  const { address, unharmed } = await withBystander("gRPC");
  const answerTo = async (bytes) => {
    const { call, ended } = rawCall(address);
    call.resume().write(Buffer.from(bytes));
    return (await ended).code;
  };

  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ maxLength: 64 }), async (bytes) => {
      expect(await answerTo(bytes)).toBe(status.INVALID_ARGUMENT);
    }),
    { seed: 13, numRuns: 50 },
  );
  expect(await answerTo(Buffer.alloc(5 * 1024 * 1024))).toBe(status.RESOURCE_EXHAUSTED);
  await unharmed();
});

test("G8: a worker that stops reading gets no more jobs until it reads again, and the others do", async () => {
  const rig = await startRig({ route: "gRPC", lease: "10m" });
  const proxy = await startProxy(rig.address.port);
  const slow = openStream(createGrpcEndpoint({ url: proxy.route(rig.address.url) }));
  slow.greet();
  await slow.acked(slow.send({ type: "ready", credits: 10_000 }));
  proxy.drop("down");

  await rig.submit(7, { inputJson: JSON.stringify("x".repeat(1_000_000)) });
  await rig.dispatcher.runOnce();
  const [first, second] = await rig.submit(2);
  await rig.dispatcher.runOnce();
  expect(await (await rig.join()).take()).toMatchObject([{ jobId: first }]);

  proxy.heal();
  expect(await until(() => slow.jobs()[7])).toMatchObject({ jobId: second });
});

test("a stream whose reports cannot be committed is read no further, and loses none", async () => {
  const { join, hooks, dispatcher, rounds } = await startRig({ route: "gRPC", lease: "10m" });
  const worker = await join();
  hooks.around = () => Promise.reject(new EvenkeelError("unavailable", "The database is down."));
  const output = JSON.stringify("x".repeat(1_000_000));

  for (let sent = 0; sent < 12; sent++) worker.send(finished(anyJob, { type: "succeeded", output }));
  await until(() => dispatcher.stats().waitingReports >= 9);
  const later = rounds.length + 2;
  await until(() => rounds.length >= later);
  expect(dispatcher.stats().waitingReports).toBe(9);

  hooks.around = (run) => run();
  await worker.acked(worker.frames);
  expect(worker.of("reject")).toHaveLength(12);
});

test("a stream with no Hello is closed in time, and there is a limit on streams", async () => {
  const { dispatcher } = await startRig();
  const closes = [];
  for (let count = 0; count <= limits.streams; count++) {
    dispatcher.connect({ send() {}, close: (error) => closes.push(error) });
  }
  await until(() => closes.length > 0);
  expect(closes).toMatchObject([
    { code: "unavailable", message: expect.stringContaining("10000 worker streams") },
  ]);

  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + limits.helloMs);
  atTestEnd(() => clock.mockRestore());
  await until(() => closes.length > limits.streams, { timeoutMs: 8_000 });
  expect(closes.at(-1)).toMatchObject({ code: "timeout", message: "The dispatcher got no Hello for 10s." });
});
