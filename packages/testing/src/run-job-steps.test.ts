import { setTimeout as sleep } from "node:timers/promises";
import { defineJob, handle, isJobVerdict } from "@evenkeel/worker";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { runJob } from "./run-job.js";

const run = (handler, options?) => runJob(handle("job", handler), undefined, options);
const extract = defineJob("extract", { input: z.object({ file: z.string() }), queue: "files" });

test("an attempt stores its steps and waits, and the next goes on from them", async () => {
  const list = vi.fn(() => ["a", "b"]);
  const handler = async (job) => {
    const files = await job.step("list", list);
    await job.spawn(
      "files",
      files.map((file) => ({ job: extract, input: { file } })),
    );
    const counts = await job.join("files");
    const seen = [];
    for await (const child of job.results("files")) seen.push([child.input.file, child.output]);
    const index = await job.call("index", "index.build");
    const review = await job.waitFor("review", { timeout: "3d" });
    await job.sleep("cool-off", "1h");
    return { counts, seen, index, review, at: job.now().toISOString() };
  };
  const first = await run(handler);
  expect(first).toMatchObject({ outcome: "waiting", waits: [{ kind: "join", name: "files" }] });
  expect(first.spawned[1]).toEqual({ group: "files", name: "extract", queue: "files", input: { file: "b" } });

  const children = { files: [{ output: 1 }, { state: "failed" }], index: [{ output: "built" }] };
  const notifications = [{ name: "review", payload: "yes" }];
  const second = await run(handler, { steps: first.steps, children, notifications });
  expect(second).toMatchObject({ outcome: "waiting", waits: [{ kind: "sleep", name: "cool-off" }] });

  const steps = { ...second.steps, "cool-off": true };
  expect((await run(handler, { steps, children, now: "2030-01-01T00:00:00Z" })).output).toEqual({
    counts: { total: 2, succeeded: 1, failed: 1, cancelled: 0 },
    seen: [
      ["a", 1],
      ["b", null],
    ],
    index: "built",
    review: { payload: "yes" },
    at: "2030-01-01T00:00:00.000Z",
  });
  expect(list).toHaveBeenCalledOnce();
});

test("a step gives its stored JSON the first time too", async () => {
  const value = { kept: [-0], dropped: undefined };
  await run(async (job) => {
    const given = await job.step("a", () => value);
    job.progress({
      isSame: given === value,
      keys: Object.keys(given),
      isExact: Object.is(given.kept[0], -0),
    });
  }).then(({ progress }) => expect(progress).toEqual([{ isSame: false, keys: ["kept"], isExact: true }]));
});

test("each waitFor of a name takes the next notification", async () => {
  const handler = async (job) => [await job.waitFor("vote"), await job.waitFor("vote")];
  const first = await run(handler, { notifications: [{ name: "other" }, { name: "vote", payload: 1 }] });
  expect(first.outcome).toBe("waiting");
  const second = await run(handler, { steps: first.steps, notifications: [{ name: "vote", payload: 2 }] });
  expect(second.output).toEqual([{ payload: 1 }, { payload: 2 }]);
});

