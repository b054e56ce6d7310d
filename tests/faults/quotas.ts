import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@evenkeel/client";
import type { History, HistoryPause } from "@evenkeel/contract-tests/history";
import { until } from "@evenkeel/test-support/servers";
import type { Cluster } from "./cluster.js";
import type { Load } from "./load.js";
import type { Random } from "./random.js";

const name = "metered";
const tokens = { key: "tokens", limit: 40, per: 1_000, scope: "global" };
const calls = { key: "calls", limit: 3, per: 500, scope: "tenant" };
const seats = { key: "seats", limit: 3, scope: "global" };
const lowered = 20;
const mostWaiting = 15;
/** Between this process's clock and the time that a round gives its events. */
const marginMs = 50;

/** Jobs with rate limits and several concurrency keys, and an operator who overrides and pauses what they wait for. */
export function startQuotas({ store, replicas }: Cluster, load: Load, random: Random) {
  // The observer's own store, since a call to a frozen replica could take effect long after it had been given up.
  const { keys, jobTypes } = createClient({ store });
  const changes = {
    "An override": (on) => keys.set(tokens.key, { kind: "rate", limit: on ? lowered : null }),
    "The rate limit's pause": (on) => keys[on ? "pause" : "resume"](tokens.key, { kind: "rate" }),
    "The concurrency key's pause": (on) => keys[on ? "pause" : "resume"](seats.key, { kind: "concurrency" }),
    "The job type's pause": (on) => jobTypes[on ? "pause" : "resume"](name),
  };
  const spans: Omit<HistoryPause, "jobIds">[] = [];
  let isRunning = true;
  const succeeds = (call) => call.then(Boolean, () => false);

  async function submit() {
    while (isRunning) {
      const [{ client }, jobs] = [random.pick(replicas), Array.from({ length: 8 }, () => drawJob(random))];
      const filter = { name, states: ["scheduled", "ready", "blocked"] } as const;
      if ((await store.jobs.count(filter).catch(() => mostWaiting)) < mostWaiting)
        await load.submit(client, jobs);
      await sleep(1_000);
    }
  }

  async function operate() {
    for (let turn = 0; isRunning; turn++) {
      const [what, change] = Object.entries(changes)[turn % 4];
      if (await succeeds(change(true))) {
        const fromMs = Date.now() + marginMs;
        await sleep(what === "An override" ? 1_500 : 500);
        spans.push({ name: what, fromMs, toMs: Date.now() - marginMs });
      }
      await until(() => succeeds(change(false)), { timeoutMs: 60_000, message: `the end of ${what}` });
      await sleep(1_000);
    }
  }

  const loops = Promise.all([submit(), operate()]).catch((error) =>
    load.surprises.push(`quota: ${error.stack}`),
  );

  return {
    async stop() {
      isRunning = false;
      await loops;
    },

    /** What the checker needs beside the rest of the history. */
    history({ jobs }): Pick<History, "rateLimits" | "pauses"> {
      const own = jobs
        .filter((job) => job.name === name)
        .map(({ id, tenant, input }) => ({
          jobId: id,
          tenant,
          ...input,
          ...load.requests.get(input.request),
        }));
      const ofTenant = (tenant) => ({
        name: `The calls of ${tenant}`,
        limit: calls.limit,
        perMs: calls.per,
        uses: own.filter((job) => job.tenant === tenant).map(({ jobId }) => ({ jobId, units: 1 })),
      });
      const shared = {
        name: "The tokens",
        limit: tokens.limit,
        perMs: tokens.per,
        uses: own.map(({ jobId, rateLimits, spent, throttleMs }) => ({
          jobId,
          units: rateLimits[0].units,
          spent,
          throttleMs,
        })),
        overrides: spans
          .filter((span) => span.name === "An override")
          .map((span) => ({ ...span, limit: lowered })),
      };
      const boundBy = (span) =>
        own.filter((job) => job.concurrency || span.name !== "The concurrency key's pause");
      return {
        rateLimits: [shared, ...[...new Set(own.map(({ tenant }) => tenant))].map(ofTenant)],
        pauses: spans
          .filter((span) => span.name !== "An override")
          .map((span) => ({ ...span, jobIds: boundBy(span).map(({ jobId }) => jobId) })),
      };
    },

    /** No key outlasts its jobs. And a run in which nothing waited would pass the checker too. */
    async check({ jobs, events }): Promise<string[]> {
      const inUse = async () => (await keys.list()).keys;
      await until(async () => (await inUse()).length === 0, { timeoutMs: 10_000 }).catch(() => {});
      const problems = (await inUse()).map((key) => `quota: A key is still in use: ${JSON.stringify(key)}`);
      const own = new Set(jobs.filter((job) => job.name === name).map(({ id }) => id));
      const seen = events.filter(({ jobId }) => own.has(jobId));
      if (!seen.some(({ reason }) => reason?.code === "rate_limited"))
        problems.push("quota: No job waited for a rate limit.");
      if (!seen.some(({ ended }) => ended?.outcome === "snoozed"))
        problems.push("quota: No job throttled its key.");
      return problems;
    },
  };
}

function drawJob({ between, chance, pick }: Random) {
  const input = {
    workMs: between(0, 60),
    failures: chance(0.1) ? 1 : 0,
    ...(chance(0.5) && { spent: between(0, 14) }),
    ...(chance(0.15) && { throttleMs: between(100, 300) }),
  };
  return {
    job: name,
    tenant: pick(["plain", "gold", "pair"]),
    input,
    rateLimits: [{ ...tokens, units: between(1, 14) }, calls],
    ...(chance(0.5) && { concurrency: [{ key: "own seats", limit: 2 }, seats] }),
  };
}
