import type { Outcome } from "@evenkeel/core";
import { openEvenkeel } from "../contenders/evenkeel.js";
import type { Target } from "../report/target.js";
import { median, timeMs } from "../timing.js";
import { analyze } from "./drain.js";
import { startServer } from "./server.js";
import { scaled, submitAll, type Trial } from "./trial.js";

const name = "dashboard/100,000 tenants and 1M jobs";
const historyMinutes = 15;

/** What each view asks for, as apps/dashboard does. Requests go together, but for those in `inTurn`. */
function viewsOf(jobId: string, nowMs: number): Record<string, string[]> {
  const since = (minutes: number) => `from=${new Date(nowMs - minutes * 60_000).toISOString()}`;
  const jobTypes = ["job-types", "overview/failures", `usage?by=name&${since(60)}`];
  const jobs = (filter: string) => [`jobs?order=newest&limit=25&${filter}`, `jobs/count?${filter}`];
  return {
    overview: [
      "overview/lanes",
      "overview/workers?limit=10",
      "sinks",
      `history?step=1m&${since(60)}`,
      ...jobTypes,
    ],
    shares: ["overview/lanes", `overview/shares?queue=default&size=sm&${since(15)}`],
    jobs: jobs(""),
    "failed jobs": jobs("state=failed&name=job-1"),
    "ready jobs of a type": jobs("state=ready&name=job-1"),
    "jobs of a rare type": ["jobs?order=newest&limit=25&name=rare"],
    "a tenant's jobs": jobs("tenant=tenant-7"),
    job: [`jobs/${jobId}`, `jobs/${jobId}/logs`, `jobs/${jobId}/steps`],
    "job types": jobTypes,
    tenants: ["overview/tenants?order=backlog"],
    "tenant search": ["overview/tenants?search=NANT-777"],
    tenant: ["overview/tenants/tenant-7", `history?tenant=tenant-7&${since(60)}`, "tiers"],
    queues: ["queues", "overview/lanes"],
    workers: ["overview/workers"],
    keys: ["keys?limit=50"],
    schedules: ["overview/schedules?limit=50"],
    usage: ["usage?by=tenant&limit=100", "usage?by="],
  };
}

/** These views ask for the second thing only once they have the first. */
const inTurn = /shares|jobs/;

/** Milliseconds for each view, through the real server. */
export const dashboard: Record<string, Trial> = {
  async [name](setting) {
    await analyze(setting);
    const { httpUrl } = await startServer(setting, []);
    async function get<Reply>(path: string): Promise<Reply> {
      const response = await fetch(`${httpUrl}/v1/${path}`);
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response.json() as Promise<Reply>;
    }
    const { now } = await get<{ now: string }>("me");
    const { jobs } = await get<{ jobs: { id: string }[] }>("jobs?order=newest&limit=1");
    const figures: Record<string, number> = {};
    for (const [view, paths] of Object.entries(viewsOf(jobs[0]?.id ?? "", Date.parse(now)))) {
      async function load() {
        if (!inTurn.test(view)) await Promise.all(paths.map(get));
        else for (const path of paths) await get(path);
      }
      const times: number[] = [];
      for (let visit = 0; visit < 3; visit++) times.push(await timeMs(load));
      figures[view] = median(times);
    }
    return { ...figures, slowestMs: Math.max(...Object.values(figures)) };
  },
};

/** Every tenant has a backlog, and has had a job run in a quarter of an hour of history. One attempt in ten failed. */
export const dashboardPreparations: Record<string, Trial> = {
  async [name](setting) {
    const { client, store, takeIn } = await openEvenkeel(setting);
    const tenants = scaled(setting, 100_000);
    const submitMany = (inputs: { tenant: string; index: number }[]) =>
      client.submitMany(
        inputs.map(({ tenant, index }) => ({
          job: `job-${index % 19}`,
          tenant,
          maxAttempts: 1,
          ...(index % 997 === 0 && { lock: "one" }),
        })),
      );
    await submitAll({ submitMany }, 10 * tenants, tenants, 10_000);
    await takeIn();
    for (let index = 0; index < 100; index++)
      await client.schedules.set({
        tenant: `tenant-${index}`,
        key: "yearly",
        job: "job-0",
        cron: "0 0 1 1 *",
      });

    const worker = { workerId: "worker", session: 1, size: "sm", queues: ["default"] } as const;
    const leaseMs = 86_400_000;
    await store.processes.beat(
      [{ id: "worker", kind: "worker", host: "host", pid: 1, size: "sm", queues: ["default"], slots: 1_000 }],
      leaseMs,
    );
    const start = async () =>
      (await store.rounds.run({ leaseMs, credits: [{ ...worker, count: Math.min(1_000, tenants) }] }))
        .assignments;
    const failure: Outcome = { type: "failed", kind: "error", name: "Error", message: "It broke." };
    for (let minute = 1, ended = 0; minute <= historyMinutes; minute++) {
      while (ended < (tenants * minute) / historyMinutes) {
        const reports = (await start()).map(({ job: { jobId, attempt } }) => {
          const outcome: Outcome = ++ended % 10 === 0 ? failure : { type: "succeeded" };
          return { workerId: worker.workerId, jobId, attempt, slotMs: 5, outcome };
        });
        await store.rounds.run({ leaseMs, reports });
      }
      await store.advanceClock(60_000);
      while ((await store.usage?.record())?.nextDueMs === 0);
    }
    return { running: (await start()).length };
  },
};

export const dashboardTargets: Target[] = [
  {
    label: "The dashboard's slowest view, with 100,000 tenants and 1M jobs, ms",
    value: (of) => of(name, "slowestMs"),
    goal: { atMost: 1_000 },
  },
];
