import { newRequestId } from "@evenkeel/core/kit";
import { expect } from "vitest";
import { idsOf, only } from "../harness.js";
import { type TreeTest, waitOf } from "./tree-harness.js";

const review = { kind: "waitFor", name: "review" } as const;

export function notificationCases(test: TreeTest): void {
  test("notifications may come before the job starts, and each is used once, in order", async (h) => {
    const [first, jobId = ""] = await h.addMany(2);
    await h.steps.notify({ jobId, name: "other", payload: "0" });
    for (const payload of ["1", "null", undefined]) await h.steps.notify({ jobId, name: "review", payload });
    expect(idsOf(await h.start(1))).toEqual([first]);
    const job = only(await h.start());
    expect(await h.put(job, review)).toEqual({ payload: 1 });
    expect(await h.put(job, review)).toEqual({ payload: 1 });
    expect(await h.put(job, { ...review, part: "2" })).toEqual({ payload: null });
    expect(await h.put(job, { ...review, part: "3" })).toEqual({});
    await h.park(job, { ...review, part: "4" });
    expect(await h.start()).toEqual([]);
  });

  test("a notification ends a wait, also one that its attempt had yet to report", async (h) => {
    const job = await h.startOne();
    const { jobId } = job;
    await h.park(job, review);
    const reason = { code: "waiting_for_notification", key: "review" };
    await h.steps.notify({ jobId, name: "other" });
    expect(await h.start()).toEqual([]);
    expect(await h.status(jobId)).toMatchObject({ state: "blocked", reason });
    await h.steps.notify({ jobId, name: "review", payload: "1" });
    const second = only(await h.start());
    expect(await h.put(second, review)).toEqual({ payload: 1 });

    const waits = [waitOf(await h.steps.put(second, { ...review, part: "2" }))];
    await h.steps.notify({ jobId, name: "review", payload: "2" });
    await h.intake();
    await h.finish([second], { type: "waiting", waits });
    expect(await h.put(only(await h.start()), { ...review, part: "2" })).toEqual({ payload: 2 });
  });

  test("a notification counts if it was sent before the timeout, and is otherwise left for the next wait", async (h) => {
    const timed = { ...review, timeoutMs: 60_000 };
    const [early, late] = [await h.startOne(), await h.startOne()];
    for (const job of [early, late]) await h.park(job, timed);
    await h.steps.notify({ jobId: early.jobId, name: "review", payload: "1" });
    await h.store.advanceClock(60_002);
    await h.steps.notify({ jobId: late.jobId, name: "review", payload: "2" });
    expect(idsOf(await h.start())).toEqual([early.jobId, late.jobId]);
    expect(await h.put({ ...early, attempt: 2 }, timed)).toEqual({ payload: 1 });
    expect(await h.put({ ...late, attempt: 2 }, timed)).toBeNull();
    expect(await h.put({ ...late, attempt: 2 }, { ...timed, part: "2" })).toEqual({ payload: 2 });
    expect(await h.put({ ...late, attempt: 2 }, { ...review, part: "3", timeoutMs: 0 })).toBeNull();
  });

  test("a repeated notification is stored once, and a finished or unknown job takes none", async (h) => {
    const job = await h.startOne();
    const sent = { jobId: job.jobId, name: "review" };
    const keyed = { ...sent, idempotencyKey: "k" };
    const requestId = newRequestId();
    const results = await Promise.all([
      ...[1, 2, 3].map(() => h.steps.notify(keyed, { requestId: newRequestId() })),
      ...[1, 2, 3].map(() => h.steps.notify(sent, { requestId })),
    ]);
    expect(results.filter(({ outcome }) => outcome === "created")).toHaveLength(2);
    for (const part of ["1", "2"]) await h.put(job, { ...review, part });
    expect(await h.steps.put(job, review)).toMatchObject({ type: "waiting" });

    await h.finish([job]);
    expect(await h.steps.notify(keyed)).toEqual({ outcome: "duplicate" });
    await expect(h.steps.notify(sent)).rejects.toMatchObject({ code: "conflict" });
    await h.store.changes.delete([job.jobId]);
    for (const jobId of [job.jobId, "nonsense"])
      await expect(h.steps.notify({ ...sent, jobId })).rejects.toMatchObject({ code: "not_found" });
  });

  test("of several waits, any one resumes the job, and steps are read in the order of their ends", async (h) => {
    const nap = { kind: "sleep", name: "nap", delayMs: 60_000 } as const;
    const job = await h.startOne();
    await h.steps.put(job, nap);
    await h.park(job, nap, review, { kind: "waitFor", name: "veto" });
    expect((await h.status(job.jobId)).reason?.message).toMatch(/"review".*"veto".*"nap"/);
    await h.steps.notify({ jobId: job.jobId, name: "review" });
    const second = only(await h.start());
    await h.put(second, review);
    // The job no longer waits for the veto, as after a deploy that removed it.
    await h.park(second, nap);
    await h.steps.notify({ jobId: job.jobId, name: "veto" });
    expect(await h.start()).toEqual([]);
    await h.store.advanceClock(60_001);
    await h.put(only(await h.start()), nap);
    const stored = await h.steps.read(job.jobId, { limit: 10 });
    expect(stored?.steps.map(({ name, finishedAtMs }) => [name, finishedAtMs !== null])).toEqual([
      ["veto", false],
      ["review", true],
      ["nap", true],
    ]);
  });
}
