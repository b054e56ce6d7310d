import { setTimeout as sleep } from "node:timers/promises";
import type { Contender, Setting } from "../contenders/contender.js";
import { contenders } from "../contenders/contenders.js";
import { countdown, median, perSecond, pollUntil, timeMs } from "../timing.js";
import { analyze, drain } from "./drain.js";
import { payloads, submitAll, type Trial } from "./trial.js";

type Open = (setting: Setting) => Promise<Contender>;

/** The trials that every contender runs, with the same code. */
export const sideBySide: Record<string, Trial> = Object.fromEntries(
  Object.entries<Open>(contenders).flatMap(([name, open]): [string, Trial][] => [
    [`drain/${name}`, async (setting) => drain(setting, await open(setting))],
    [`drain 500/${name}`, async (setting) => drain(setting, await open(setting), { slots: 500 })],
    [`single submits/${name}`, async (setting) => singleSubmits(await open(setting))],
    [`latency/${name}`, async (setting) => latency(await open(setting))],
    [`quiet/${name}`, async (setting) => quietTenant(setting, await open(setting))],
  ]),
);

async function singleSubmits(contender: Contender) {
  await contender.start?.();
  const left = payloads(10_000);
  const count = left.length;
  const caller = async () => {
    for (let next = left.pop(); next; next = left.pop()) await contender.submit(next);
  };
  return { submit: perSecond(count, await timeMs(() => Promise.all(Array.from({ length: 32 }, caller)))) };
}

async function latency(contender: Contender) {
  let started = countdown(1);
  let startedAtMs = 0;
  await contender.work(8, () => {
    startedAtMs = performance.now();
    started.tick();
  });
  const waitsMs: number[] = [];
  for (const payload of payloads(250)) {
    await sleep(10);
    started = countdown(1);
    const submittedAtMs = performance.now();
    await Promise.all([contender.submit(payload), started.done]);
    waitsMs.push(startedAtMs - submittedAtMs);
  }
  return { ms: median(waitsMs.slice(50)) };
}

/** A flood of 3,000 jobs of 20 ms has just begun on 8 slots. Nine other tenants then submit one job each. */
async function quietTenant(setting: Setting, contender: Contender) {
  const flood = 3_000;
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
