import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { HistoryNotification, HistoryTrees } from "@evenkeel/contract-tests/history";
import { type Cluster, crowdedQueue } from "./cluster.js";
import { type Load, tenants } from "./load.js";
import type { Random } from "./random.js";

const mostTrees = 6;
/** More than the crowded worker has slots. */
const rivals = ["rival-0", "rival-1", "rival-2"];

/** Trees with sleeps and notifications, and tenants whose long jobs must give way to each other on one small worker. */
export function createTreeLoad({ replicas, sql, folder }: Cluster, load: Load, random: Random) {
  const notifications: HistoryNotification[] = [];
  const calls = new Set<Promise<unknown>>();
  let planted = 0;
  let isOver = false;
  let isAbandoned = false;
  let running: Promise<unknown>;
  const anyClient = () => random.pick(replicas).client;

  /** Its key makes a repeat harmless, so it goes on until it knows the outcome. */
  async function notify(jobId: string, token: string) {
    const notification: HistoryNotification = { jobId, name: "go", token, outcome: "unknown" };
    notifications.push(notification);
    for (let tries = 0; !isAbandoned; tries++) {
      try {
        await replicas[tries % replicas.length].client.notify(jobId, "go", token, { idempotencyKey: token });
        notification.outcome = "acknowledged";
        return;
      } catch (error) {
        load.expectOutage(error);
        if (error.code === "conflict") {
          // The job has ended. An earlier try may have been stored before that.
          if (tries === 0) notification.outcome = "refused";
          return;
        }
        await sleep(100);
      }
    }
  }

  // Every choice is drawn before the first wait, so that timing does not change them.
  async function grow() {
    const input = drawTree(random, 2);
    const [first, second] = [anyClient(), anyClient()];
    const [isCancelled, isRetried] = [random.chance(0.15), random.chance(0.5)];
    const delaysMs = [0, 1, 2].map(() => random.between(0, 500));
    const job = { job: "tree", tenant: random.pick(Object.keys(tenants)), maxAttempts: 20, input };
    // A wait without a timeout needs its notification, so the job's id must be learned, whatever answers are lost.
    let id: string | undefined;
    for (const idempotencyKey = `tree-${planted++}`; !id && !isAbandoned; ) {
      [id] = await load.submit(first, [{ ...job, idempotencyKey }]);
      if (!id) await sleep(100);
    }
    if (!id) return;
    if (isCancelled) {
      await sleep(delaysMs[2]);
      load.cancels.push(id);
      await second.cancel(id).catch(load.expectOutage);
      if (isRetried) await first.retry(id).catch(load.expectOutage);
    }
    for (const turn of input.waits.keys()) {
      await sleep(delaysMs[turn]);
      await notify(id, `${id}/${turn}`);
    }
  }

  function crowd(tenant: string) {
    const [steps, workMs] = [random.between(12, 24), random.between(1_500, 3_000)];
    const job = random.chance(0.5)
      ? { job: "stepped", input: { steps } }
      : { preemptible: true, input: { workMs } };
    return load.submit(anyClient(), [{ tenant, queue: crowdedQueue, maxAttempts: 20, ...job }]);
  }

  const unfinished = `
    select j.tenant, j.name from evenkeel.jobs j left join evenkeel.job_states s using (id)
    where s.finished_at is null and (j.name = 'tree' or j.queue = '${crowdedQueue}')`;

  async function keepUp() {
    for (; !isOver; await sleep(300)) {
      const jobs = await sql(unfinished).catch(() => undefined);
      if (!jobs || calls.size >= mostTrees) continue;
      const idle = rivals.find((rival) => !jobs.some(({ tenant }) => tenant === rival));
      const hasRoom = jobs.filter(({ name }) => name === "tree").length < mostTrees;
      for (const call of [idle && crowd(idle), hasRoom && grow()].filter(Boolean)) {
        calls.add(call);
        call.finally(() => calls.delete(call));
      }
    }
  }

  return {
    start() {
      running = keepUp();
    },
    async stop() {
      isOver = true;
      await running;
      await Promise.all(calls);
    },
    abandon() {
      isOver = isAbandoned = true;
    },
    read(): HistoryTrees {
      const trees = { steps: [], spawns: [], joins: [], receipts: [], notifications };
      const file = join(folder, "tree-notes");
      for (const line of existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : []) {
        const { kind, ...note } = JSON.parse(line);
        trees[kind].push(note);
      }
      return trees;
    },
  };
}

function drawTree(random: Random, levels: number) {
  const { between, chance, pick } = random;
  const drawChild = () => {
    if (levels > 1 && chance(0.1))
      return { job: "tree", maxAttempts: 20, input: { ...drawTree(random, 1), waits: [] } };
    const input = { workMs: between(0, 40), failures: chance(0.15) ? 1 : 0 };
    const options = pick([{}, {}, { maxAttempts: 1 }, { delay: between(1, 500) }, { priority: 1 }]);
    return { job: "work", input, ...options };
  };
  const many = (most: number, draw: () => unknown) => Array.from({ length: between(0, most) }, draw);
  return {
    parts: many(2, () => many(3, drawChild)),
    failFast: chance(0.2),
    sleepMs: chance(0.3) ? between(1, 600) : 0,
    waits: many(2, () => pick([200, null])),
    failures: chance(0.2) ? 1 : 0,
  };
}
