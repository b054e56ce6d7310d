import type { Store } from "@evenkeel/core";
import { createService } from "@evenkeel/core/service";

const hourMs = 3_600_000;

/** Leaves a job in every state, and a row in every table. A job's input says what it stands for. */
export async function fill(store: Store, service = createService(store)) {
  const worker = { workerId: "old-worker", session: 1, size: "lg", queues: ["default"] } as const;
  const round = (request) => store.rounds.run({ leaseMs: hourMs, ...request });
  async function add(label: string, options = {}) {
    const job = { name: "report", tenant: "acme", inputJson: JSON.stringify(label), ...options };
    return (await service.submit([job]))[0].id;
  }
  async function run(label: string, options, report) {
    await add(label, options);
    const [{ job }] = (await round({ credits: [{ ...worker, count: 1 }] })).assignments;
    const { jobId, attempt } = job;
    await round({ reports: [{ workerId: worker.workerId, jobId, attempt, slotMs: 2, cpuMs: 1, ...report }] });
    return jobId;
  }

  await service.tiers.set("enterprise", { weight: 32, cap: 50 });
  await service.tenants.set("acme", { tier: "enterprise", multiplier: 1.5, rate: { limit: 100, per: "1m" } });
  await service.tenants.set("resting", { paused: true, maxBacklog: 10, usageAllowance: "1h" });
  await service.queues.pause("mail");

  const outcome = {
    type: "failed",
    kind: "error",
    name: "TypeError",
    message: "It broke.",
    stack: "at report",
  };
  const odd = { idempotencyKey: "kept", inputJson: '{"b":1,"a":"\\u0000 é \'"}' };
  await run("succeeded", odd, { outcome: { type: "succeeded", output: "[1]" } });
  await run("failed", { maxAttempts: 1 }, { outcome });
  await run("discarded", {}, { outcome: { type: "discarded", message: "Not wanted." } });
  await run("backing off", { backoff: { initial: "1h" } }, { outcome });
  await run("snoozed", {}, { outcome: { type: "snoozed", delayMs: hourMs } });
  await run("of a deleted tenant", { tenant: "gone" }, { outcome: { type: "succeeded" } });
  await service.cancel(await run("running, and asked to stop", {}, {}));
  const concurrency = { key: "api", limit: 1, scope: "global" };
  await run("running", { lock: "account", concurrency, size: "md" }, { progress: '{"done":3}' });
  await service.cancel(await add("cancelled"));

  await add("blocked on a lock", { lock: "account", priority: -1 });
  await add("blocked on a limit", { concurrency, tenant: "other" });
  await add("ready");
  await add("ready, in a paused queue", { queue: "mail" });
  await add("ready, of a paused tenant", { tenant: "resting" });
  await add("waiting, of a deleted tenant", { tenant: "gone" });
  const queueingLock = { key: "sync", onConflict: "replace" };
  await add("scheduled", { delay: "1h", queueingLock });
  await round({});

  const schedule = { tenant: "acme", name: "report", inputJson: '"tick"', timeZone: "Europe/Paris" };
  await service.schedules.set({ ...schedule, key: "hourly", cron: "0 * * * *", overlap: "skip" });
  await service.schedules.set({ ...schedule, key: "deleted", cron: "0 * * * *" });
  await service.schedules.delete("acme", "deleted");
  await store.sinks.claim("webhook", "old-replica", 1);
  await store.sinks.save("webhook", "old-replica", {
    cursor: "2",
    memo: "memo",
    lastError: "It answered 503.",
  });
  const identity = {
    id: worker.workerId,
    kind: "worker",
    host: "host",
    pid: 1,
    size: "lg",
    slots: 4,
  } as const;
  await store.processes.beat([{ ...identity, queues: ["default"] }], hourMs);
  await service.tenants.delete("gone");

  // No round sees these.
  await add("replacement", { queueingLock });
  await add("arrived", { tenant: "new" });
  await service.close();
}