describe("a wait", () => {
  test("is seen by no catch or finally, and middleware gets a verdict and cleans up", async () => {
    const seen = [];
    const middleware = [
      async (_, next) => {
        try {
          const result = await next();
          seen.push(isJobVerdict(result) && result.type);
          return "not a success";
        } finally {
          seen.push("cleaned");
        }
      },
    ];
    const handler = (job) =>
      job
        .sleep("nap", "1h")
        .catch(() => seen.push("caught"))
        .finally(() => seen.push("finally"));
    expect((await run(handler, { middleware })).outcome).toBe("waiting");
    expect(seen).toEqual(["waiting", "cleaned"]);
  });

  test("lets steps in flight finish, and those that follow them", async () => {
    const chain = async (job) => {
      await job.step("slow", () => sleep(20, 1));
      await job.step("next", () => sleep(5, 2));
    };
    const result = await run((job) => Promise.all([job.waitFor("a"), chain(job), job.sleep("b", "1h")]));
    expect(result).toMatchObject({ waits: [{ name: "a" }, { name: "b" }], steps: { slow: 1, next: 2 } });
  });

  test("ends the attempt only once it is awaited", async () => {
    const result = await run(async (job) => {
      const approval = job.waitFor("approval");
      job.progress(await sleep(20, "worked"));
      await approval;
    });
    expect(result).toMatchObject({ outcome: "waiting", progress: ["worked"] });
  });

  test.for([
    ["Promise.race", (a, b) => Promise.race([a, b])],
    ["Promise.any", (a, b) => Promise.any([a, b])],
    ["a race of derived promises", (a, b) => Promise.race([a.then((x) => x), b.finally(() => {})])],
  ])("that has lost %s neither ends the attempt nor takes a notification", async ([, race]) => {
    const handler = async (job) => {
      const winner = await race(job.waitFor("a"), job.waitFor("b"));
      await sleep(20);
      return [winner, await job.waitFor("a", { timeout: 0 })];
    };
    const first = await run(handler, { notifications: [{ name: "b", payload: "b" }] });
    expect(first.output).toEqual([{ payload: "b" }, null]);
    const notifications = [{ name: "a", payload: "late" }];
    const rerun = await run(handler, { steps: { b: { payload: "b" } }, notifications });
    expect(rerun.output).toEqual([{ payload: "b" }, { payload: "late" }]);
  });

  test("that has lost a race still ends the attempt if it is awaited afterwards", async () => {
    const result = await run(async (job) => {
      const approval = job.waitFor("approval");
      await Promise.race([approval, job.sleep("remind", 0)]);
      await job.step("reminder", () => "sent");
      await approval;
    });
    expect(result).toMatchObject({ waits: [{ name: "approval" }], steps: { reminder: "sent" } });
  });

  test("in middleware is refused", async () => {
    const { error } = await run(() => {}, { middleware: [(job, next) => job.sleep("a", 1).then(next)] });
    expect(error.message).toBe('job.sleep("a"): Only a handler can wait, and not middleware.');
  });
});

test("a race of stored steps has the winner that it had the first time", async () => {
  const handler = (job) => Promise.race([job.step("slow", () => "?"), job.step("quick", () => "?")]);
  expect((await run(handler, { steps: { quick: "quick", slow: "slow" } })).output).toBe("quick");
});

test("a failure waits for the steps beside it, and a step that threw may be tried again", async () => {
  const flaky = vi.fn().mockRejectedValueOnce(new Error("once")).mockResolvedValue("fine");
  const result = await run(async (job) => {
    await job.step("flaky", flaky).catch(() => job.step("flaky", flaky));
    await Promise.all([job.step("slow", () => sleep(20, 1)), job.step("bad", () => Promise.reject("no"))]);
  });
  expect(result).toEqual({ outcome: "failed", error: "no", progress: [], steps: { flaky: "fine", slow: 1 } });
});

test("a spawn that nobody awaited is not lost, and a join comes after it", async () => {
  const children = () => sleep(10, [{ job: "child" }]);
  expect((await run((job) => void job.spawn("g", children))).spawned).toHaveLength(1);
  const joined = await run((job) => Promise.all([job.spawn("g", children), job.join("g")]));
  expect(joined.outcome).toBe("waiting");
});

test("a spawn that is only caught, or awaited by a function that nobody awaits, is not lost", async () => {
  const children = () => sleep(10, [{ job: "child" }]);
  const { spawned } = await run((job) => {
    job.spawn("caught", children).catch(() => {});
    void (async () => await job.spawn("looped", children))();
  });
  expect(spawned).toHaveLength(2);
});

describe("a call that fails before it is awaited", () => {
  test("throws when it is, and is no unhandled rejection meanwhile", async () => {
    const handler = async (job) => {
      const [first, second] = [job.call("first", "child"), job.call("second", "child")];
      return [await first, await second];
    };
    const second = [{ state: "failed" }];
    expect((await run(handler, { children: { second } })).outcome).toBe("waiting");
    expect((await run(handler, { children: { first: [{}], second } })).error.code).toBe("job_failed");
  });

  test("fails its job if it never is", async () => {
    const { error } = await run((job) => void job.spawn("g", [{ job: "child", priority: "high" }]));
    expect(error.message).toContain('job.spawn("g"): priority must be');
  });
});

test("a job may have 10,000 waits at once, and one more is refused", async () => {
  const waiting = (length) => (job) => Promise.all(Array.from({ length }, (_, n) => job.waitFor(`${n}`)));
  expect((await run(waiting(10_000))).waits).toHaveLength(10_000);
  expect((await run(waiting(10_001))).error.message).toContain(
    "10001 waits at once, over the limit of 10000",
  );
});

test("a step may read results, also while its attempt is failing", async () => {
  const tally = async (job) => {
    await sleep(10);
    for await (const child of job.results("files")) return child.output;
  };
  const handler = (job) => Promise.all([job.step("tally", () => tally(job)), Promise.reject("beside it")]);
  const result = await run(handler, { children: { files: [{ output: 7 }] } });
  expect(result).toMatchObject({ error: "beside it", steps: { tally: 7 } });
});

