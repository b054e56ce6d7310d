import { expect } from "vitest";
import { type Harness, jobs, type RouteTest } from "./harness.js";

const minuteMs = 60_000;
const unknown = { ahead: null, estimatedStartAt: null };

export function outlookCases(test: RouteTest): void {
  test("ahead counts the tenant's own jobs of the lane, by priority, before intake and after", async (h) => {
    await h.service.submit([...jobs(3, { tenant: "other" }), ...jobs(2, { queue: "mail" })]);
    const ids = [await h.add(), await h.add({ delay: "1h" }), await h.add(), await h.add({ priority: -1 })];
    const places = async () =>
      (await Promise.all(ids.map((id) => h.service.status(id)))).map((job) => job.ahead);
    expect(await places()).toEqual([1, null, 2, 0]);
    await h.intake();
    expect(await places()).toEqual([1, null, 2, 0]);
    expect(await h.service.status(await h.add())).toMatchObject({ ahead: 3, estimatedStartAt: null });
    await h.start();
    expect(await places()).toEqual([null, null, null, null]);
  });

  test("a start is estimated from recent costs, and not while nothing can tell it", async (h) => {
    const { service, store } = h;
    await h.register();
    await service.submit(jobs(20));
    const id = await h.add();
    const started = await h.start(4);
    expect(await service.status(id)).toMatchObject({ ahead: 16, estimatedStartAt: null });

    await store.advanceClock(minuteMs);
    await h.report(started, { outcome: { type: "succeeded" }, slotMs: minuteMs });
    await h.start(4);
    // Four slots, with three rounds of jobs after the running one.
    expect(await minutesUntil(h, id)).toBeCloseTo(4, 0);
    expect((await service.jobs.list({ state: "ready" })).jobs[0]).toMatchObject(unknown);

    await service.tenants.set("acme", { paused: true });
    expect(await service.status(id)).toMatchObject({ ahead: 12, estimatedStartAt: null });
    await service.tenants.set("acme", { paused: false, cap: 1 });
    expect(await minutesUntil(h, id)).toBeGreaterThan(10);
    await service.queues.pause("default");
    expect(await service.status(id)).toMatchObject({ ahead: 12, estimatedStartAt: null });
  });

  test("a job that waits for a key has no outlook", async (h) => {
    await h.register();
    await h.add({ lock: "k" });
    const id = await h.add({ lock: "k" });
    await h.start();
    expect(await h.service.status(id)).toMatchObject({ reason: { code: "lock_held" }, ...unknown });
  });
}

async function minutesUntil({ service }: Harness, id: string): Promise<number> {
  const { estimatedStartAt, createdAt } = await service.status(id);
  return (Number(estimatedStartAt) - Number(createdAt)) / minuteMs - 1;
}
