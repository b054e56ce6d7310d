import { neighbourTargets } from "../neighbours/neighbours.js";
import { dashboardTargets } from "../trials/dashboard.js";
import type { Figure, Target } from "./target.js";
import { treeTargets } from "./tree-targets.js";

const postgresPeers = ["graphile", "graphile batched", "pg-boss", "BullMQ Postgres"];
const peers = [...postgresPeers, "BullMQ Redis"];

function ratio(label: string, trial: string, against: string, atLeast: number, figure = "drain"): Target {
  return { label, value: (of) => of(trial, figure) / of(against, figure), goal: { atLeast } };
}

function submits(label: string, group: string): Target {
  const value = (of: Figure) =>
    of(`${group}/Evenkeel`, "submit") /
    Math.max(...postgresPeers.map((peer) => of(`${group}/${peer}`, "submit")));
  return { label: `${label} ÷ the best PostgreSQL peer`, value, goal: { atLeast: 0.8 } };
}

const bestQuiet = (of: Figure, figure: string) =>
  Math.min(...peers.map((peer) => of(`quiet/${peer}`, figure)));
const memory = "memory/server";

const speed: Target[] = [
  ratio("Drain, 100 slots ÷ pg-boss", "drain/Evenkeel", "drain/pg-boss", 1.25),
  ratio("Drain, 100 slots ÷ BullMQ Redis", "drain/Evenkeel", "drain/BullMQ Redis", 1),
  ratio("Drain, 10 slots ÷ graphile", "drain 10/Evenkeel", "drain 10/graphile", 1.5),
  ratio(
    "Drain, 100 slots and prefetch 500 ÷ graphile batched",
    "prefetch/Evenkeel",
    "drain/graphile batched",
    0.7,
  ),
  ratio("Three replicas ÷ one", "replicas/3", "replicas/1", 0.9),
  ratio("Database 5 ms away ÷ next door", "distance/5 ms", "distance/next door", 0.7),
  ratio(
    "Database 5 ms away ÷ next door, both with prefetch",
    "distance/5 ms, prefetch",
    "distance/next door, prefetch",
    0.95,
  ),
  {
    label: "Submit to start ÷ graphile",
    value: (of) => of("latency/Evenkeel", "ms") / of("latency/graphile", "ms"),
    goal: { atMost: 1.1 },
  },
];

const others: Target[] = [
  ratio("Drain, 100 slots ÷ graphile", "drain/Evenkeel", "drain/graphile", 4),
  ratio("Over gRPC ÷ in process", "grpc/100 slots", "drain/Evenkeel", 0.75),
  ratio("Over gRPC, 100 slots ÷ 1 slot", "grpc/100 slots", "grpc/1 slot", 5),
  ratio("Drain, 500 slots ÷ BullMQ Redis", "drain 500/Evenkeel", "drain 500/BullMQ Redis", 1),
  ratio("Drain, 500 slots ÷ graphile batched", "drain 500/Evenkeel", "drain 500/graphile batched", 0.7),
  ratio("200 workers of one slot ÷ graphile", "grpc/200 workers", "drain/graphile", 1),
  submits("Bulk submit", "drain"),
  submits("Single submits", "single submits"),
  {
    label: "Commits with a submit ÷ the same without wake-ups",
    value: (of) => of("transactions/busy", "waking") / of("transactions/busy", "silent"),
    goal: { atLeast: 0.9 },
  },
  { label: "Commit to start, ms", value: (of) => of("transactions/idle", "ms"), goal: { atMost: 50 } },
  {
    label: "Quiet tenant's wait: the best peer's ÷ ours",
    value: (of) => bestQuiet(of, "ms") / of("quiet/Evenkeel", "ms"),
    goal: { atLeast: 200 },
  },
  {
    label: "The flood's drain time ÷ the best peer's",
    value: (of) => of("quiet/Evenkeel", "drainMs") / bestQuiet(of, "drainMs"),
    goal: { atMost: 1.1 },
  },
  ratio("Redis transport ÷ BullMQ Redis", "transport/Evenkeel", "drain/BullMQ Redis", 1),
  {
    label: "Process isolation adds, ms",
    value: (of) => of("isolation/process", "ms") - of("isolation/none", "ms"),
    goal: { atMost: 1 },
  },
];

