import { setTimeout as sleep } from "node:timers/promises";
import { postgresUrl, until } from "@evenkeel/test-support";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { gate, leaseMs, module, startCluster } from "./fixtures/cluster.js";

vi.setConfig({ maxConcurrency: 10, testTimeout: 180_000 });

let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => {
  cluster = await startCluster();
});

const kinds = (status) => status.errors.map(({ kind }) => kind);

describe.concurrent("on PostgreSQL, gRPC and real processes", () => {
  test("G2: a worker that froze past its lease is refused, and permit, charge and event happen once", async (context) => {
    const { client, submit, events, workerProcess, worker, final } = cluster.scope(context);
    const frozen = await workerProcess();
    const endsOf = await events();
    const options = { concurrency: { key: "one", limit: 1 } };
    const id = await submit("until woken", leaseMs * 0.8, options);
    await frozen.waitForOutput(`started ${id}`);
    frozen.kill("SIGSTOP");

    const { runs, run, handlers } = gate("until woken");
    await worker({ handlers, slots: 2 });
    expect((await run()).job).toMatchObject({ id, attempt: 2 });
    const next = await submit("until woken", 0, options);
    frozen.kill("SIGCONT");
    // A graceful stop waits for the answer to its report.
    frozen.kill("SIGTERM");
    await frozen.exited;
    expect(await client.status(id)).toMatchObject({ state: "running", attempt: 2, output: null });
    expect(await client.status(next)).toMatchObject({ attempt: 0 });

    runs[0].finish("from the second worker");
    const status = await final(id);
    expect(status).toMatchObject({ state: "succeeded", output: "from the second worker", failures: 1 });
    const ends = await endsOf(id);
    expect(ends.map(({ outcome }) => outcome)).toEqual(["lost", "succeeded"]);
    expect(Math.abs(status.costMs - ends[0].slotMs - ends[1].slotMs)).toBeLessThan(3);
    expect((await run(1)).job.id).toBe(next);
  });

  test("a handler that blocks its process for three leases runs once, and an endless one is killed at its timeout", async (context) => {
    const { submit, worker, final } = cluster.scope(context);
    await worker({ module, slots: 2, killAfter: 50 });
    const long = await submit("spin", 3 * leaseMs);
    const endless = await submit("spin", null, { timeout: "1s", maxAttempts: 1 });
    const killed = await final(endless);
    expect(killed).toMatchObject({ state: "failed", errors: [{ kind: "timeout", name: "TimeoutError" }] });
    expect(await final(long)).toMatchObject({ state: "succeeded", attempt: 1, failures: 0 });
  });

  test("G1: a job that kills its worker every time fails after maxAttempts", async (context) => {
    const { submit, workerProcess, final } = cluster.scope(context);
    const workers = await Promise.all([workerProcess(), workerProcess()]);
    const id = await submit("kill worker", null, { maxAttempts: 2 });
    const ends = await Promise.all(workers.map(({ exited }) => exited));
    expect(ends.map(({ signal }) => signal)).toEqual(["SIGKILL", "SIGKILL"]);
    const status = await final(id);
    expect(status).toMatchObject({ state: "failed", attempt: 2, reason: { code: "attempts_exhausted" } });
    expect(kinds(status)).toEqual(["lost", "lost"]);
  });

  test("G1: with two replicas, kill -9 of a dispatcher reruns nothing, and of a worker reruns its job after a lease", async (context) => {
    const { client, submit, dispatcherProcess, balancer, workerProcess, worker, final } =
      cluster.scope(context);
    const replica = await dispatcherProcess();
    const first = await workerProcess({ port: await balancer([replica.port, cluster.port]), slots: 2 });
    const [outlasting, orphaned] = [await submit("sleep", 1.5 * leaseMs), await submit("sleep", 600_000)];
    await Promise.all([outlasting, orphaned].map((id) => first.waitForOutput(`started ${id}`)));

    await replica.stop();
    expect(await final(outlasting)).toMatchObject({ state: "succeeded", attempt: 1, output: first.pid });
    expect(await client.status(orphaned)).toMatchObject({ state: "running", attempt: 1 });

    const { run, handlers } = gate("sleep");
    await worker({ handlers });
    const killedAt = performance.now();
    await first.stop();
    const rerun = await run();
    expect(rerun.job).toMatchObject({ id: orphaned, attempt: 2, failures: 1 });
    // The last heartbeat came a little before the kill.
    expect(rerun.startedAt - killedAt).toBeGreaterThan(leaseMs / 2);
    rerun.finish();
    expect(kinds(await final(orphaned))).toEqual(["lost"]);
  });

  test.for(["up", "down"] as const)(
    "G3: when traffic %s is dropped, the worker is not ready, and stops its job before another starts it",
    async (direction, context) => {
      const { submit, proxy, worker, final } = cluster.scope(context);
      const link = await proxy();
      const [deaf, healthy] = [gate("job"), gate("job")];
      const deafWorker = await worker({ port: link.port, handlers: deaf.handlers });
      const id = await submit("job");
      const first = await deaf.run();
      await worker({ handlers: healthy.handlers });

      link.drop(direction);
      const second = await healthy.run();
      expect(first.job.signal.reason.code).toBe("lease_lost");
      expect(first.abortedAt).toBeLessThan(second.startedAt);
      expect(deafWorker.isReady).toBe(false);

      link.heal();
      await until(() => deafWorker.isReady);
      second.finish("once");
      const { attempt } = second.job;
      expect(await final(id)).toMatchObject({ state: "succeeded", attempt, failures: 1, output: "once" });
      expect([deaf.runs.length, healthy.runs.length]).toEqual([1, 1]);
    },
  );

  test("on SIGTERM short jobs finish, heartbeats go on, and the rest go back with no failure", async (context) => {
    const { client, submit, workerProcess } = cluster.scope(context);
    const child = await workerProcess({ slots: 3, grace: 2 * leaseMs });
    const [short, long] = [await submit("sleep", 1.3 * leaseMs), await submit("sleep", 600_000)];
    await Promise.all([short, long].map((id) => child.waitForOutput(`started ${id}`)));
    child.kill("SIGTERM");
    expect(await child.exited).toEqual({ code: 0, signal: null });
    expect(await client.status(short)).toMatchObject({ state: "succeeded", attempt: 1 });
    const status = await client.status(long);
    expect(status).toMatchObject({ attempt: 1, failures: 0, errors: [] });
    expect(status.state).toBe("ready");
  });

  test("clocks that are ten minutes off and a database session that is not UTC change nothing", async (context) => {
    const { submit, dispatcherProcess, workerProcess, final } = cluster.scope(context);
    const url = new URL(postgresUrl());
    url.searchParams.set("options", "-c TimeZone=Pacific/Kiritimati");
    const { port } = await dispatcherProcess({ connectionString: url.href, env: { SKEW_MS: "-600000" } });
    await workerProcess({ port, env: { SKEW_MS: "600000", TZ: "America/Lima" } });
    const status = await final(await submit("sleep", 1.3 * leaseMs, { delay: 300, timeout: "5m" }));
    expect(status).toMatchObject({ state: "succeeded", attempt: 1 });
    expect(status.startedAt - status.createdAt).toBeGreaterThanOrEqual(299);
    expect(Math.abs(status.finishedAt - Date.now())).toBeLessThan(60_000);
    expect(status.costMs).toBeGreaterThan(leaseMs);
    expect(status.costMs).toBeLessThan(60_000);
  });

  test.for(["before it arrives", "in place of its reply"])(
    "G1: a connection that drops on the finishing write, %s, causes no rerun",
    async (when, context) => {
      const { submit, proxy, worker, final } = cluster.scope(context);
      const link = await proxy();
      const { runs, run, handlers } = gate("job");
      await worker({ port: link.port, handlers });
      const id = await submit("job");
      const { finish } = await run();
      finish("the result");
      if (when === "in place of its reply") await link.dropReplyTo("the result");
      else link.cut();
      await sleep(50);
      link.heal();
      expect(await final(id)).toMatchObject({ state: "succeeded", attempt: 1, output: "the result" });

      const next = await submit("job");
      await run(1);
      expect(runs.map(({ job }) => job.id)).toEqual([id, next]);
    },
  );
});
