import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { createWorker } from "./create-worker.js";
import { gates } from "./fixtures/gates.js";
import { scriptedDispatcher, startScripted } from "./fixtures/scripted-dispatcher.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const pass = (ms = 5) => vi.advanceTimersByTimeAsync(ms);

async function setUp(options = {}) {
  const { runs, handlers } = gates();
  const onStuck = vi.fn();
  const started = await startScripted({ handlers, onStuck, ...options });
  await pass(0);
  return { ...started, runs, onStuck };
}

describe("credits and frames", () => {
  test("the results of one turn and their new credits travel in one frame", async () => {
    const { dispatcher } = await setUp({ slots: 3 });
    expect(dispatcher.credits).toBe(3);
    const before = dispatcher.frames.length;
    for (let count = 0; count < 3; count++) dispatcher.assign("noop");
    await pass();
    const frames = dispatcher.frames.slice(before);
    expect(frames.map(({ messages }) => messages.map(({ type }) => type))).toEqual([
      ["finished", "finished", "finished", "ready"],
    ]);
    expect(dispatcher.credits).toBe(3);
  });

  test("an Assign with no free slot is handed back", async () => {
    const { dispatcher, runs } = await setUp();
    dispatcher.assign("deaf");
    const extra = dispatcher.assign("deaf");
    await pass();
    expect(runs).toHaveLength(1);
    expect(dispatcher.finished(extra).outcome).toEqual({ type: "returned" });
    expect(dispatcher.credits).toBe(0);
  });

  test("a job with an unknown name goes back, and its slot is offered again", async () => {
    const { dispatcher } = await setUp();
    const job = dispatcher.assign("from.the.future");
    await pass();
    expect(dispatcher.finished(job).outcome).toEqual({ type: "unknown_handler" });
    expect(dispatcher.credits).toBe(1);
  });

  test("only the latest of a burst of progress is sent, well before the next heartbeat", async () => {
    const { dispatcher, runs } = await setUp();
    dispatcher.assign("deaf");
    for (let done = 1; done <= 100; done++) runs[0].job.progress({ done });
    await pass(300);
    expect(dispatcher.sent("heartbeat").map(({ progress }) => progress)).toEqual(['{"done":100}']);
    await pass(5_000);
    expect(dispatcher.sent("heartbeat")[1]).toMatchObject({ slotMs: 5_000 });
    expect(dispatcher.sent("heartbeat")[1].progress).toBeUndefined();
  });
});

