import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { gates } from "../fixtures/gates.js";
import { startScripted } from "../fixtures/scripted-dispatcher.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function setUp(takesOffers) {
  const { runs, handlers } = gates();
  const onStuck = vi.fn();
  const { dispatcher, worker } = await startScripted({ handlers, onStuck, slots: 3, takesOffers });
  const preemptible = true;
  const jobs = [dispatcher.assign("deaf", { preemptible }), dispatcher.assign("deaf")];
  dispatcher.assign("noop", { preemptible });
  await vi.advanceTimersByTimeAsync(200);
  return { dispatcher, worker, runs, jobs, onStuck };
}

test("only a preemptible attempt that lasts is offered, and a stopping worker takes that back", async () => {
  const { dispatcher, worker, jobs } = await setUp(true);
  const offer = { type: "offer", jobId: jobs[0].jobId, attempt: 1, atOnce: true, atStep: false };
  expect(dispatcher.sent("offer")).toEqual([offer]);
  worker.stop({ grace: "1m" });
  await vi.advanceTimersByTimeAsync(10);
  expect(dispatcher.sent("offer")).toEqual([offer, { ...offer, atOnce: false }]);
});

test("a dispatcher that does not take offers is sent none", async () => {
  expect((await setUp(false)).dispatcher.sent("offer")).toEqual([]);
});

test("a request stops only a preemptible attempt, and one that ignores it keeps its lease and is not stuck", async () => {
  const { dispatcher, jobs, runs, onStuck } = await setUp(true);
  dispatcher.tell(...jobs.map(({ jobId }) => ({ type: "give_way", jobId, attempt: 1, mode: "at_once" })));
  await vi.advanceTimersByTimeAsync(120_000);
  expect(runs.map(({ job }) => job.signal.reason?.code)).toEqual(["preempted", undefined]);
  expect(onStuck).not.toHaveBeenCalled();
});
