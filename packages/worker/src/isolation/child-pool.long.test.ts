import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { silentLogger } from "@evenkeel/core/kit";
import { createFixedGovernor, createGovernor } from "@evenkeel/governor";
import { atTestEnd, spawnTs, temporaryFolder, until } from "@evenkeel/test-support";
import { describe, expect, test, vi } from "vitest";
import { createWorker } from "../create-worker.js";
import { scriptedDispatcher, startScripted } from "../fixtures/scripted-dispatcher.js";
import { oomKills } from "./process-table.js";

vi.mock("./process-table.js", async (original) => {
  const real = await original();
  return { ...real, oomKills: vi.fn(real.oomKills) };
});
vi.mock("@evenkeel/governor", { spy: true });

const module = new URL("./fixtures/handlers.ts", import.meta.url);

async function setUp(options = {}) {
  const { dispatcher, worker } = await startScripted({ module, killAfter: 100, ...options });
  atTestEnd(() => worker.stop({ grace: 0 }));
  const start = async (name, input?, fields?) => {
    await until(() => dispatcher.credits > 0);
    return dispatcher.assign(name, { input, ...fields });
  };
  const end = (job) => until(() => dispatcher.finished(job));
  const run = async (name, input?, fields?) => end(await start(name, input, fields));
  const pidsOf = async ({ jobId }) =>
    JSON.parse(
      (await until(() => dispatcher.sent("heartbeat").find((beat) => beat.jobId === jobId && beat.progress)))
        .progress,
    );
  return { dispatcher, worker, start, end, run, pidsOf };
}

// A killed orphan stays a zombie where nothing reaps it, as in many containers.
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
const allGone = (pids) => until(() => !pids.some(isRunning));

test("a slot is one reused child, which has the module's tracing and middleware, and ends with the worker", async () => {
  const { run, worker } = await setUp();
  const pid = Number((await run("pid")).outcome.output);
  expect(pid).not.toBe(process.pid);
  expect((await run("trace", undefined, { trace: { traceparent: "00-ab" } })).outcome.output).toContain(
    "00-ab",
  );
  expect((await run("tenant", undefined, { tenant: "acme" })).outcome.output).toBe('"acme"');
  expect((await run("unheard of")).outcome).toEqual({ type: "unknown_handler" });
  expect((await run("pid")).outcome.output).toBe(String(pid));
  await worker.stop();
  expect(isRunning(pid)).toBe(false);
});

test("cpu_ms is each job's own CPU time, in heartbeats too, with its subprocesses", async () => {
  const { run, dispatcher } = await setUp({ leaseMs: 1_800 });
  const burnt = await run("burn", 700);
  expect(burnt.cpuMs).toBeGreaterThanOrEqual(700);
  expect(Math.max(...dispatcher.sent("heartbeat").map(({ cpuMs }) => cpuMs))).toBeGreaterThan(0);
  expect((await run("burn in a subprocess", 300)).cpuMs).toBeGreaterThanOrEqual(280);
  const slept = await run("sleep", 300);
  expect(slept.slotMs).toBeGreaterThanOrEqual(299);
  expect(slept.cpuMs).toBeLessThan(150);
});

test("a cancel or a shutdown kills a job with its subprocesses, whether or not it obeys its signal", async () => {
  const { dispatcher, worker, start, end, pidsOf } = await setUp();
  for (const manner of ["politely", "rudely"]) {
    const job = await start("block", manner);
    const pids = await pidsOf(job);
    expect(pids.filter(isRunning)).toHaveLength(3);
    if (manner === "politely") dispatcher.tell({ type: "cancel", reason: "cancelled", ...job });
    else await worker.stop({ grace: 0 });
    expect((await end(job)).outcome).toEqual({ type: manner === "politely" ? "cancelled" : "returned" });
    expect(isRunning(pids[0])).toBe(false);
    await allGone(pids);
  }
});

test("G3: a blocked job is killed when its lease cannot be renewed", async () => {
  const { dispatcher, start, end, pidsOf } = await setUp({ leaseMs: 1_800, killAfter: "1h" });
  const job = await start("block");
  const pids = await pidsOf(job);
  dispatcher.isSilent = true;
  await allGone(pids);
  dispatcher.isSilent = false;
  expect((await end(job)).outcome).toMatchObject({ type: "failed", kind: "lost" });
});

test.each([
  ["is killed with -9", "SIGKILL", 3_600_000],
  ["freezes past the lease", "SIGSTOP", 1_800],
])("G3: a blocked job and its subprocesses die when their worker %s", async (_, signal, leaseMs) => {
  const parent = spawnTs(new URL("./fixtures/parent.ts", import.meta.url), [String(leaseMs)]);
  const pids = JSON.parse((await parent.waitForOutput(/\[[\d,]+\]/))[0]);
  expect(pids.filter(isRunning)).toHaveLength(3);
  parent.kill(signal);
  await allGone(pids);
});