describe("leases", () => {
  test("acknowledged heartbeats keep a job running for many leases", async () => {
    const { dispatcher, runs } = await setUp();
    dispatcher.assign("polite");
    await pass(600_000);
    expect(runs[0].job.signal.aborted).toBe(false);
    expect(dispatcher.connects).toBe(1);
  });

  test("G3: silence aborts the signal at 25 s and calls onStuck before the lease ends at 30 s", async () => {
    const { dispatcher, worker, runs, onStuck } = await setUp();
    const { jobId } = dispatcher.assign("deaf");
    dispatcher.isSilent = true;
    await pass(24_900);
    expect(runs[0].job.signal.aborted).toBe(false);
    await pass(200);
    expect(runs[0].job.signal.reason.code).toBe("lease_lost");
    expect(worker.isLive).toBe(true);
    await pass(3_000);
    expect(onStuck.mock.calls).toEqual([
      [{ id: jobId, name: "deaf", tenant: "acme", attempt: 1, reason: "lease_lost" }],
    ]);
    expect(worker.isLive).toBe(false);
    runs[0].finish();
    await pass();
    expect(worker.isLive).toBe(true);
  });

  test("G3: a late Ack renews from the sending of its frame, not from its arrival", async () => {
    const { dispatcher, runs } = await setUp();
    dispatcher.assign("polite");
    dispatcher.isSilent = true;
    await pass(5_000);
    const sentAtFiveSeconds = dispatcher.lastFrame;
    await pass(9_000);
    dispatcher.ack(sentAtFiveSeconds);
    await pass(15_900);
    expect(runs[0].job.signal.aborted).toBe(false);
    await pass(200);
    expect(runs[0].job.signal.aborted).toBe(true);
  });

  test("G3: a delayed Assign runs on what is left of its lease, or is handed back unstarted", async () => {
    const { dispatcher, runs } = await setUp({ slots: 2 });
    const frame = dispatcher.lastFrame;
    await pass(21_000);
    const tooLate = dispatcher.assign("polite", { frame });
    await pass();
    expect(dispatcher.finished(tooLate).outcome).toEqual({ type: "returned" });
    expect(runs).toEqual([]);

    const recent = dispatcher.lastFrame;
    await pass(10_000);
    dispatcher.assign("polite", { frame: recent });
    dispatcher.isSilent = true;
    await pass(15_100);
    expect(runs[0].job.signal.reason.code).toBe("lease_lost");
  });

  test("G3: after a timeout, Acks no longer keep a handler that ignores its signal", async () => {
    const { dispatcher, runs, onStuck } = await setUp();
    const job = dispatcher.assign("deaf", { timeoutMs: 12_000 });
    await pass(12_010);
    expect(runs[0].job.signal.reason.code).toBe("timeout");
    await pass(26_000);
    expect(onStuck).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ reason: "timeout" }));
    expect(dispatcher.finished(job)).toBeUndefined();
    runs[0].finish("too late");
    await pass();
    expect(dispatcher.finished(job).outcome).toMatchObject({ type: "failed", kind: "timeout" });
  });

  test("a cancelled handler that throws ends cancelled, and one that finishes its work succeeds", async () => {
    const { dispatcher, runs, onStuck } = await setUp({ slots: 2 });
    const jobs = [dispatcher.assign("polite"), dispatcher.assign("deaf")];
    for (const { jobId } of jobs) dispatcher.tell({ type: "cancel", reason: "cancelled", jobId, attempt: 1 });
    await pass(120_000);
    expect(runs[1].job.signal.reason.code).toBe("cancelled");
    runs[1].finish();
    await pass();
    expect(jobs.map((job) => dispatcher.finished(job).outcome.type)).toEqual(["cancelled", "succeeded"]);
    expect(onStuck).not.toHaveBeenCalled();
  });

  test("a stale attempt is stopped and not reported, and keeps its slot until it ends", async () => {
    const { dispatcher, runs, onStuck } = await setUp();
    const job = dispatcher.assign("deaf");
    dispatcher.tell({ type: "reject", message: "stale", stale: job });
    await pass(6_000);
    expect(runs[0].job.signal.reason.code).toBe("lease_lost");
    expect(onStuck).toHaveBeenCalledOnce();
    expect(dispatcher.credits).toBe(0);
    runs[0].finish();
    await pass();
    expect([dispatcher.sent("finished"), dispatcher.credits]).toEqual([[], 1]);
  });
});

describe("reconnecting", () => {
  test("a first Hello that is refused or unanswered rejects start, and nothing is retried", async () => {
    const dispatcher = Object.assign(scriptedDispatcher(), { isSilent: true });
    const worker = createWorker({ dispatcher, handlers: gates().handlers });
    const refused = worker.start().catch((error) => error);
    await pass();
    dispatcher.tell({ type: "reject", message: "Too many streams." });
    expect((await refused).message).toBe("The dispatcher refused the worker: Too many streams.");
    const unanswered = worker.start().catch((error) => error);
    await pass(60_000);
    expect(await unanswered).toMatchObject({ code: "unavailable" });
    expect([dispatcher.connects, vi.getTimerCount()]).toEqual([2, 0]);
  });

  test("a new stream lists what is held, resends an unacknowledged result and offers its credits afresh", async () => {
    const { dispatcher, runs } = await setUp({ slots: 3 });
    dispatcher.assign("noop");
    const running = dispatcher.assign("polite");
    await pass();
    dispatcher.isSilent = true;
    const unheard = dispatcher.assign("noop");
    await pass();
    dispatcher.cut();
    Object.assign(dispatcher, { isSilent: false, frames: [] });
    await pass(100);
    const held = [running, unheard].map(({ jobId }) => ({ jobId, attempt: 1 }));
    expect(dispatcher.sent("hello")).toMatchObject([{ session: 2, held }]);
    expect(dispatcher.sent("finished")).toMatchObject([held[1]]);
    expect(dispatcher.sent("heartbeat")).toMatchObject([held[0]]);
    expect([dispatcher.credits, runs[0].job.signal.aborted]).toEqual([2, false]);
  });

  test("an idle worker notices a deaf stream, and is not ready until it is heard again", async () => {
    const { dispatcher, worker } = await setUp();
    expect(worker.isReady).toBe(true);
    dispatcher.isSilent = true;
    await pass(15_100);
    expect([worker.isReady, worker.isLive, dispatcher.connects]).toEqual([false, true, 2]);
    dispatcher.isSilent = false;
    await pass(11_000);
    expect(worker.isReady).toBe(true);
  });

  test("an hour's outage costs few attempts and few log lines, and then it recovers", async () => {
    const logger = { debug() {}, info() {}, warn: vi.fn(), error() {} };
    const { dispatcher, worker } = await setUp({ logger });
    dispatcher.isDown = true;
    await pass(3_600_000);
    expect(dispatcher.connects).toBeLessThan(3_600);
    expect(logger.warn).toHaveBeenCalledTimes(4);
    dispatcher.isDown = false;
    await pass(2_100);
    expect([worker.isReady, dispatcher.credits]).toEqual([true, 1]);
  });
});

