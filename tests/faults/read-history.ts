import type { History, HistoryLimit } from "@evenkeel/contract-tests/history";
import type { Cluster } from "./cluster.js";
import { readRuns } from "./journal.js";
import { type Load, tenants } from "./load.js";
import { readUsage } from "./read-usage.js";

const counters = `
  select (select sum(running + backlog) from evenkeel.tenants) as "the tenants' running and backlog",
    (select sum(ready + running + backlog) from evenkeel.shares) as "the shares' ready, running and backlog",
    (select sum(provisional) from evenkeel.shares) as "the shares' provisional charge",
    (select sum(scheduled + ready + blocked + running) from evenkeel.lanes) as "the lanes' jobs",
    (select sum(active_shares + total_weight) from evenkeel.lanes) as "the lanes' active shares and weight",
    (select sum(held) from evenkeel.permits) as "permits held",
    (select count(*) from evenkeel.waiters) as waiters,
    (select count(*) from evenkeel.arrivals) as arrivals,
    (select count(*) from evenkeel.replacements) as replacements`;

/** All that the checker needs, but for what the sinks heard. */
export async function readHistory({ store, sql, folder }: Cluster, load: Load) {
  const statuses = [];
  for (let after: string | undefined | null; after !== null; ) {
    const page = await store.jobs.list({}, { after, limit: 1_000, order: "oldest" });
    statuses.push(...page.jobs);
    after = page.next;
  }
  const events = [];
  for (let page = { cursor: "0", more: true, events: [] }; page.more; ) {
    page = await store.outbox.read(page.cursor, 1_000);
    events.push(...page.events);
  }
  // A status has the time of the latest retry, not the tick.
  const ticks = new Map(
    (await sql("select id, run_at from evenkeel.jobs")).map((row) => [row.id, row.run_at]),
  );

  const limits = new Map<string, HistoryLimit>();
  const jobs = statuses.map((status) => {
    const { id, tenant, input, output } = status;
    const { lock, concurrency, idempotencyKey, preemptible } = load.requests.get(input.request) ?? {};
    const bind = (name: string, limit: number) =>
      limits.set(name, { name, limit, jobIds: [...(limits.get(name)?.jobIds ?? []), id] });
    if (tenants[tenant]?.cap) bind(`The cap of ${tenant}`, tenants[tenant].cap);
    if (lock) bind(`The lock ${lock.scope ?? tenant}/${lock.key}`, 1);
    for (const { key, scope = tenant, limit } of [concurrency ?? []].flat())
      bind(`The limit ${scope}/${key}`, limit);
    const key = input.schedule ? `${input.schedule} at ${ticks.get(id)}` : idempotencyKey;
    const onceKey = key && `${tenant}/${key}`;
    return {
      ...status,
      request: input.request,
      onceKey,
      outputAttempt: output?.attempt,
      child: input.child,
      preemptible,
    };
  });

  const charges = await sql("select tenant, sum(served_ms) as ms from evenkeel.shares group by tenant");
  const [counts] = await sql(counters);
  return {
    submits: load.submits,
    cancels: load.cancels,
    runs: readRuns(folder),
    jobs,
    limits: [...limits.values()],
    events,
    chargedMs: Object.fromEntries(charges.map(({ tenant, ms }) => [tenant, ms])),
    usage: await readUsage(store),
    counts: Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, Number(count)])),
  } satisfies Omit<History, "sinks">;
}
