import { limits } from "@evenkeel/core";
import { expect, it } from "vitest";
import { counts, join, spawnOf, withTrees } from "../../../../contract-tests/src/store/trees/tree-harness.js";
import { only, openHarness, session } from "../../fixtures/sessions.js";

const open = async () => {
  const h = await openHarness();
  return { ...withTrees(h), sql: await session(`set search_path = ${h.schema}`) };
};

it("a job takes exactly its limit of steps, also all at once, and keeps them when one more is refused", async () => {
  const h = await open();
  const job = await h.startOne();
  const step = (n) => ({ kind: "step", name: `${n}`, value: `${n}` });
  const results = await Promise.allSettled(
    Array.from({ length: limits.steps + 3 }, (_, n) => h.put(job, step(n))),
  );
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(3).fill("too_large"));
  await expect(h.put(job, spawnOf(1))).rejects.toMatchObject({ code: "too_large" });
  expect(await h.put(job, { ...step(0), value: "1" })).toBe(0);
});

it("a group and a job's values are refused past their limits", async () => {
  const h = await open();
  const job = await h.startOne();
  await h.put(job, spawnOf(1));
  await h.sql.query(`update parts set group_total = ${limits.groupChildren - 2}`);
  await h.sql.query(`update steps set bytes_so_far = ${limits.jobStepBytes - 2}`);
  await h.put(job, spawnOf(2, {}, "fits"));
  await expect(h.put(job, spawnOf(1, {}, "over"))).rejects.toThrow(/"kids", part "over",.*1000000/);
  await h.put(job, { kind: "step", name: "fits", value: "12" });
  await expect(h.put(job, { kind: "step", name: "over", value: "1" })).rejects.toThrow(
    /"over".*bytes together/,
  );
});

it("retention passes over a live tree's finished children once, and removes them in batches after their root", async () => {
  const h = await open();
  const root = await h.startOne();
  for (const part of ["a", "b"]) await h.put(root, spawnOf(6_000, {}, part));
  await h.park(root, join);
  let parent = null;
  while (!parent) {
    const started = await h.start(1_000);
    parent = started.find(({ jobId }) => jobId === root.jobId);
    await h.finish(started.filter((job) => job !== parent));
  }
  expect(await h.put(parent, join)).toEqual(counts(12_000, 12_000));
  const retention = { succeeded: 0, failed: 0, cancelled: 0, events: 1e12 };
  await h.retain(retention);
  await h.add();
  await h.finish([only(await h.start())]);
  expect(await h.store.upkeep.retain(retention)).toMatchObject({ jobs: 1, more: false });

  await h.finish([parent]);
  const batches = [];
  do batches.push(await h.store.upkeep.retain(retention));
  while (batches.at(-1).more);
  expect(batches.map(({ jobs }) => jobs).filter(Boolean)).toEqual([5_001, 5_000, 2_000]);
});