const conditions: Target[] = [
  ratio("Stale statistics ÷ clean", "conditions/stale statistics", "drain/Evenkeel", 0.8),
  ratio("A held snapshot ÷ none", "snapshot/held", "snapshot/none", 0.6),
  ratio(
    "Locks, limits and schedules in use elsewhere ÷ clean",
    "conditions/limits elsewhere",
    "drain/Evenkeel",
    0.95,
  ),
  ratio("50,000 blocked jobs ÷ clean", "conditions/50,000 blocked", "drain/Evenkeel", 0.8),
  ratio("10,000 capped tenants ÷ clean", "conditions/10,000 capped", "drain/Evenkeel", 0.8),
  ratio("Jobs that log ten lines ÷ plain ones", "conditions/ten log lines", "drain/Evenkeel", 0.6),
  ratio("With a Redis sink ÷ clean", "conditions/Redis sink", "drain/Evenkeel", 0.75),
];

const keys: Target[] = [
  ratio(
    "100,000 jobs waiting on a closed key ÷ clean",
    "keys/100,000 waiting on a closed key",
    "drain/Evenkeel",
    0.9,
  ),
  ratio("100,000 keys in use ÷ clean", "keys/100,000 in use", "drain/Evenkeel", 0.9),
  ratio("Under a generous rate limit ÷ plain", "keys/a generous rate limit", "drain/Evenkeel", 0.6),
];

const millions: Target[] = [
  {
    label: "A status with its estimate, at the back of 1M jobs (ms)",
    value: (of) => of("filters/1M jobs", "statusMs"),
    goal: { atMost: 20 },
  },
  {
    label: "A tag filter's time ÷ a tenant filter's, over 1M jobs",
    value: (of) => of("filters/1M jobs", "tagMs") / of("filters/1M jobs", "tenantMs"),
    goal: { atMost: 1.1 },
  },
  ratio("100,000 tenants and 1M jobs ÷ 1,000 and 100,000", "tenants/100,000", "tenants/1,000", 0.7),
  ratio("1M finished and 1M future jobs ÷ clean", "history/1M finished and 1M future", "drain/Evenkeel", 0.8),
];

const usage: Target[] = [
  ...["10", "100,000"].map((count) =>
    ratio(
      `With usage and history ÷ without, ${count} tenants`,
      `usage/${count} tenants`,
      `usage/${count} tenants, unrecorded`,
      0.95,
    ),
  ),
  ...Object.entries({ UTC: "utcMs", Kolkata: "kolkataMs" }).map(
    ([zone, figure]): Target => ({
      label: `A month's usage for 10,000 tenants, in ${zone} time (ms)`,
      value: (of) => of("usage/a month", figure),
      goal: { atMost: 1_000 },
    }),
  ),
];

/** By the name that `--targets` takes. */
export const targetSets: Record<string, Target[]> = {
  speed,
  others,
  conditions,
  keys,
  millions,
  dashboard: dashboardTargets,
  trees: treeTargets,
  usage,
  neighbours: neighbourTargets,
  memory: [
    {
      label: "Peak memory of a dispatcher in your own process, MB",
      value: (of) => of("memory/library", "peakMb"),
      goal: { atMost: 300 },
    },
    {
      label: "Peak memory of `evenkeel serve`, MB",
      value: (of) => of(memory, "peakMb"),
      goal: { atMost: 300 },
    },
    {
      label: "Its memory in minute 10 ÷ minute 2",
      value: (of) => of(memory, "growth"),
      goal: { atMost: 1.1 },
    },
  ],
};

/** The trials that a target needs, found by noting which figures it asks for. */
export function trialsOf({ value }: Target): string[] {
  const asked: string[] = [];
  value((trial) => asked.push(trial));
  return asked;
}
