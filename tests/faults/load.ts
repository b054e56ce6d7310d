import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@evenkeel/client";
import type { HistorySubmit } from "@evenkeel/contract-tests/history";
import type { Cluster } from "./cluster.js";
import type { Random } from "./random.js";

export const tenants = {
  plain: { tier: "free" },
  gold: { tier: "gold" },
  single: { tier: "silver", cap: 1 },
  pair: { tier: "bronze", cap: 2 },
};

const backoff = { initial: "50ms", max: "300ms" };
const pauseMs = 50;
// On a busy machine the load holds back, or it would measure how fast a backlog drains.
const mostCalls = 12;
const mostWaiting = 100;

export type Load = ReturnType<typeof createLoad>;

/** Clients that submit, cancel and retry through all replicas, and note what they are told. */
export function createLoad({ replicas, sql }: Cluster, random: Random) {
  const submits: HistorySubmit[] = [];
  const cancels: string[] = [];
  /** The options that each request was sent with. */
  const requests = new Map();
  const calls = new Set<Promise<unknown>>();
  const surprises: string[] = [];
  let timers: NodeJS.Timeout[] = [];
  let waiting = 0;

  function expectOutage(error) {
    if (["unavailable", "outcome_unknown", "timeout", "conflict"].includes(error.code)) return;
    surprises.push(`A client was told ${error.code}: ${error.message}`);
  }

  /** The jobs' ids, when they were acknowledged. */
  async function submit(client: Client, jobs): Promise<string[]> {
    const batch = jobs.map(({ input, ...options }) => {
      const request = `request-${requests.size}`;
      requests.set(request, options);
      return { job: "work", backoff, ...options, input: { ...input, request } };
    });
    try {
      const ids = (await client.submitMany(batch)).map(({ id }) => id);
      for (const [index, { input }] of batch.entries()) {
        submits.push({ request: input.request, outcome: "acknowledged", jobId: ids[index] });
      }
      return ids;
    } catch (error) {
      expectOutage(error);
      const outcome = error.code === "outcome_unknown" ? "unknown" : "refused";
      for (const { input } of batch) submits.push({ request: input.request, outcome });
      return [];
    }
  }

  // Every choice is drawn before the first wait, so that timing does not change them.
  async function act() {
    const [first, second] = random.shuffle(replicas).map(({ client }) => client);
    const jobs = Array.from({ length: random.chance(0.05) ? 5 : 1 }, () => drawJob(random));
    const [isCancelled, isRetried, afterMs] = [
      random.chance(0.1),
      random.chance(0.4),
      random.between(0, 400),
    ];
    const [id] = await submit(first, jobs);
    const isDoomed = jobs[0].maxAttempts !== undefined;
    if (!id || !(isCancelled || isDoomed)) return;
    await sleep(afterMs);
    if (isCancelled) {
      cancels.push(id);
      await second.cancel(id).catch(expectOutage);
    }
    if (isRetried) await first.retry(id).catch(expectOutage);
  }

  function actIfFree() {
    if (calls.size >= mostCalls || waiting >= mostWaiting) return;
    const call = act().finally(() => calls.delete(call));
    calls.add(call);
  }

  async function countWaiting() {
    const [row] = await sql("select sum(backlog) as jobs from evenkeel.tenants").catch(() => []);
    waiting = Number(row?.jobs ?? waiting);
  }

  const abandon = () => timers.forEach(clearInterval);

  const schedules = [
    { tenant: "plain", key: "every-second", overlap: "allow" },
    { tenant: "pair", key: "never-two", overlap: "skip" },
  ] as const;

  return {
    submits,
    cancels,
    requests,
    surprises,
    expectOutage,
    submit,
    async start() {
      const [{ client }] = replicas;
      for (const [id, settings] of Object.entries(tenants)) await client.tenants.set(id, settings);
      for (const schedule of schedules) {
        const input = { schedule: schedule.key, workMs: 100 };
        await client.schedules.set({ ...schedule, job: "work", input, cron: "* * * * * *", backoff });
      }
      timers = [setInterval(actIfFree, pauseMs), setInterval(countWaiting, 500)];
    },
    async stop() {
      abandon();
      await Promise.all(calls);
      for (const { tenant, key } of schedules) await replicas[0].client.schedules.delete(tenant, key);
    },
    abandon,
  };
}

function drawJob({ between, chance, pick }: Random) {
  if (chance(0.03)) {
    // Often longer than a lease, so that only heartbeats keep it, and a second attempt could meet the first.
    const queue = `long-${between(0, 1)}`;
    const concurrency = { key: queue, limit: 2 };
    return { tenant: "gold", queue, concurrency, input: { workMs: between(2_000, 7_000) } };
  }
  const input = { workMs: between(0, 60), failures: chance(0.15) ? between(1, 2) : 0, snoozes: chance(0.05) };
  const lock = { key: `lock-${between(0, 1)}`, mode: pick(["ordered", "mutex"]) };
  const concurrency = { key: "api", limit: 2, scope: "global" };
  const options = pick([
    {},
    { priority: between(-2, 2) },
    { delay: between(1, 1_500) },
    { lock },
    { lock: { key: "everyone", scope: "global" } },
    { concurrency },
    { lock, concurrency },
    { idempotencyKey: `key-${between(0, 15)}` },
    { queueingLock: { key: "sync", onConflict: pick(["keep", "replace"]) } },
    { maxAttempts: 2, input: { ...input, failures: 2 } },
  ]);
  return { tenant: pick(Object.keys(tenants)), input, ...options };
}
