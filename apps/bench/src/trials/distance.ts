import { setTimeout as sleep } from "node:timers/promises";
import type { Setting } from "../contenders/contender.js";
import { type Evenkeel, openEvenkeel } from "../contenders/evenkeel.js";
import { median, perSecond, pollUntil, timeMs } from "../timing.js";
import { analyze } from "./drain.js";
import { farAway } from "./remote.js";
import { scaled, submitAll, type Trial } from "./trial.js";

export const distance: Record<string, Trial> = {
  "distance/next door": (setting) => shortJobs(setting, { roundTripMs: 0 }),
  "distance/5 ms": (setting) => shortJobs(setting, { roundTripMs: 5 }),
  "distance/next door, prefetch": (setting) => shortJobs(setting, { roundTripMs: 0, prefetch: 16 }),
  "distance/5 ms, prefetch": (setting) => shortJobs(setting, { roundTripMs: 5, prefetch: 16 }),
};

/** The steady rate of 20 ms jobs on 8 slots. The first fifth is left out, as connections are still opening then. */
async function shortJobs(
  setting: Setting,
  { roundTripMs, prefetch }: { roundTripMs: number; prefetch?: number },
) {
  const jobs = scaled(setting, 1_200);
  const databaseUrl = roundTripMs > 0 ? await farAway(setting.databaseUrl, roundTripMs) : setting.databaseUrl;
  const evenkeel = await openEvenkeel({ ...setting, databaseUrl }, { prefetch });
  await submitAll(evenkeel, jobs);
  await analyze(setting);
  const measuredMs = await measureRoundTrip(evenkeel);
  const startsMs: number[] = [];
  await evenkeel.work(8, () => {
    startsMs.push(performance.now());
    return sleep(20);
  });
  await pollUntil(() => startsMs.length >= jobs, 50);
  const steady = startsMs.slice(jobs / 5);
  return {
    drain: perSecond(steady.length - 1, Math.max(...steady) - Math.min(...steady)),
    roundTripMs: measuredMs,
  };
}

async function measureRoundTrip({ sql }: Evenkeel): Promise<number> {
  const timesMs: number[] = [];
  while (timesMs.length < 21) timesMs.push(await timeMs(() => sql.query("select")));
  return median(timesMs);
}