test("a step that awaits a wait from outside fails the attempt, which would otherwise hang", async () => {
  const { error } = await run((job) => {
    const approval = job.waitFor("approval");
    return job.step("a", async () => (await approval).payload);
  });
  expect(error.message).toContain('job.waitFor("approval") is awaited inside job.step("a")');
});

test("a verdict from inside a step is passed on, and not stored", async () => {
  const result = await run((job) => job.step("a", () => job.snooze("1s")));
  expect(result).toEqual({ outcome: "snoozed", delayMs: 1_000, progress: [] });
});

test("an attempt that must stop begins no more steps", async () => {
  const controller = new AbortController();
  const handler = async (job) => {
    await job.step("first", () => controller.abort("stop"));
    await job.step("second", () => 2);
  };
  const result = await run(handler, { signal: controller.signal });
  expect([result.error, Object.keys(result.steps)]).toEqual(["stop", ["first"]]);
});

const keyed = defineJob("keyed", { idempotencyKey: "one" });
const one = () => 1;

test.for([
  [(job) => job.step("a", () => ({ at: new Date() })), 'job.step("a"): value.at is a Date'],
  [(job) => job.step("a", () => "x".repeat(2 ** 20)), 'job.step("a"): value is over the limit'],
  [(job) => job.step("", one), 'job.step(""): name must be a non-empty string'],
  [(job) => job.step("a", 1), 'job.step("a"): run must be a function'],
  [(job) => Promise.all([job.step("a", one), job.step("a", one)]), 'job.step("a"): The name is used twice'],
  [(job) => job.step("a", one).then(() => job.sleep("a", 0)), 'job.sleep("a"): The name is used twice'],
  [
    (job) => job.step("a", () => sleep(1).then(() => job.step("b", one))),
    'job.step("b") is inside job.step("a")',
  ],
  [(job) => job.spawn("a", () => job.sleep("b", 1)), 'job.sleep("b") is inside job.spawn("a")'],
  [(job) => job.sleep("a", "soon"), 'job.sleep("a"): until must be a duration'],
  [(job) => job.sleep("a", -1), 'job.sleep("a"): until must be a duration from 0ms'],
  [(job) => job.waitFor("a", { timeout: -1 }), 'job.waitFor("a"): timeout must be a duration from 0ms'],
  [(job) => job.sleep("a", new Date(Number.NaN)), 'job.sleep("a"): until must be a valid Date'],
  [(job) => job.waitFor("a", { timout: 1 }), 'job.waitFor("a"): Unknown option "timout"'],
  [(job) => job.join("a", { failFast: 1 }), 'job.join("a"): failFast must be true or false'],
  [(job) => job.join("a").then(() => job.spawn("a", [])), 'job.spawn("a"): The group has been joined'],
  [(job) => job.spawn("a", []).then(() => job.spawn("a", [])), "a part of its own"],
  [(job) => job.spawn("a", [], { part: {} }), 'job.spawn("a"): part must be a string or a number'],
  [(job) => job.spawn("a", () => {}), 'job.spawn("a"): jobs must be an array'],
  [(job) => job.spawn("a", Array(10_001).fill({ job: "b" })), "over the limit of 10000"],
  [(job) => job.spawn("a", [{ job: "b", tenant: "other" }]), 'jobs[0]: Unknown option "tenant"'],
  [(job) => job.spawn("a", [{ job: "b", priority: Number.NaN }]), 'job.spawn("a"): priority must be'],
  [(job) => job.spawn("a", [{ job: extract, input: {} }]), "jobs[0]: input does not match its schema"],
  [(job) => job.spawn("a", [{ job: "b", queueingLock: "k" }]), "A child cannot have queueingLock"],
  [(job) => job.call("a", keyed), 'job.call("a"): jobs[0]: A child cannot have idempotencyKey'],
])("bad input is refused by name: %#", async ([handler, words]) => {
  expect((await run(handler)).error).toMatchObject({
    name: "EvenkeelError",
    message: expect.stringContaining(words),
  });
});

test("null sets aside a definition's key, and a child that fails makes its call throw", async () => {
  const handler = (job) => job.call("a", keyed, undefined, { idempotencyKey: null, onFailure: extract });
  const { error, spawned } = await run(handler, { children: { a: [{ state: "failed" }] } });
  expect(error.code).toBe("job_failed");
  expect(spawned[0].onFailure).toMatchObject({ name: "extract", queue: "files" });
});