describe("stopping", () => {
  test("short jobs finish, the rest go back, heartbeats go on, and no timer is left", async () => {
    const { dispatcher, worker, runs } = await setUp({ slots: 3 });
    const jobs = [dispatcher.assign("polite"), dispatcher.assign("polite")];
    const stopped = worker.stop({ grace: "1m" });
    await pass();
    expect([dispatcher.credits, worker.isReady]).toEqual([0, false]);
    jobs.push(dispatcher.assign("polite"));
    await pass(59_000);
    runs[0].finish();
    await pass(1_100);
    await stopped;
    expect(runs.map(({ job }) => job.signal.reason?.code)).toEqual([undefined, "shutdown"]);
    expect(jobs.map((job) => dispatcher.finished(job).outcome.type)).toEqual([
      "succeeded",
      "returned",
      "returned",
    ]);
    expect([dispatcher.isOpen, vi.getTimerCount()]).toEqual([false, 0]);
  });

  test("a second stop with less grace hurries the first", async () => {
    const { dispatcher, worker } = await setUp();
    const job = dispatcher.assign("polite");
    const stops = [worker.stop({ grace: "1h" }), worker.stop({ grace: 0 })];
    await pass(50);
    await Promise.all(stops);
    expect([dispatcher.finished(job).outcome.type, vi.getTimerCount()]).toEqual(["returned", 0]);
  });

  test("G3: a handler that ignores the shutdown keeps its lease, so its job runs nowhere else", async () => {
    const { dispatcher, worker, runs, onStuck } = await setUp();
    const job = dispatcher.assign("deaf");
    const stopped = worker.stop({ grace: 0 });
    await pass(5_100);
    await stopped;
    expect(onStuck).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ reason: "shutdown" }));
    await pass(60_000);
    expect(dispatcher.finished(job)).toBeUndefined();
    expect(dispatcher.sent("heartbeat").length).toBeGreaterThan(10);
    runs[0].finish();
    await pass(50);
    expect(dispatcher.finished(job).outcome.type).toBe("succeeded");
    expect([dispatcher.isOpen, vi.getTimerCount()]).toEqual([false, 0]);
  });

  test("with no dispatcher left, stop gives up on its results in bounded time", async () => {
    const { dispatcher, worker } = await setUp();
    dispatcher.assign("polite");
    dispatcher.isDown = true;
    const stopped = worker.stop({ grace: 0 });
    await pass(5_100);
    await stopped;
    expect(vi.getTimerCount()).toBe(0);
  });

  test("a stopped worker starts again under a new id", async () => {
    const { dispatcher, worker } = await setUp();
    await Promise.all([worker.stop(), pass()]);
    await worker.start();
    const [first, second] = dispatcher.sent("hello");
    expect(second).toMatchObject({ workerId: worker.id, session: 1 });
    expect(second.workerId).not.toBe(first.workerId);
  });
});
