import { setTimeout as sleep } from "node:timers/promises";
import type { Contender, Setting } from "../contenders/contender.js";
import { contenders } from "../contenders/contenders.js";
import { openEvenkeel } from "../contenders/evenkeel.js";
import { countdown, median, perSecond, pollUntil, timeMs } from "../timing.js";
import { analyze, drain } from "./drain.js";
import { payloads, scaled, submitAll, type Trial } from "./trial.js";

type Open = (setting: Setting) => Promise<Contender>;
type Compared = (setting: Setting, contender: Contender) => ReturnType<Trial>;

const groups: Record<string, Compared> = {
  drain,
  "drain 10": (setting, contender) => drain(setting, contender, { slots: 10, jobs: 10_000 }),
  "drain 500": (setting, contender) => drain(setting, contender, { slots: 500 }),
  "single submits": singleSubmits,
  latency,
  quiet: quietTenant,
};

/** The trials that every contender runs, with the same code. Those that are compared run one after another. */
export const sideBySide: Record<string, Trial> = {
  "prefetch/Evenkeel": async (setting) => drain(setting, await openEvenkeel(setting, { prefetch: 500 })),
  ...Object.fromEntries(
    Object.entries(groups).flatMap(([group, run]) =>
      Object.entries<Open>(contenders).map(([name, open]): [string, Trial] => [
        `${group}/${name}`,
        async (setting) => run(setting, await open(setting)),
      ]),
    ),
  ),
};

async function singleSubmits(setting: Setting, contender: Contender) {
  await contender.start?.();
  const left = payloads(scaled(setting, 10_000));
  const count = left.length;
  const caller = async () => {
    for (let next = left.pop(); next; next = left.pop()) await contender.submit(next);
  };
  return { submit: perSecond(count, await timeMs(() => Promise.all(Array.from({ length: 32 }, caller)))) };
}

async function latency(setting: Setting, contender: Contender) {
  let started = countdown(1);
  let startedAtMs = 0;
  await contender.work(8, () => {
    startedAtMs = performance.now();
    started.tick();
  });
  const waitsMs: number[] = [];
  for (const payload of payloads(scaled(setting, 250))) {
    await sleep(10);
    started = countdown(1);
    const submittedAtMs = performance.now();
    await Promise.all([contender.submit(payload), started.done]);
    waitsMs.push(startedAtMs - submittedAtMs);
  }
  return { ms: median(waitsMs.slice(waitsMs.length / 5)) };
}

/** A flood of 3,000 jobs of 20 ms has just begun on 8 slots. Nine other tenants then submit one job each. */
async function quietTenant(setting: Setting, contender: Contender) {
  const flood = scaled(setting, 3_000);
  const quiet = 9;
  const handled = countdown(flood + quiet);
  const submittedAtMs: number[] = [];
  const waitsMs: number[] = [];
  await submitAll(contender, flood, 1);
  await analyze(setting);
  const drainMs = await timeMs(async () => {
    await contender.work(8, async ({ tenant, index }) => {
      if (tenant.startsWith("quiet")) waitsMs.push(performance.now() - (submittedAtMs[index] ?? 0));
      await sleep(20);
      handled.tick();
    });
    for (let index = 0; index < quiet; index++) {
      // Not a multiple of the jobs' length, so the submits fall on different moments of it.
      await sleep(47);
      submittedAtMs.push(performance.now());
      await contender.submit({ tenant: `quiet-${index}`, index });
    }
    await handled.done;
    await pollUntil(contender.isDrained);
  });
  return { ms: median(waitsMs), drainMs };
}
