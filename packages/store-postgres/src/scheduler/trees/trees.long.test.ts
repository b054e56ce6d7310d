import { until } from "@evenkeel/test-support";
import { describe, expect, it } from "vitest";
import {
  counts,
  discard,
  join,
  spawnOf,
  waitOf,
  withTrees,
} from "../../../../contract-tests/src/store/trees/tree-harness.js";
import { blocksAnother, idsOf, only, openHarness, session } from "../../fixtures/sessions.js";

async function open() {
  const h = await openHarness();
  const sql = await session(`set search_path = ${h.schema}`);
  const rowsLeft = async () => {
    const tables = ["jobs", "steps", "notifications", "parts", "groups", "waits", "cascades", "leftovers"];
    const { rows } = await sql.query(
      tables.map((name) => `select '${name}' as name from ${name}`).join(" union "),
    );
    return rows.map(({ name }) => name);
  };
  const health = async () => (await h.store.insight.diagnose()).find(({ check }) => check === "counts").level;
  return { ...h, ...withTrees(h), sql, rowsLeft, health };
}

const review = { kind: "waitFor", name: "review" };

describe("races", () => {
  it("G1: a parent resumes once when its last two children end on two replicas just as it starts to wait", async () => {
    const h = await open();
    const others = [await openHarness({ schema: h.schema }), await openHarness({ schema: h.schema })];
    for (let turn = 0; turn < 6; turn++) {
      const parent = await h.startOne();
      await h.put(parent, spawnOf(2));
      const children = await h.start();
      const waits = [waitOf(await h.steps.put(parent, join))];
      const ends = [
        () => h.finish([parent], { type: "waiting", waits }),
        ...others.map((other, index) => () => other.finish([children[index]])),
      ];
      await Promise.all([...ends.slice(turn % 3), ...ends.slice(0, turn % 3)].map((end) => end()));
      const again = only((await Promise.all([h, ...others].map((each) => each.start()))).flat());
      expect(await h.put(again, join)).toEqual(counts(2, 2));
      await h.finish([again]);
    }
  });

  it("steps, spawns and notifications are stored while another process holds the scheduler lock", async () => {
    const h = await open();
    const job = await h.startOne();
    await h.put(job, spawnOf(1));
    await h.sql.query(
      "begin; select lock_scheduler(1000); update job_states set failures = 0; update groups set failed = 0",
    );
    expect(await h.put(job, { kind: "step", name: "a", value: "1" })).toBe(1);
    await h.put(job, spawnOf(1, {}, "2"));
    await h.steps.notify({ jobId: job.jobId, name: "review" });
    await h.put(job, review);
    await h.sql.query("rollback");
  });

  it.each(["commit", "rollback"])(
    "a notification in a transaction holds up no round, and counts by its %s",
    async (end) => {
      const h = await open();
      const job = await h.startOne();
      const tx = await session("begin");
      await h.steps.notify({ jobId: job.jobId, name: "review", payload: "1" }, { tx });
      await expect(
        h.steps.notify({ jobId: crypto.randomUUID(), name: "review" }, { tx }),
      ).rejects.toMatchObject({ code: "not_found" });
      await h.park(job, review);
      // Intake's cursor passes the open transaction.
      await h.add({ tenant: "other" });
      expect(await h.start()).toHaveLength(1);
      await tx.query(end);
      expect(idsOf(await h.start())).toEqual(end === "commit" ? [job.jobId] : []);
    },
  );

  it("a notification that commits after its job was removed leaves nothing behind", async () => {
    const h = await open();
    const job = await h.startOne();
    const tx = await session("begin");
    await h.steps.notify({ jobId: job.jobId, name: "review" }, { tx });
    await h.finish([job]);
    await h.store.changes.delete([job.jobId]);
    await tx.query("commit");
    await h.intake();
    expect(await h.rowsLeft()).toEqual([]);
  });

  it.each([0, 1])(
    "a part that commits after its parent's cancel, as part %i, is cancelled too",
    async (earlier) => {
      const h = await open();
      const job = await h.startOne();
      if (earlier) await h.put(job, spawnOf(1, {}, "first"));
      // This keeps the spawn from committing once it has passed its fence.
      await h.sql.query("begin");
      await h.sql.query(
        "insert into steps (job_id, kind, name, part, created_at, attempt, steps_so_far, bytes_so_far) values ($1, 'spawn', 'kids', '', 0, 1, 1, 0)",
        [job.jobId],
      );
      const spawning = h.put(job, spawnOf(3));
      await until(() => blocksAnother(h.sql));
      await h.store.changes.cancel([job.jobId]);
      await h.finish([job], { type: "cancelled" });
      await h.intake();
      await h.sql.query("rollback");
      await spawning;
      await h.intake();
      expect(await h.start()).toEqual([]);
      expect((await h.status(job.jobId)).children).toEqual(counts(3 + earlier, 0, 0, 3 + earlier));
    },
  );

  it("parents that spawn at one moment do not pass maxBacklog together", async () => {
    const h = await open();
    await h.store.tenants.set("acme", { maxBacklog: 10 });
    await h.addMany(6);
    const answers = await Promise.all((await h.start()).map((job) => h.steps.put(job, spawnOf(4))));
    expect(answers.filter(({ type }) => type === "finished")).toHaveLength(2);
  });
});

