import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { checkHistory, type History } from "@evenkeel/contract-tests/history";
import { silentLogger } from "@evenkeel/core/kit";
import { until } from "@evenkeel/test-support/servers";
import { createRedisTransport } from "@evenkeel/transport-redis";
import { type AtEnd, type Cluster, preemptAfterMs, startCluster } from "./cluster.js";
import { planFaults } from "./faults.js";
import { createLoad } from "./load.js";
import type { Code } from "./member.js";
import { checkHold, type Hold } from "./prefetch-holder.js";
import { startQuotas } from "./quotas.js";
import { createRandom } from "./random.js";
import { readHistory } from "./read-history.js";
import { awaitRecovery, patienceMs } from "./recovery.js";
import { createTreeLoad } from "./tree-load.js";
import { checkWritten, startWriting } from "./written-once.js";

interface Plan {
  seed: number;
  faults: number;
  code: Code;
}

export interface FaultRun {
  problems: string[];
  /** How long the cluster took to recover from each fault. */
  steps: {
    fault: string;
    at: string;
    workMs?: number;
    orphansMs?: number;
    lockHeldMs?: number;
    hold?: Hold;
  }[];
  history?: History;
  /** Has the logs, the journal and the history, until `discard`. */
  folder: string;
  discard(): void;
}

/** Faults under load, then healing, then required progress, then the checker. A seed fixes choices, not timing. */
export async function runFaults(plan: Plan): Promise<FaultRun> {
  const folder = mkdtempSync(join(tmpdir(), `evenkeel-faults-${plan.seed}-`));
  const discard = () => rmSync(folder, { recursive: true, force: true });
  const run: FaultRun = { problems: [], steps: [], folder, discard };
  const cleanups = [];
  try {
    await conduct(run, plan, (cleanup) => cleanups.unshift(cleanup));
  } catch (error) {
    run.problems.push(`The run stopped at "${run.steps.at(-1)?.fault ?? "its start"}": ${error.stack}`);
  }
  for (const cleanup of cleanups) await cleanup();
  writeFileSync(join(folder, "run.json"), JSON.stringify(run));
  return run;
}

async function conduct(run: FaultRun, { seed, faults, code }: Plan, atEnd: AtEnd) {
  const cluster = await startCluster(code, run.folder, atEnd);
  const load = createLoad(cluster, createRandom(`load ${seed}`));
  const trees = createTreeLoad(cluster, load, createRandom(`trees ${seed}`));
  atEnd(() => {
    load.abandon();
    trees.abandon();
    run.problems.push(...load.surprises, ...cluster.members.flatMap((member) => member.complaints()));
    for (const { name, output } of cluster.members) writeFileSync(join(run.folder, `${name}.log`), output);
  });
  await startWriting(cluster);
  await cluster.revive();
  const sinks = await listen(cluster, run, atEnd);
  await load.start();
  trees.start();
  const quotas = startQuotas(cluster, load, createRandom(`quotas ${seed}`));
  atEnd(quotas.stop);
  await awaitRecovery(cluster, load);

  const random = createRandom(`faults ${seed}`);
  for (const fault of planFaults(random, faults)) {
    await sleep(random.between(0, 300));
    const step = { fault: fault.name, at: new Date().toISOString() };
    run.steps.push(step);
    const { lockHeldMs, hold } = (await fault.inflict(cluster, load)) ?? {};
    Object.assign(step, { lockHeldMs, hold }, await awaitRecovery(cluster, load));
  }

  writeFileSync(join(run.folder, "hurry"), "");
  await Promise.all([load.stop(), quotas.stop(), trees.stop()]);
  // Neither wait fails by itself: the checker names what is left over.
  const patiently = (check) => until(check, { timeoutMs: patienceMs }).catch(() => {});
  const unfinished = { states: ["scheduled", "ready", "blocked", "running"] } as const;
  await patiently(async () => (await cluster.store.jobs.count(unfinished)) === 0);
  const history = await readHistory(cluster, load);
  const hasAll = (heard) => new Set(heard.map(({ id }) => id)).size >= history.events.length;
  await patiently(() => Object.values(sinks).every(hasAll));
  run.history = { ...history, ...quotas.history(history), sinks, trees: trees.read(), preemptAfterMs };
  run.problems.push(...checkHistory(run.history).map(({ kind, message }) => `${kind}: ${message}`));
  run.problems.push(...(await checkWritten(cluster)), ...(await quotas.check(history)));
  for (const { hold } of run.steps) if (hold) run.problems.push(...checkHold(hold, run.history));
}

/** Follows the events in two ways, through all the faults. */
async function listen({ redis, replicas }: Cluster, run: FaultRun, atEnd: AtEnd) {
  const sinks = { "The Redis sink": [], "The event stream": [] };
  const transport = createRedisTransport({ url: redis.url, visibilityTimeout: "3s", logger: silentLogger });
  atEnd(() => transport.close());
  transport.consume("events", ({ body }) => void sinks["The Redis sink"].push(body), { concurrency: 100 });

  const stream = replicas[0].client.events({ after: "0" });
  await stream.ready;
  (async () => {
    for await (const event of stream) sinks["The event stream"].push(event);
  })().catch((error) => run.problems.push(`The event stream ended: ${error.message}`));
  return sinks;
}
