import { openStore, until } from "@evenkeel/test-support";
import { expect, test, vi } from "vitest";
import { finished, startRig } from "../fixtures/rig.js";
import { createDispatcher } from "../index.js";

const offer = ({ jobId, attempt }) => ({ type: "offer", jobId, attempt, atOnce: true, atStep: false });

test("a worker that offers nothing, as released ones do, is never asked and costs no statement", async () => {
  const store = await openStore();
  const review = vi.spyOn(store.givingWay, "review");
  const { dispatcher, join, submit } = await startRig({ store, preemptAfter: 0 });
  const worker = await join();
  await submit(1, { preemptible: true });
  await worker.take();
  await submit(1, { tenant: "newcomer" });
  await dispatcher.runOnce();
  expect(worker.of("welcome")[0].takesOffers).toBeUndefined();
  expect(worker.of("give_way")).toEqual([]);
  expect(review).not.toHaveBeenCalled();
});

test.each(["direct", "gRPC"])(
  "over %s, an offered attempt is asked once, and its end is counted",
  async (route) => {
    const outcomes = [];
    const onRound = ({ result }) => outcomes.push(...result.ended.map(({ outcome }) => outcome));
    const { dispatcher, join, submit } = await startRig({ route, preemptAfter: 0, onRound });
    const worker = await join({ canGiveWay: true });
    await submit(1, { preemptible: true });
    const [job] = await worker.take();
    expect([worker.of("welcome")[0].takesOffers, job.preemptible]).toEqual([true, true]);
    await worker.acked(
      worker.send(offer(job), offer({ jobId: "no id", attempt: 1 }), { type: "ready", credits: -1 }),
    );
    await submit(1, { tenant: "newcomer" });
    await until(() => worker.of("give_way").length > 0);
    await dispatcher.runOnce();
    await worker.acked(worker.send(finished(job, { type: "returned", preempted: true })));
    expect(worker.of("give_way")).toEqual([
      { type: "give_way", jobId: job.jobId, attempt: 1, mode: "at_once" },
    ]);
    expect(outcomes).toEqual(["preempted"]);
  },
);

test.each([true, "soon", -1, {}])("preemptAfter: %j is refused by name", (preemptAfter) => {
  const store = { rounds: { run() {} } };
  expect(() => createDispatcher({ store, preemptAfter })).toThrow(/^preemptAfter must be/);
});

test("a store that cannot give way refuses a preemptible job, and takes no offers", async () => {
  const { join, submit } = await startRig({ store: { ...(await openStore()), givingWay: undefined } });
  await expect(submit(1, { preemptible: true })).rejects.toMatchObject({ field: "preemptible" });
  expect((await join({ canGiveWay: true })).of("welcome")[0].takesOffers).toBe(false);
});
