import { openStore } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { openClient } from "../client/routes.js";
import { createRandom } from "../faults/random.js";

const tickMs = 10_000;
const forGoodMs = 86_400_000;

// A tenant either keeps `backlog` jobs waiting, or submits `perTick` on average.
const worlds = {
  "weights, caps, a rate and priorities": {
    slots: 12,
    tenants: {
      gold: { settings: { tier: "gold" }, jobMs: 40_000, backlog: 60, priorities: 3 },
      silver: { settings: { tier: "silver" }, jobMs: 100_000, backlog: 12 },
      free: { jobMs: 20_000, backlog: 10 },
      capped: { settings: { tier: "diamond", cap: 2 }, jobMs: 50_000, backlog: 15 },
      rated: { settings: { tier: "gold", rate: { limit: 4, per: "200s" } }, jobMs: 30_000, backlog: 9 },
    },
  },
  "one flood among many light tenants": {
    slots: 8,
    tenants: {
      flood: { jobMs: 40_000, backlog: 40 },
      ...many(20, "light", { settings: { tier: "silver" }, jobMs: 40_000, perTick: 0.04 }),
    },
  },
  "a tier's totalCap, on workers that two queues share": {
    slots: 10,
    queues: ["default", "mail"],
    tiers: { free: { totalCap: 3 } },
    tenants: {
      ...many(3, "free", { jobMs: 40_000, backlog: 8 }),
      gold: { settings: { tier: "gold" }, jobMs: 50_000, backlog: 25 },
      mailer: { settings: { tier: "gold" }, queue: "mail", jobMs: 30_000, backlog: 30 },
    },
  },
  "short jobs beside long ones": {
    slots: 6,
    tenants: { long: { jobMs: 300_000, backlog: 6 }, short: { jobMs: 20_000, backlog: 30 } },
  },
  "more tenants than one read looks at": {
    slots: 60,
    tenants: many(300, "tenant", { jobMs: 40_000, backlog: 3 }),
  },
};

test.for(Object.keys(worlds))(
  "nine in ten estimates are within a factor of two, with %s",
  { timeout: 200_000 },
  async (name) => {
    const { ratios, asked } = await simulate(worlds[name]);
    const good = ratios.filter((ratio) => ratio >= 0.5 && ratio <= 2);
    expect(ratios.length).toBeGreaterThan(Math.max(100, 0.7 * asked));
    expect(good.length / ratios.length).toBeGreaterThanOrEqual(0.9);
  },
);

function many(count, prefix, tenant) {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`${prefix} ${index}`, tenant]));
}

/** Plays the workers on a moved clock, and compares what a client was told with when each job did start. */
async function simulate({ slots, tenants, tiers = {}, queues = ["default"] }) {
  const random = createRandom("outlook").next;
  const store = await openStore();
  const client = openClient({ store });
  for (const [name, settings] of Object.entries(tiers)) await client.tiers.set(name, settings);
  for (const [id, { settings }] of Object.entries(tenants))
    if (settings) await client.tenants.set(id, settings);
  await store.processes.beat(
    [{ id: "w", kind: "worker", host: "h", pid: 1, size: "sm", queues, slots }],
    forGoodMs,
  );

  const waiting = new Map();
  const told = [];
  const ratios = [];
  let [running, asked] = [[], 0];
  // The database's clock also runs by itself, so each tick adds only the rest.
  const beganAt = Date.now();
  let movedMs = 0;
  for (let tick = 0; tick < 100 || (tick < 300 && told.some(({ id }) => waiting.has(id))); tick++) {
    const nowMs = beganAt + tick * tickMs;
    const stepMs = Math.max(0, nowMs - Date.now() - movedMs);
    await store.advanceClock(stepMs);
    movedMs += stepMs;

    const requests = Object.entries(tenants).flatMap(
      ([tenant, { backlog, perTick, priorities = 1, queue }]) => {
        const has = [...waiting.values()].filter((each) => each === tenant).length;
        const length = backlog ? backlog - has : Number(random() < perTick);
        // Urgent work that goes on arriving overtakes, so it is a small part of the load.
        const priority = () => (random() < 0.8 ? 0 : -Math.floor(random() * priorities));
        return Array.from({ length }, () => ({ job: "work", tenant, queue, priority: priority() }));
      },
    );
    for (const [index, { id }] of (await client.submitMany(requests)).entries())
      waiting.set(id, requests[index].tenant);

    const ended = running.filter((attempt) => attempt.endMs <= nowMs);
    running = running.filter((attempt) => attempt.endMs > nowMs);
    let reports = ended.map(({ jobId, attempt, slotMs }) => ({
      jobId,
      attempt,
      workerId: "w",
      slotMs,
      outcome: { type: "succeeded" },
    }));
    for (let more = true; more; reports = []) {
      // The second queue is kept to a third of the slots, as queue weights would do.
      const second = running.filter(({ tenant }) => tenants[tenant].queue).length;
      const order = second < slots / 3 - 0.5 ? queues.toReversed() : queues;
      const free = slots - running.length;
      const credits = [
        {
          workerId: "w",
          session: 1,
          size: "sm",
          queues: order,
          count: queues.length > 1 ? Math.min(1, free) : free,
        },
      ];
      const result = await store.rounds.run({ leaseMs: forGoodMs, reports, credits });
      more = result.more || (result.assignments.length > 0 && result.assignments.length < free);
      for (const { job } of result.assignments) {
        const factor = 0.5 + random();
        const slotMs = tickMs * Math.max(1, Math.round((tenants[job.tenant].jobMs * factor) / tickMs));
        running.push({ ...job, slotMs, endMs: nowMs + slotMs });
        waiting.delete(job.jobId);
        for (const { id, atMs, waitMs } of told) if (id === job.jobId) ratios.push(waitMs / (nowMs - atMs));
      }
    }

    if (tick < 60 || tick >= 100) continue;
    const ids = [...waiting.keys()];
    const picks = Array.from({ length: 6 }, () => ids[Math.floor(random() * ids.length)]);
    asked += picks.length;
    for (const { id, estimatedStartAt } of await Promise.all(picks.map((id) => client.status(id)))) {
      if (estimatedStartAt) told.push({ id, atMs: nowMs, waitMs: estimatedStartAt - nowMs });
    }
  }
  // A job that never started proves its estimate wrong.
  return { asked, ratios: [...ratios, ...told.filter(({ id }) => waiting.has(id)).map(() => 0)] };
}
