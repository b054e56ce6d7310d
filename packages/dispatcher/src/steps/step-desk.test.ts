import { until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { finished, startRig } from "../fixtures/rig.js";

async function withRunningJob(route) {
  const rig = await startRig({ route, lease: "10m" });
  const worker = await rig.join({ wantsSteps: true });
  await rig.submit();
  const [{ jobId, attempt }] = await worker.take();
  let calls = 0;
  async function ask(request, stream = worker) {
    const call = ++calls;
    const text = typeof request === "string" ? request : JSON.stringify(request);
    stream.send({ type: "step", call, jobId, attempt, text });
    return JSON.parse((await until(() => stream.of("step_answer").find((each) => each.call === call))).text);
  }
  return { ...rig, worker, job: { jobId, attempt }, ask };
}

const put = (step) => ({ type: "put", step });

test.each(["direct", "gRPC"])(
  "a malformed step call is answered with its fault, and costs no stream (%s)",
  async (route) => {
    const { ask, worker, job, service } = await withRunningJob(route);
    const faults = [
      ["{", "a JSON object"],
      [{ type: "delete" }, "type must be"],
      [{ type: "put" }, "step.kind"],
      [{ type: "read", after: 1 }, "after"],
      [{ type: "results" }, "group"],
      [put({ kind: "step" }), "name"],
      [put({ kind: "step", name: "a", value: "{" }), "not valid JSON"],
      [put({ kind: "step", name: "a", value: 1 }), "JSON text"],
      [put({ kind: "sleep", name: "a", delayMs: "soon" }), "duration"],
      [put({ kind: "spawn", name: "a" }), "an array"],
      [put({ kind: "spawn", name: "a", children: [null] }), "name must be"],
      [put({ kind: "spawn", name: "a", children: [{ name: "b", parent: { id: "1" } }] }), '"parent"'],
    ];
    for (const [request, words] of faults) {
      expect(await ask(request)).toMatchObject({
        error: { code: "invalid_input", message: expect.stringContaining(words) },
      });
    }
    await ask(put({ kind: "spawn", name: "a", children: [{ name: "b", tenant: "other" }] }));
    expect((await service.jobs.list({ parent: job.jobId })).jobs).toMatchObject([{ tenant: "acme" }]);
    await worker.acked(
      worker.send(finished(job, { type: "waiting", waits: [{ kind: "nonsense", name: "\0" }] })),
    );
    expect((await service.status(job.jobId)).state).not.toBe("running");
  },
);

test("a step of another worker's attempt is refused, and its sender is told to stop", async () => {
  const { ask, join, job, service } = await withRunningJob("gRPC");
  const other = await join({ wantsSteps: true });
  expect(await ask(put({ kind: "step", name: "a" }), other)).toMatchObject({ error: { code: "stale" } });
  expect(other.of("reject")).toMatchObject([{ stale: job }]);
  expect((await service.steps(job.jobId)).steps).toEqual([]);
});

test("a stream that never ends its call is closed at the limit", async () => {
  const { worker, job } = await withRunningJob("direct");
  const text = "x".repeat(2 ** 20);
  for (let piece = 0; piece <= 80; piece++)
    worker.send({ type: "step", call: 1, ...job, text, continued: true });
  expect((await until(() => worker.closed)).code).toBe("too_large");
});
