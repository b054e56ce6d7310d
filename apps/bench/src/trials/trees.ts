import { createWorker, type Handler, handle } from "@evenkeel/worker";
import { bullMqFanOutMs } from "../contenders/bullmq-flows.js";
import type { Setting } from "../contenders/contender.js";
import { type Evenkeel, noop, openEvenkeel } from "../contenders/evenkeel.js";
import { perSecond, pollUntil, timeMs } from "../timing.js";
import { analyze, drain } from "./drain.js";
import { payloads, scaled, submitAll, type Trial } from "./trial.js";

const slots = 100;
const partSize = 10_000;
const tenant = "tenant-0";
const waitingTrial = "trees/1M waiting";

const flows = (["redis", "postgres"] as const).flatMap((on) =>
  (["whole", "parts"] as const).map((how) => ({ on, how, name: `trees/BullMQ ${on}, ${how}` })),
);

export const flowTrials = (on: "redis" | "postgres") =>
  flows.filter((flow) => flow.on === on).map(({ name }) => name);

/** Steps, children and waits, beside the plain jobs that they must keep up with. */
export const trees: Record<string, Trial> = {
  "trees/100,000 plain jobs": plainJobs,
  "trees/100,000 children": (setting) => fanOut(setting, scaled(setting, 100_000)),
  "trees/10,000 children": (setting) => fanOut(setting, scaled(setting, 10_000)),
  ...Object.fromEntries(
    flows.map(({ name, ...flow }): [string, Trial] => [
      name,
      async (setting) => {
        // On PostgreSQL, 100,000 would take BullMQ longer than a trial may.
        const children = scaled(setting, flow.on === "redis" ? 100_000 : 10_000);
        const onAdded = flow.on === "redis" ? undefined : () => analyze(setting);
        return {
          rate: perSecond(children, await bullMqFanOutMs(setting, { ...flow, children, slots, onAdded })),
        };
      },
    ]),
  ),
  "trees/step": stepBesideJob,
  [waitingTrial]: async (setting) => drain(setting, await openEvenkeel(setting)),
};

export const treePreparations: Record<string, Trial> = { [waitingTrial]: leaveWaiting };

async function working(setting: Setting, handlers: Handler[], workerSlots = slots): Promise<Evenkeel> {
  const evenkeel = await openEvenkeel(setting);
  const { dispatcher } = evenkeel;
  await dispatcher.start();
  await createWorker({
    dispatcher,
    slots: workerSlots,
    handlers: [handle(noop, () => {}), ...handlers],
  }).start();
  return evenkeel;
}

/** A spawn is a submit too, so these are submitted in the same parts, for one tenant, while the worker runs. */
async function plainJobs(setting: Setting) {
  const jobs = scaled(setting, 100_000);
  const evenkeel = await working(setting, []);
  const ms = await timeMs(async () => {
    await submitAll(evenkeel, jobs, 1, partSize);
    await pollUntil(() => evenkeel.ended.count >= jobs);
  });
  return { rate: perSecond(jobs, ms) };
}

/** From the parent's submit to its result. `addedMb` is how far that raised the process's peak of memory. */
async function fanOut(setting: Setting, children: number) {
  const parent = handle("parent", async (job) => {
    for (let from = 0; from < children; from += partSize) {
      const part = () =>
        payloads(Math.min(partSize, children - from), 1, from).map((input) => ({ job: noop, input }));
      await job.spawn("all", part, { part: from });
    }
    return (await job.join("all")).succeeded;
  });
  const { client } = await working(setting, [parent]);
  const peakMb = () => process.resourceUsage().maxRSS / 1_024;
  const beforeMb = peakMb();
  const ms = await timeMs(async () => {
    const succeeded = await client.result((await client.submit("parent", null, { tenant })).id);
    if (succeeded !== children) throw new Error(`The join counted ${succeeded} of ${children} children.`);
  });
  return { rate: perSecond(children, ms), ms, addedMb: peakMb() - beforeMb };
}

/** A chain of steps in one job, and a chain of jobs of which each is submitted once the last has given its result. */
async function stepBesideJob(setting: Setting) {
  const links = scaled(setting, 1_000);
  const chain = handle("chain", async (job) => {
    for (let index = 0; index < links; index++) await job.step(`step ${index}`, () => index);
  });
  const { client } = await working(setting, [chain]);
  const run = async (name: string) => client.result((await client.submit(name, null, { tenant })).id);
  const jobsMs = await timeMs(async () => {
    for (let index = 0; index < links; index++) await run(noop.name);
  });
  return { jobMs: jobsMs / links, stepMs: (await timeMs(() => run("chain"))) / links };
}

/** Half sleep and half wait for a notification, in the lane and under the tenants of the drain that follows. */
async function leaveWaiting(setting: Setting) {
  const jobs = scaled(setting, 1_000_000);
  const waiter = handle("waiter", (job) => (job.input ? job.sleep("week", "7d") : job.waitFor("approval")));
  const { client, ended } = await working(setting, [waiter], 1_000);
  const submitMany = (inputs: { tenant: string; index: number }[]) =>
    client.submitMany(inputs.map(({ tenant, index }) => ({ job: "waiter", tenant, input: index % 20 < 10 })));
  const ms = await timeMs(async () => {
    await submitAll({ submitMany }, jobs, 10, partSize);
    await pollUntil(() => ended.count >= jobs, 50);
  });
  const waiting = await client.jobs.count({ state: ["scheduled", "blocked"] });
  if (waiting !== jobs) throw new Error(`${waiting} of ${jobs} jobs are waiting.`);
  return { rate: perSecond(jobs, ms) };
}
