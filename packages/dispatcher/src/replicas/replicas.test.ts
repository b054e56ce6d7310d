import { EvenkeelError } from "@evenkeel/core";
import { atTestEnd, openStore, until } from "@evenkeel/test-support";
import { describe, expect, it } from "vitest";
import { runJob, startPair, startRouter } from "../fixtures/replicas.js";
import { finished, startRig } from "../fixtures/rig.js";

/** Holds the next round that `when` matches before it reaches the store, until `release`. */
function holdBefore(replica, when) {
  const hold = { isHolding: false, release() {} };
  replica.hooks.around = async (commit, request) => {
    if (!hold.isHolding && when(request)) {
      await new Promise((release) => Object.assign(hold, { isHolding: true, release }));
    }
    return commit();
  };
  atTestEnd(() => hold.release());
  return hold;
}

describe("while a replica leads", () => {
  it.each([
    ["with a port", {}],
    ["with no port", null],
  ])("a follower %s serves its own workers, and runs no round itself", async (_, following) => {
    const { leader, follower } = await startPair({ following });

    expect(await runJob(follower)).toMatchObject({ state: "succeeded", attempt: 1 });
    expect(follower.rounds).toEqual([]);
    expect([leader, follower].map(({ dispatcher }) => dispatcher.stats())).toMatchObject([
      { role: "leader", workers: 0, assignments: 0 },
      { role: "follower", workers: 1, assignments: 1 },
    ]);
  });

  it("replicas find each other with nothing configured, and one with no port never leads", async () => {
    const portless = await startRig({ lease: "3s" });
    await portless.dispatcher.runOnce();
    expect(portless.dispatcher.stats().role).toBe("independent");

    const listening = await startRig({ lease: "3s", store: portless.store, route: "gRPC" });
    await until(() => portless.dispatcher.stats().role === "follower");
    expect(listening.dispatcher.stats().role).toBe("leader");
  });

  it("a store without the role has no leader, and works", async () => {
    const { leaders: _, ...store } = await openStore();
    const rig = await startRig({ store, route: "gRPC" });

    expect(await runJob(rig)).toMatchObject({ state: "succeeded" });
    expect(rig.dispatcher.stats().role).toBe("independent");
  });

  it("a leader of another release is not followed", async () => {
    const store = await openStore();
    const other = { id: "other", host: "there", urls: [], secret: "secret", fingerprint: null };
    await store.leaders.claim("release 9", other, 3_600_000);
    const { dispatcher } = await startRig({ store, route: "gRPC" });

    await until(() => dispatcher.stats().role === "leader");
    expect(await store.leaders.get("release 9")).toEqual(other);
  });

  it("a follower whose database is gone is not healthy, though its leader is", async () => {
    const { leader, follower } = await startPair();
    follower.database.cut();
    await until(() => !follower.dispatcher.isHealthy);
    expect([follower.role(), leader.dispatcher.isHealthy]).toEqual(["independent", true]);

    follower.database.heal();
    await until(() => follower.dispatcher.isHealthy && follower.role() === "follower");
  });
});

describe("a follower's round", () => {
  it("carries any field both ways and in order, also past gRPC's largest message", async () => {
    const seen = [];
    const { run } = await startRouter(async (echo) => {
      seen.push(echo.name);
      return echo;
    });
    const large = { name: "large", text: '"'.repeat(42 * 1024 * 1024) };
    const odd = { name: "odd", delayMs: Infinity, cpuMs: undefined, text: "\0\ud800é" };
    const results = await Promise.all([run(large), run(odd)]);

    expect(seen).toEqual(["large", "odd"]);
    expect(results[0].text === large.text).toBe(true);
    expect(results[1]).toStrictEqual(odd);
  });

  it.each(["unavailable", "outcome_unknown", "schema_mismatch"])(
    "fails with %s when the leader's store does, and the next one runs on its own store",
    async (code) => {
      const { run } = await startRouter(() => Promise.reject(new EvenkeelError(code, "The cause.")));

      await expect(run("first")).rejects.toMatchObject({ code, message: "The cause." });
      expect(await run("second")).toEqual({ here: "second" });
    },
  );

  it("is finished by a stopping leader, and those that it had not started run here afterwards", async () => {
    const started = [];
    const { leader, run, runHere } = await startRouter(
      (echo) => new Promise((resolve) => started.push(() => resolve({ echo }))),
    );
    const first = run("first");
    const finish = await until(() => started[0]);
    const stopping = leader.dispatcher.stop();
    await until(() => leader.role() !== "leader");
    const later = [run("second"), run("third")];
    expect(runHere).not.toHaveBeenCalled();
    finish();

    expect(await Promise.all([first, ...later])).toEqual([
      { echo: "first" },
      { here: "second" },
      { here: "third" },
    ]);
    expect(runHere.mock.calls.map(([{ echo }]) => echo)).toEqual(["second", "third"]);
    await stopping;
  });
});

describe("when the leader is lost", () => {
  it("a stopping leader hands over, and the follower's workers keep their streams", async () => {
    const { leader, follower } = await startPair();
    const worker = await follower.join();
    await follower.submit();
    const [job] = await worker.take();
    await leader.dispatcher.stop();
    await worker.acked(worker.send(finished(job)));
    await follower.becomes("leader");

    expect(worker.closed).toBeUndefined();
    expect(await follower.service.status(job.jobId)).toMatchObject({ state: "succeeded", attempt: 1 });
  });

  it("jobs that it leases after its follower has given up go back at once, with no failure", async () => {
    const { leader, follower } = await startPair({ lease: "1h" });
    const [id] = await follower.submit();
    const worker = await follower.join();
    const hold = holdBefore(leader, ({ credits }) => credits?.length > 0);
    worker.send({ type: "ready", credits: 1 });
    await until(() => hold.isHolding);
    leader.link.cut();
    await until(() => worker.closed);
    await follower.join({ workerId: worker.id, session: 2 });
    hold.release();

    await until(async () => {
      const { state, attempt } = await follower.service.status(id);
      return state === "ready" && attempt === 1;
    });
    expect(await follower.service.status(id)).toMatchObject({ failures: 0 });
  });
});
