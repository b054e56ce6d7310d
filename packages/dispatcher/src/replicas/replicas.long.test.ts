import { setTimeout as sleep } from "node:timers/promises";
import { atTestEnd, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { runJob, startPair, startReplica, startRouter } from "../fixtures/replicas.js";
import { startRig } from "../fixtures/rig.js";
import { wireVersion } from "./wire.js";

it("a replica whose call reaches another dispatcher, or itself, is refused, takes turns and says why", async () => {
  const replica = await startReplica({ listen: null, lease: 900 });
  const urls = [(await startRig({ route: "gRPC" })).address.url, `grpc://127.0.0.1:${replica.port}`];
  const [{ host }] = await replica.store.processes.list();
  const leader = { id: "far", host, urls, secret: "its-own", fingerprint: null };
  await replica.store.leaders.claim(wireVersion, leader, 3_600_000);
  await replica.dispatcher.listen({ port: replica.port });

  const warning = await until(() => replica.warnings.find(({ message }) => /advertiseUrl/.test(message)));
  expect(warning.reason.match(/takes only the secret/g)).toHaveLength(2);
  expect(JSON.stringify(replica.warnings)).not.toContain("its-own");
  expect(replica.role()).toBe("independent");
});

it("a follower's round may take several times as long as a silent leader is waited for", async () => {
  const { run, router } = await startRouter(
    async (echo) => sleep(2.5 * router.election.termMs, { echo }),
    "6s",
  );
  const passes = setInterval(() => router.election.pass(), 100);
  atTestEnd(() => clearInterval(passes));

  expect(await run("slow")).toEqual({ echo: "slow" });
});

it.each([
  ["cut", (link) => link.cut()],
  ["silent on the way there", (link) => link.drop("up")],
  ["silent on the way back", (link) => link.drop("down")],
])(
  "a follower's round has an unknown outcome when the link is %s, and is not run a second time",
  async (_, fault) => {
    const { leader, run, runHere } = await startRouter(async (echo) => echo, "3s");
    fault(leader.link);

    await expect(run("lost")).rejects.toMatchObject({ code: "outcome_unknown" });
    expect(runHere).not.toHaveBeenCalled();
    leader.link.heal();
  },
);

it.each(["cut", "drop"])("a leader whose link to the database is lost (%s) is replaced", async (fault) => {
  const { leader, follower } = await startPair();
  leader.database[fault]();
  await follower.becomes("leader");
  await until(() => leader.role() !== "leader");
  expect(await runJob(follower)).toMatchObject({ state: "succeeded", errors: [] });

  leader.database.heal();
  await leader.becomes("follower");
});
