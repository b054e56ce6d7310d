import { setTimeout as sleep } from "node:timers/promises";
import { until } from "@evenkeel/test-support";
import { afterEach, expect, test, vi } from "vitest";
import { finished, startRig } from "../fixtures/rig.js";
import { SubmitGate } from "../service/submit-gate.js";
import { Traffic } from "./shelter.js";

afterEach(() => void vi.restoreAllMocks());

const steady = { queue: "steady", tenant: "bystander", count: 80, slotMs: 20, waitedMs: 2_000 };
const flood = { queue: "default", tenant: "noisy", count: 2_500, slotMs: 0, waitedMs: 2_000 };

function resultOf(...loads) {
  const each = (make) => loads.flatMap((load) => Array.from({ length: load.count }, () => make(load)));
  return {
    assignments: each(({ queue, tenant, input, waitedMs }) => ({ job: { queue, tenant, input }, waitedMs })),
    ended: each(({ queue, slotMs }) => ({ queue, slotMs })),
  };
}

/** The shelter after a quarter of a second of these loads. */
function shelterAfter(loads, emptyRoundMs = 1) {
  const traffic = new Traffic();
  traffic.note(resultOf(), 0, emptyRoundMs);
  traffic.note(resultOf(...loads), 100, 250);
  return traffic.shelter;
}

test.each([
  ["a busy queue of short jobs beside a flood", [steady, flood], ["steady"]],
  [
    "not a queue whose inputs are the load",
    [steady, { ...steady, queue: "big", input: "x".repeat(9e5) }],
    ["steady"],
  ],
  ["nothing when two queues bring as much", [flood, { ...flood, queue: "other" }], undefined],
  ["not a queue of long jobs", [{ ...steady, slotMs: 5_000 }, flood], undefined],
  ["not a queue that has slots to spare", [{ ...steady, waitedMs: 3 }, flood], undefined],
])("shelter goes to %s", (_what, loads, queues) => {
  const shelter = shelterAfter(loads);
  expect(shelter && [...shelter.queues]).toEqual(queues);
});

test("rounds may be larger when the database is far away, or the sheltered jobs are longer", () => {
  const near = shelterAfter([steady, flood]).most;
  expect(shelterAfter([steady, flood], 70).most).toBeGreaterThan(10 * near);
  expect(shelterAfter([{ ...steady, slotMs: 300 }, flood]).most).toBeGreaterThan(10 * near);
});

/** A dispatcher whose rounds all say that the queue "steady" needs shelter. */
async function startSheltering(lease = "10m") {
  const shelter = { queues: new Set(["steady"]), tenants: ["bystander"], most: 24 };
  vi.spyOn(Traffic.prototype, "note").mockImplementation(function () {
    this.shelter = shelter;
  });
  return startRig({ lease });
}

test("G8: beside a sheltered queue, a flood goes through in small rounds and loses nothing", async () => {
  const rig = await startSheltering();
  const [noisy, bystander] = [
    await rig.join({ slots: 300 }),
    await rig.join({ queues: ["steady"], slots: 60 }),
  ];
  rig.rounds.length = 0;
  const ids = [...(await rig.submit(300)), ...(await rig.submit(60, { queue: "steady" }))];
  for (const [worker, count] of [
    [noisy, 300],
    [bystander, 60],
  ]) {
    await worker.acked(worker.send(...(await worker.take(count)).map((job) => finished(job))));
  }
  const largest = (worker, part) =>
    Math.max(
      ...rig.rounds.map((round) =>
        round[part]
          .filter(({ workerId }) => workerId === worker.id)
          .reduce((sum, { count = 1 }) => sum + count, 0),
      ),
    );
  expect([largest(noisy, "credits"), largest(noisy, "reports")]).toEqual([24, 24]);
  expect(Math.min(largest(bystander, "credits"), largest(bystander, "reports"))).toBeGreaterThan(24);
  expect(await rig.service.jobs.count({ state: "succeeded" })).toBe(ids.length);
});

test("G8: only a sheltered queue's worker starts a round while another is under way", async () => {
  const rig = await startSheltering();
  const [noisy, bystander] = [await rig.join(), await rig.join({ queues: ["steady"] })];
  await Promise.all([rig.submit(2), rig.submit(1, { queue: "steady" })]);
  const [[first, second], [own]] = [await noisy.take(2), await bystander.take()];
  const hold = rig.holdRound(({ ended }) => ended.length > 0);
  noisy.send(finished(first));
  await until(() => hold.isHolding);
  rig.rounds.length = 0;

  const last = noisy.send(finished(second));
  await sleep(50);
  expect(rig.rounds).toEqual([]);
  bystander.send(finished(own));
  await until(() => rig.rounds.length === 1);
  hold.release();
  await noisy.acked(last);
  expect(await rig.service.jobs.count({ state: "succeeded" })).toBe(3);
});

test("a shelter holds no reports back when rounds are so slow that their leases could run out", async () => {
  const rig = await startSheltering("15s");
  const worker = await rig.join({ slots: 100 });
  await rig.submit(100);
  const [first, ...others] = await worker.take(100);
  // To the dispatcher, each round now takes a second longer.
  const now = performance.now.bind(performance);
  let addedMs = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now() + addedMs);
  rig.hooks.around = async (run) => {
    const result = await run();
    addedMs += 1_000;
    return result;
  };
  await worker.acked(worker.send(finished(first)));
  await worker.acked(worker.send(...others.map((job) => finished(job))));
  expect(Math.max(...rig.rounds.map(({ reports }) => reports.length))).toBeGreaterThan(24);
});

test("beside a sheltered queue, large inputs go out one a round, and with no other wake-up", async () => {
  const rig = await startSheltering();
  const worker = await rig.join({ slots: 4 });
  await rig.submit(4, { inputJson: JSON.stringify("x".repeat(500_000)) });
  const given = [];
  rig.hooks.around = async (run) => {
    const result = await run();
    given.push(result.assignments.length);
    return result;
  };
  await worker.take(4);
  expect(Math.max(...given)).toBe(1);
});

test("a tenant's flood of submits waits its turn only beside another tenant's sheltered queue", async () => {
  const stored = [];
  const submit = async (jobs) => stored.push(jobs[0].tenant);
  const service = new SubmitGate(() => ({ tenants: ["bystander"] })).guard({ submit });
  const batch = (tenant) => Array.from({ length: 3_000 }, () => ({ tenant }));
  vi.spyOn(performance, "now").mockReturnValue(1_000_000);
  await Promise.all(
    ["noisy", "noisy", "bystander", "bystander", "other"].map((tenant) => service.submit(batch(tenant))),
  );
  expect(stored).toEqual(["noisy", "bystander", "bystander", "other", "noisy"]);
});
