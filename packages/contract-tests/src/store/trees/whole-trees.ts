import { expect } from "vitest";
import { idsOf, only } from "../harness.js";
import { counts, discard, join, spawnOf, type TreeTest } from "./tree-harness.js";

export function wholeTreeCases(test: TreeTest): void {
  test("a cancel reaches every unfinished descendant, also below a child that has succeeded", async (h) => {
    const root = await h.family(1_100);
    const [done, waiting, running] = await h.start(3);
    if (!done || !waiting || !running) throw new Error("Three children should have started.");
    for (const child of [done, waiting]) await h.put(child, spawnOf(2));
    await h.finish([done]);
    await h.park(waiting, join);
    await h.store.changes.cancel([root]);
    await h.intake();
    expect(await h.steps.put(running, spawnOf(1))).toEqual({ type: "cancelled" });
    expect(await h.report([running])).toEqual(["cancelled"]);
    await h.finish([running], { type: "cancelled" });
    expect(await h.start()).toEqual([]);
    expect(await h.store.jobs.count({ states: ["cancelled"] })).toBe(1 + 1_099 + 4);
    expect((await h.status(root)).children).toEqual(counts(1_100, 1, 0, 1_099));
    expect((await h.status(waiting.jobId)).reason).toMatchObject({ code: "parent_ended", jobId: root });
  });

  test("a parent's failure cancels its children, and its success leaves them to run", async (h) => {
    const [failing, succeeding] = [await h.startOne(), await h.startOne()];
    for (const job of [failing, succeeding]) await h.put(job, spawnOf(2));
    await h.finish([failing], discard);
    await h.finish([succeeding]);
    await h.intake();
    expect(idsOf(await h.start())).toEqual((await h.childrenOf(succeeding.jobId)).map(({ id }) => id));
    expect((await h.status(failing.jobId)).children).toEqual(counts(2, 0, 0, 2));
  });

  test("a retry reopens failed and cancelled descendants, keeps what succeeded, and joins again", async (h) => {
    const job = await h.startOne();
    await h.put(job, { kind: "step", name: "kept", value: "1" });
    await h.put(job, spawnOf(700));
    const [good, middle, slow] = await h.start(3);
    if (!good || !middle || !slow) throw new Error("Three children should have started.");
    await h.put(middle, spawnOf(1, { queue: "other" }));
    await h.finish([good]);
    await h.finish([middle], discard);
    expect(await h.put(job, { ...join, failFast: true })).toEqual(counts(700, 1, 1));
    await h.finish([job], discard);
    await h.intake();

    // One child has been asked to stop, and has yet to.
    await h.store.changes.retry([job.jobId]);
    await h.intake();
    const restarted = await h.start(2);
    const again = only(restarted.filter(({ jobId }) => jobId === job.jobId));
    expect(await h.put(again, { kind: "step", name: "kept", value: "2" })).toBe(1);
    await h.park(again, { ...join, failFast: true });
    await h.finish(restarted.filter((each) => each !== again));
    await h.finish([slow], { type: "cancelled" });
    const rest = await h.start(1_000, { queues: ["default", "other"] });
    expect(rest).toHaveLength(698 + 1);
    await h.finish(rest);
    expect(await h.put(only(await h.start()), join)).toEqual(counts(700, 700));
    expect((await h.status(good.jobId)).attempt).toBe(1);
  });

  test("the retry of a child alone changes the counts, and no join that has been answered", async (h) => {
    const id = await h.family(1);
    const child = await h.start();
    await h.finish(child, discard);
    const parent = only(await h.start());
    await h.put(parent, join);
    await h.store.changes.retry(idsOf(child));
    expect((await h.status(id)).children).toEqual(counts(1));
    await h.finish(await h.start());
    expect((await h.status(id)).children).toEqual(counts(1, 1));
    expect(await h.put(parent, join)).toEqual(counts(1, 0, 1));
  });

  test("children and steps are kept as long as their root, and go with it", async (h) => {
    const retention = { succeeded: 1_000, failed: 1_000, cancelled: 1_000 };
    const root = await h.family(3);
    const children = await h.start();
    await h.put(only(children.slice(0, 1)), spawnOf(2));
    await h.finish(await h.start());
    await h.finish(children, { type: "succeeded", output: "7" });
    const plain = await h.add({ priority: -1 });
    await h.finish(await h.start(1));
    await h.store.advanceClock(3_600_000);
    await h.retain(retention);
    expect(await h.store.jobs.get(plain)).toBeNull();
    const parent = only(await h.start());
    expect((await h.childrenOf(root)).map(({ output }) => output)).toEqual([7, 7, 7]);
    await h.finish([parent]);
    await h.retain({ ...retention, succeeded: 60_000 });
    expect(await h.store.jobs.count({})).toBe(6);
    await h.store.advanceClock(1_001);
    await h.retain(retention);
    expect(await h.store.jobs.count({})).toBe(0);
    expect(await h.steps.read(root, { limit: 1 })).toBeNull();
  });

  test("retention leaves a root whose children have not ended, and a delete leaves those children to end", async (h) => {
    const job = await h.startOne();
    await h.put(job, spawnOf(2));
    await h.finish([job, ...(await h.start(1))]);
    await h.store.advanceClock(2_000);
    await h.retain({ succeeded: 1_000 });
    expect(await h.store.jobs.count({})).toBe(3);
    await h.store.changes.delete([job.jobId]);
    await h.retain({});
    expect(await h.store.jobs.count({})).toBe(1);
    await h.finish([only(await h.start())]);
    await h.store.advanceClock(3_600_000);
    await h.retain({});
    expect(await h.store.jobs.count({})).toBe(0);
  });

  test("a root that is deleted straight after its cancel still takes all its children", async (h) => {
    const root = await h.family(600);
    await h.store.changes.cancel([root]);
    await h.store.changes.delete([root]);
    await h.intake();
    await h.store.advanceClock(3_600_000);
    await h.retain({});
    expect(await h.store.jobs.count({})).toBe(0);
  });

  test("the deletion of a tenant takes its trees, and refuses its spawns", async (h) => {
    await h.family(3);
    const child = only(await h.start(1));
    await h.store.tenants.delete("acme");
    expect(await h.steps.put(child, spawnOf(1))).toEqual({ type: "cancelled" });
    await h.park(child, { kind: "waitFor", name: "never" });
    while ((await h.store.upkeep.purge()).more);
    expect(await h.start()).toEqual([]);
    expect(await h.store.jobs.count({})).toBe(0);
  });
}