describe("healing", () => {
  it.each([
    ["ready", ["job_states", "jobs"]],
    ["ready", ["jobs"]],
    ["running", ["job_states", "jobs"]],
  ])("a %s child that is deleted from %j counts as cancelled", async (state, tables) => {
    const h = await open();
    const id = await h.family(2);
    const started = await h.start(state === "running" ? 2 : 1);
    const [, lost] = await h.childrenOf(id);
    await h.finish(started.slice(0, 1));
    for (const table of tables) await h.sql.query(`delete from ${table} where id = $1`, [lost.id]);
    await h.store.rounds.reap();
    expect(await h.put(only(await h.start()), join)).toEqual(counts(2, 1, 0, 1));
    expect((await h.status(id)).children).toEqual(counts(2, 1, 0, 1));
    expect(await h.health()).toBe("ok");
  });

  it("a wait whose nudge was deleted is found and ended", async () => {
    const h = await open();
    const job = await h.startOne();
    await h.park(job, review);
    await h.steps.notify({ jobId: job.jobId, name: "review" });
    expect(await h.health()).toBe("ok");
    await h.sql.query("delete from arrivals");
    expect(await h.health()).toBe("fail");
    await h.store.repairs.repair();
    expect(idsOf(await h.start())).toEqual([job.jobId]);
  });

  it("a job whose state alone is deleted keeps its steps", async () => {
    const h = await open();
    await h.put(await h.startOne(), { kind: "step", name: "a", value: "1" });
    await h.sql.query("delete from job_states");
    await h.retain({});
    await h.store.repairs.repair();
    expect(await h.put(only(await h.start()), { kind: "step", name: "a", value: "2" })).toBe(1);
  });
});

describe("removal", () => {
  const removals = {
    retention: (h) => h.retain({ failed: 0 }),
    "a delete": (h, id) => h.store.changes.delete([id]).then(() => h.retain({})),
    "the tenant's deletion": async (h) => {
      await h.store.tenants.delete("acme");
      while ((await h.store.upkeep.purge()).more);
    },
  };

  it.each(Object.keys(removals))("%s leaves no row of a tree", async (how) => {
    const h = await open();
    const root = await h.startOne();
    await h.steps.notify({ jobId: root.jobId, name: "unread" });
    await h.put(root, spawnOf(2));
    for (const child of await h.start()) {
      await h.put(child, spawnOf(2));
      await h.park(child, join, review);
    }
    await h.finish([root], discard);
    await h.intake();
    await removals[how](h, root.jobId);
    expect(await h.rowsLeft()).toEqual([]);
  });
});
