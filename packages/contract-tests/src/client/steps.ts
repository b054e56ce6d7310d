import type { Assignment, NewStep } from "@evenkeel/core";
import { expect } from "vitest";
import { type Harness, only, type RouteTest, refused, workerId } from "./harness.js";

const put = ({ store }: Harness, { jobId, attempt }: Assignment, step: NewStep) =>
  store.steps?.put({ jobId, attempt, workerId }, step);

const child = {
  name: "child",
  queue: "mail",
  size: "sm",
  priority: 0,
  maxAttempts: 1,
  timeoutMs: 1_000,
} as const;

export function stepCases(test: RouteTest): void {
  test("a job's steps are listed with their values, a page at a time", async (harness) => {
    const { service, add, start } = harness;
    const id = await add();
    expect(await service.steps(id)).toEqual({ steps: [], next: null });
    const running = only(await start());
    const value = { at: "'); --\0", zero: -0 };
    await put(harness, running, { kind: "step", name: "é/1", value: `{"at":"'); --\\u0000","zero":-0}` });
    await put(harness, running, { kind: "sleep", name: "nap", untilMs: 4e12 });
    const first = await service.steps(id, { limit: 1 });
    const times = { createdAt: expect.any(Date), finishedAt: expect.any(Date), until: null };
    expect(first.steps).toEqual([{ kind: "step", name: "é/1", part: null, value, attempt: 1, ...times }]);
    expect((await service.steps(id, { after: first.next ?? "" })).steps).toMatchObject([
      { kind: "sleep", name: "nap", value: null, finishedAt: null, until: new Date(4e12) },
    ]);
    await refused(service.steps(id, { limit: 0 }), "invalid_input", "limit");
    await refused(service.steps(id, { after: "yesterday" }), "invalid_input", "after");
    await refused(service.steps("nobody"), "not_found");
  });

  test("notifications reach a job in order and once for each key, until it has finished", async (harness) => {
    const { service, add, start, finish } = harness;
    const id = await add();
    const keyed = () => service.notify(id, "vote", { n: 1 }, { idempotencyKey: "k" });
    expect([await keyed(), await keyed()]).toEqual([{ outcome: "created" }, { outcome: "duplicate" }]);
    await service.notify(id, "vote", [2]);
    const running = only(await start());
    for (const part of ["1", "2", "3"]) await put(harness, running, { kind: "waitFor", name: "vote", part });
    const values = (await service.steps(id)).steps.map(({ value }) => value);
    expect(values).toEqual([{ payload: { n: 1 } }, { payload: [2] }, null]);

    await refused(service.notify(id, ""), "invalid_input", "name");
    await refused(service.notify(id, "vote", "x".repeat(2 ** 20)), "too_large", "payload");
    await refused(service.notify(id, "vote", 1, { idempotencyKey: "" }), "invalid_input", "idempotencyKey");
    await refused(service.notify("nobody", "vote"), "not_found");
    await finish([running]);
    await refused(service.notify(id, "vote"), "conflict", id);
  });

  test("a status shows its parent, its children and its wait, and filters take parent", async (harness) => {
    const { service, add, start, finish } = harness;
    const id = await add();
    expect(await service.status(id)).toMatchObject({ parentId: null, children: null });
    const parent = only(await start());
    await put(harness, parent, { kind: "spawn", name: "files", children: [child, child, child] });
    await put(harness, parent, { kind: "join", name: "files" });
    await finish([parent], { type: "waiting", waits: [{ kind: "join", name: "files" }] });
    await finish(await start(1));
    const other = await add();
    expect(await service.status(id)).toMatchObject({
      children: { total: 3, succeeded: 1, failed: 0, cancelled: 0 },
      reason: { code: "waiting_for_children", key: "files" },
    });
    const { jobs } = await service.jobs.list({ parent: id });
    expect(jobs.map(({ parentId }) => parentId)).toEqual([id, id, id]);
    expect(await service.jobs.count({ parent: other })).toBe(0);
    expect(await service.jobs.cancel({ parent: id })).toEqual({ count: 2, dryRun: false });
    expect((await service.status(other)).state).toBe("ready");
  });
}