test("a handler that exits or crashes fails that one job, and the slot recovers, as from a death between jobs", async () => {
  const { run, dispatcher } = await setUp();
  const failed = { type: "failed", kind: "error" };
  expect((await run("exit")).outcome).toMatchObject({
    ...failed,
    message: "The job's process exited with code 3.",
  });
  expect((await run("segfault")).outcome).toMatchObject({
    ...failed,
    message: expect.stringContaining("SIGSEGV"),
  });
  expect((await run("stray throw")).outcome).toMatchObject({ ...failed, name: "SyntaxError" });
  const pid = Number((await run("pid")).outcome.output);

  await until(() => dispatcher.credits === 1);
  process.kill(pid, "SIGKILL");
  await until(() => dispatcher.sent("ready").some(({ credits }) => credits < 0));
  expect((await run("pid")).outcome.type).toBe("succeeded");
});

test("a job over its own size's memory is killed as oom, and leftovers are not held against the next", async () => {
  const { run } = await setUp({ size: "md", memory: { sm: "280MB", md: "2GB" } });
  const oom = { type: "failed", kind: "oom", message: expect.stringContaining("280 MB of size sm") };
  expect((await run("buffers", { mb: 300, next: "block" })).outcome).toMatchObject(oom);
  expect((await run("buffers", { mb: 300 })).outcome).toMatchObject(oom);
  expect((await run("hungry subprocess")).outcome).toMatchObject(oom);
  expect((await run("buffers", { mb: 300, next: "leak" }, { size: "md" })).outcome.type).toBe("succeeded");
  expect((await run("sleep", 250)).outcome.type).toBe("succeeded");
});

test("a full JavaScript heap is an oom too", async () => {
  const { run } = await setUp({ execArgv: ["--max-old-space-size=64"] });
  expect((await run("heap")).outcome).toMatchObject({ type: "failed", kind: "oom" });
});

test("a child that the kernel kills for memory is an oom, and one that somebody else kills is a crash", async () => {
  // A test may not make a cgroup, so the kernel's count is scripted.
  atTestEnd(() => vi.mocked(oomKills).mockReset());
  vi.mocked(oomKills).mockReturnValue(7);
  const { run, start, end } = await setUp();
  for (const [kills, kind] of [
    [7, "error"],
    [8, "oom"],
  ]) {
    const pid = Number((await run("pid")).outcome.output);
    const job = await start("sleep", 60_000);
    vi.mocked(oomKills).mockReturnValue(kills);
    process.kill(pid, "SIGKILL");
    expect((await end(job)).outcome).toMatchObject({ type: "failed", kind });
  }
});

test('slots: "auto" allows eight children a core, and at most 64', async () => {
  await setUp({ slots: "auto" });
  expect(createGovernor).toHaveBeenLastCalledWith(
    expect.objectContaining({ maxConcurrency: Math.min(8 * availableParallelism(), 64) }),
  );
});

test("under a governor the children grow with the work, not with the budget", async () => {
  const governor = createFixedGovernor({ concurrency: 50 });
  await governor.start();
  const { dispatcher, worker, start } = await setUp({ governor });
  await until(() => dispatcher.credits > 0);
  expect(dispatcher.credits).toBe(1);
  for (let count = 0; count < 2; count++) await start("sleep", 60_000);
  expect([worker.running, governor.currentConcurrency]).toEqual([2, 2]);
});

describe.each(["process", "none"] as const)("with isolation %s", (isolation) => {
  const handler = '{ definition: { name: "a" }, run: () => 1 }';
  function moduleOf(text, name = "handlers.mjs") {
    const path = join(temporaryFolder(), name);
    if (text !== undefined) writeFileSync(path, text);
    return path;
  }

  test.each([
    ["is missing", undefined, /handlers\.mjs does not exist/],
    ["throws on load", 'throw new Error("no DATABASE_URL")', /failed to load: no DATABASE_URL/],
    ["exports no handlers", "export const handlers = []", /exports no handlers/],
    [
      "has two handlers for one name",
      `export default [${handler}, ${handler}]`,
      /second handler for the job "a"/,
    ],
    ...(isolation === "none" ? [] : [["exits on load", "process.exit(2)", /exited with code 2/]]),
  ])("a module that %s is a clear error, and no job is taken", async (_, text, message) => {
    const dispatcher = scriptedDispatcher();
    const worker = createWorker({ dispatcher, module: moduleOf(text), isolation, logger: silentLogger });
    await expect(worker.start()).rejects.toMatchObject({
      code: "invalid_config",
      message: expect.stringMatching(message),
    });
    expect(dispatcher.connects).toBe(0);
  });

  test("a default export that CommonJS has wrapped is found", async () => {
    const { run } = await setUp({
      isolation,
      module: moduleOf(`exports.default = [${handler}]`, "handlers.cjs"),
    });
    expect((await run("a")).outcome).toEqual({ type: "succeeded", output: "1" });
  });
});
