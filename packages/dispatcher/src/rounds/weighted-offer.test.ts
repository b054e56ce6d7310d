import { afterEach, expect, test, vi } from "vitest";
import { emptyLedger, plan, submit } from "../../../core/src/scheduling/fixtures/simulation.js";
import { startRig } from "../fixtures/rig.js";
import { QueueTime } from "../sessions/queue-time.js";
import { WeightedOffer } from "./weighted-offer.js";

afterEach(() => void vi.restoreAllMocks());

/** One worker and the real planner, with a round every millisecond. `run` takes the job lengths of the busy queues. */
function simulate(slots, weights) {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const ledger = emptyLedger();
  const names = Object.keys(weights);
  const time = new QueueTime(names, Object.values(weights), 30_000);
  let running = [];
  return function run(durationMs, lengthsMs) {
    const held = Object.fromEntries(names.map((queue) => [queue, 0]));
    for (const until = now + durationMs; now < until; now++) {
      for (const { job, slotMs, endsAt } of running) {
        if (endsAt <= now) time.reported({ ...job, slotMs, outcome: { type: "succeeded" } }, now);
      }
      running = running.filter(({ endsAt }) => endsAt > now);
      if (running.length < slots) {
        for (const queue of names) {
          ledger.queue(queue).paused = !(queue in lengthsMs);
          while (ledger.lane(queue, "sm").ready < slots) submit(ledger, { tenant: "acme", queue });
        }
        const offer = new WeightedOffer(time);
        const credit = {
          workerId: "w",
          session: 1,
          size: "sm",
          queues: names,
          count: slots - running.length,
        };
        offer.weigh(credit);
        for (const { id, share } of plan(ledger, [credit])) {
          const job = { jobId: id, attempt: 1, queue: share.lane.queue };
          offer.spend(job, false);
          running.push({ job, slotMs: lengthsMs[job.queue], endsAt: now + lengthsMs[job.queue] });
        }
        offer.settle();
      }
      for (const { job } of running) held[job.queue] += 1 / (slots * durationMs);
    }
    return held;
  };
}

const near = (share) => expect.closeTo(share, 1.3);

test.each([1, 3, 20])(
  "G5: weights share the time of a worker with %i slots, whatever its jobs take",
  (slots) => {
    const run = simulate(slots, { mail: 3, reports: 1 });
    expect(run(3_000, { mail: 10, reports: 50 })).toEqual({ mail: near(0.75), reports: near(0.25) });
    expect(run(3_000, { mail: 80, reports: 5 })).toEqual({ mail: near(0.75), reports: near(0.25) });
  },
);

test("an idle queue leaves its time to the others by weight, and saves none of it up", () => {
  const run = simulate(8, { idle: 10, mail: 2, reports: 1 });
  expect(run(3_000, { mail: 20, reports: 20 })).toEqual({ idle: 0, mail: near(2 / 3), reports: near(1 / 3) });
  expect(run(2_000, { reports: 20 }).reports).toBeCloseTo(1);
  const all = run(1_000, { idle: 20, mail: 20, reports: 20 });
  expect(all).toEqual({ idle: near(10 / 13), mail: near(2 / 13), reports: near(1 / 13) });
});

test("a long job that ran beside free slots is not held against its queue", () => {
  const run = simulate(4, { mail: 1, reports: 1 });
  run(1, { mail: 20, reports: 3_000 });
  run(3_100, {});
  expect(run(10_000, { mail: 20, reports: 20 }).reports).toEqual(near(0.5));
});

test.each(["direct", "gRPC"])(
  "a worker's first slots are split by weight, and none is left idle: %s",
  async (route) => {
    const { join, submit } = await startRig({ route });
    await submit(20, { queue: "mail" });
    await submit(20, { queue: "reports" });
    const worker = await join({ queues: ["empty", "mail", "reports"], queueWeights: [5, 3, 1] });
    expect(worker.of("welcome")).toMatchObject([{ weighsQueues: true }]);
    expect((await worker.take(8)).filter(({ queue }) => queue === "mail")).toHaveLength(6);
    expect(await worker.take(32)).toHaveLength(32);
  },
);
