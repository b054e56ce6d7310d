import type { NewJob } from "@evenkeel/core";
import { newRequestId } from "@evenkeel/core/kit";
import { expect } from "vitest";
import { type Harness, idsOf, newJob, only, type StoreTest } from "./harness.js";

const keep = { key: "q", onConflict: "keep" } as const;
const replace = { key: "q", onConflict: "replace" } as const;

const submit = (h: Harness, jobs: Partial<NewJob>[], requestId?: string) =>
  h.store.submits.submit(jobs.map(newJob), { requestId });

export function submitCases(test: StoreTest): void {
  test("a batch is answered in input order, and each tenant's jobs start in that order", async (h) => {
    const jobs = Array.from({ length: 450 }, (_, n) => ({ tenant: `t${n % 2}`, input: String(n) }));
    const ids = await h.addAll(jobs);
    const started = await h.start(450);
    for (const tenant of ["t0", "t1"]) {
      const expected = jobs.flatMap((job, n) => (job.tenant === tenant ? [[ids[n], job.input]] : []));
      expect(started.filter((job) => job.tenant === tenant).map((job) => [job.jobId, job.input])).toEqual(
        expected,
      );
    }
  });

  test("users' text stays text", async (h) => {
    const texts = ["NULL", `a"b\\c'{,}`, " $1 ? evenkeel.jobs; --", "🙂\n\t"];
    for (const text of texts) {
      const input = JSON.stringify({ z: text, a: "\0" });
      const job = { tenant: text, name: text, queue: text, idempotencyKey: text, input };
      const id = await h.add(job);
      expect(await h.add(job)).toBe(id);
      expect(await h.status(id)).toMatchObject({
        tenant: text,
        name: text,
        queue: text,
        input: JSON.parse(input),
      });
      expect(only(await h.start(1, { queues: [text] })).input).toBe(input);
    }
  });

  test("G6: an idempotency key returns the first job in any state, until that job is removed", async (h) => {
    const job = { idempotencyKey: "k" };
    const id = await h.add(job);
    const duplicate = [{ id, outcome: "duplicate" }];
    expect(await submit(h, [job])).toEqual(duplicate);
    const running = await h.start();
    expect(await submit(h, [job])).toEqual(duplicate);
    await h.finish(running);
    expect(await submit(h, [job])).toEqual(duplicate);
    expect(
      await h.addAll([
        { ...job, name: "other" },
        { ...job, tenant: "other" },
      ]),
    ).not.toContain(id);
    await h.store.changes.delete([id]);
    expect(only(await submit(h, [job])).outcome).toBe("created");
  });

  test("G6: submits that race for one key make one job", async (h) => {
    for (const job of [{ idempotencyKey: "k" }, { queueingLock: keep }]) {
      const results = (await Promise.all(Array.from({ length: 12 }, () => submit(h, [job])))).flat();
      expect(results.filter(({ outcome }) => outcome === "created")).toHaveLength(1);
      expect(new Set(results.map(({ id }) => id)).size).toBe(1);
    }
  });

  test("batches that hold the same keys in opposite orders do not deadlock", async (h) => {
    const jobs = Array.from({ length: 200 }, (_, n) => ({
      idempotencyKey: `k${n}`,
      queueingLock: { ...keep, key: `q${n}` },
    }));
    const [forward, backward] = await Promise.all([h.addAll(jobs), h.addAll(jobs.toReversed())]);
    expect(forward).toEqual(backward.toReversed());
  });

  test("duplicates inside one batch are answered as if they came one by one", async (h) => {
    const results = await submit(h, [
      { queueingLock: keep, input: "1" },
      { queueingLock: replace, idempotencyKey: "k", input: "2" },
      { queueingLock: replace, idempotencyKey: "k", input: "3" },
      { queueingLock: keep, input: "4" },
    ]);
    expect(results.map(({ outcome }) => outcome)).toEqual(["created", "replaced", "duplicate", "duplicate"]);
    const job = only(await h.start());
    expect(results.map(({ id }) => id)).toEqual(Array(4).fill(job.jobId));
    expect(job.input).toBe("2");
  });

  test("the idempotency key of a queueing duplicate stays with the twin after it starts", async (h) => {
    const twin = await h.add({ queueingLock: keep });
    const job = { queueingLock: keep, idempotencyKey: "k" };
    expect(await h.add(job)).toBe(twin);
    await h.start();
    expect(await submit(h, [job])).toEqual([{ id: twin, outcome: "duplicate" }]);
  });

  test("a replacement shows in the status before any round has seen it", async (h) => {
    const id = await h.add({ queueingLock: replace, input: "1", delayMs: 1_000 });
    await h.add({ queueingLock: { ...replace, maxWaitMs: 60_000 }, input: "2", delayMs: 600_000 });
    const { input, runAt, createdAt } = await h.status(id);
    expect(input).toBe(2);
    expect(runAt.getTime() - createdAt.getTime()).toBe(60_000);
    expect(await h.store.jobs.count({})).toBe(1);
  });

  test("G6: a repeated request adds no job and gets its first answer, whatever has happened since", async (h) => {
    await h.add({ queueingLock: keep });
    const batches = [
      [{}],
      [{}, {}],
      [{ idempotencyKey: "k" }],
      [{ queueingLock: keep }],
      [{}, { queueingLock: replace }],
    ];
    const requests = batches.map((jobs) => ({ jobs, id: newRequestId() }));
    const send = () => Promise.all(requests.map(({ jobs, id }) => submit(h, jobs, id)));
    const [first, racing] = await Promise.all([send(), send()]);
    expect(racing).toEqual(first);
    expect(await h.start()).toHaveLength(6);
    expect(await send()).toEqual(first);
    expect(await h.start()).toEqual([]);
  });

  test("one tenant cannot find another's job by reusing its request id", async (h) => {
    const requestId = newRequestId();
    const first = only(await submit(h, [{}], requestId));
    expect(only(await submit(h, [{ tenant: "other" }], requestId)).id).not.toBe(first.id);
  });

  test("a batch that would pass maxBacklog is refused whole, and leaves no key behind", async (h) => {
    await h.store.tenants.set("acme", { maxBacklog: 2 });
    await h.add();
    const other = { tenant: "other", idempotencyKey: "k", queueingLock: keep };
    await expect(submit(h, [other, {}, {}])).rejects.toMatchObject({
      code: "backlog_full",
      message: expect.stringMatching(/"acme".* 1.* 2 more.* 2/),
    });
    expect(await h.store.jobs.count({})).toBe(1);
    expect(only(await submit(h, [other])).outcome).toBe("created");
  });

  test("maxBacklog counts waiting jobs, before intake too, but no duplicate, repeat or running job", async (h) => {
    await h.store.tiers.set("free", { maxBacklog: 2 });
    const twin = await h.add({ queueingLock: replace });
    expect(await h.add({ queueingLock: replace })).toBe(twin);
    const requestId = newRequestId();
    const last = await submit(h, [{}], requestId);
    for (const step of [async () => {}, h.intake]) {
      await step();
      await expect(h.add()).rejects.toMatchObject({ code: "backlog_full" });
      expect(await h.add({ queueingLock: replace })).toBe(twin);
      expect(await submit(h, [{}], requestId)).toEqual(last);
    }
    expect(idsOf(await h.start(1))).toEqual([twin]);
    await h.add();
  });

  test("of many submits at once, only the one at fault is refused", async (h) => {
    await h.store.tenants.set("gone", {});
    await h.store.tenants.delete("gone");
    const tenants = Array.from({ length: 40 }, (_, n) => (n === 20 ? "gone" : `t${n % 3}`));
    const results = await Promise.allSettled(tenants.map((tenant) => h.add({ tenant })));
    expect(
      results.flatMap((result, n) => (result.status === "rejected" ? [[n, result.reason.code]] : [])),
    ).toEqual([[20, "conflict"]]);
    const ids = results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : []));
    expect(idsOf(await h.start()).sort()).toEqual(ids.sort());
  });
}
