import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { gates } from "../fixtures/gates.js";
import { startScripted } from "../fixtures/scripted-dispatcher.js";
import { handle } from "../handlers/handle.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const pass = (ms = 5) => vi.advanceTimersByTimeAsync(ms);

/** A worker whose dispatcher answers only when the test says so. */
async function setUp(options) {
  const { runs, handlers } = gates();
  const text = handle("text", ({ input }) => "x".repeat(input));
  const { dispatcher, worker } = await startScripted({ handlers: [...handlers, text], ...options });
  await pass();
  dispatcher.isSilent = true;
  const partBytes = () => dispatcher.sent("part").reduce((sum, { data }) => sum + data.length, 0);
  return { dispatcher, worker, runs, partBytes };
}

test("with a dispatcher that takes no parts, results go whole, a few at a time, and the rest keep their leases and slots", async () => {
  const { dispatcher } = await setUp({ slots: 10 });
  for (let count = 0; count < 10; count++) dispatcher.assign("text", { input: 900_000 });
  await pass(5_000);
  expect([dispatcher.sent("finished").length, dispatcher.credits]).toEqual([1, 1]);
  expect(dispatcher.sent("heartbeat").filter(({ hasEnded }) => hasEnded)).toHaveLength(10);
  dispatcher.ack();
  await pass();
  expect([dispatcher.sent("finished").length, dispatcher.credits]).toEqual([4, 4]);
  expect(dispatcher.sent("part")).toEqual([]);
});

test("G8: another tenant's results go between the parts of a large output", async () => {
  const { dispatcher, partBytes } = await setUp({ slots: 4, isPaced: true });
  const large = dispatcher.assign("text", { input: 900_000 });
  await pass();
  const [small, medium] = [10, 9_000].map((input) => dispatcher.assign("text", { input, tenant: "other" }));
  await pass();
  expect(dispatcher.finished(small)).toBeDefined();
  dispatcher.tell({ type: "received", frame: dispatcher.lastFrame });
  await pass();
  expect([dispatcher.finished(medium)?.outcome.output.length, dispatcher.finished(large)]).toEqual([
    9_002,
    undefined,
  ]);
  expect(partBytes()).toBeLessThan(200_000);
});

test("a link that delivers parts is kept though no Ack comes, and the wait counts as slot time", async () => {
  const { dispatcher } = await setUp({ isPaced: true });
  const job = dispatcher.assign("text", { input: 1_000_000 });
  let waitedMs = 0;
  for (; !dispatcher.finished(job); waitedMs += 4_000) {
    await pass(3_995);
    dispatcher.tell({ type: "received", frame: dispatcher.lastFrame });
    await pass();
  }
  expect(waitedMs).toBeGreaterThan(20_000);
  expect(dispatcher.connects).toBe(1);
  // A gap counts for a second at most, since a longer one may be an outage.
  expect(dispatcher.finished(job)).toMatchObject({ hasParts: true, slotMs: waitedMs / 4 });
});

test("G3: a Renewed keeps a job running, and its result is still sent again after a reconnect", async () => {
  const { dispatcher, runs } = await setUp({ slots: 2, isPaced: true });
  dispatcher.assign("polite");
  const job = dispatcher.assign("text", { input: 9_000 });
  for (let beats = 0; beats < 12; beats++) {
    await pass(5_000);
    dispatcher.tell({ type: "renewed", frame: dispatcher.lastFrame, leaseMs: 30_000 });
  }
  expect([runs[0].job.signal.aborted, dispatcher.connects]).toEqual([false, 1]);
  Object.assign(dispatcher, { isSilent: false, frames: [] });
  dispatcher.cut();
  await pass(100);
  expect(dispatcher.sent("finished")).toMatchObject([{ jobId: job.jobId }]);
});

test("after a reconnect an output goes on from what the dispatcher kept, and one that is stale is given up", async () => {
  const { dispatcher } = await setUp({ slots: 2, isPaced: true });
  const [kept, stale] = [1, 2].map(() => dispatcher.assign("text", { input: 900_000 }));
  await pass();
  dispatcher.cut();
  dispatcher.frames = [];
  await pass(100);
  const timings = { heartbeatMs: 5_000, selfKillMs: 25_000, leaseMs: 30_000 };
  dispatcher.tell({ type: "welcome", ...timings, isPaced: true, keptOutput: { ...kept, bytes: 50_000 } });
  dispatcher.tell({ type: "reject", message: "stale", stale });
  dispatcher.isSilent = false;
  await pass(100);
  expect(dispatcher.sent("hello")[0].held).toHaveLength(2);
  expect(dispatcher.sent("part")[0]).toMatchObject({ jobId: kept.jobId, offset: 50_000 });
  expect(dispatcher.sent("finished")).toMatchObject([{ jobId: kept.jobId }]);
  expect(dispatcher.credits).toBe(2);
});

test("G8: progress in flight is bounded, and every job's latest value arrives in the end", async () => {
  const { dispatcher, runs } = await setUp({ slots: 100 });
  for (let count = 0; count < 100; count++) dispatcher.assign("deaf");
  for (const { job } of runs) job.progress("x".repeat(3_500));
  await pass(2_000);
  const reported = () => dispatcher.sent("heartbeat").filter(({ progress }) => progress);
  expect(reported().length).toBeLessThan(40);
  dispatcher.isSilent = false;
  dispatcher.ack();
  await pass(1_000);
  expect(new Set(reported().map(({ jobId }) => jobId)).size).toBe(100);
});
