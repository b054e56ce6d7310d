import type { Store } from "@evenkeel/core";

// These move with the clock.
const passing = new Set(["recentUsageMs", "nextRuns", "lagMs", "owner"]);

/** All that the store shows, as JSON. */
export async function readWhole(store: Store) {
  const page = { limit: 1_000 };
  const reads = {
    jobs: (await store.jobs.list({}, { ...page, order: "oldest" })).jobs,
    events: (await store.outbox.read("0", page.limit)).events,
    tenants: (await store.tenants.list(page)).tenants,
    tiers: await store.tiers.list(),
    queues: await store.queues.list(),
    schedules: (await store.schedules.list(page)).schedules,
    sinks: await store.sinks.list(),
    processes: await store.processes.list(),
  };
  const lasting = (key: string, value) => {
    if (passing.has(key)) return undefined;
    // A reason's wording may improve.
    return key === "reason" && value ? { ...value, message: undefined } : value;
  };
  return JSON.parse(JSON.stringify(reads, lasting));
}
