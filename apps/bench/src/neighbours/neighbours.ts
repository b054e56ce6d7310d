import type { Target } from "../report/target.js";
import type { Trial } from "../trials/trial.js";
import { bulkyErrors, bulkyInputs, bulkyProgress } from "./bulky-values.js";
import { manyResults, unreadStreams } from "./listeners.js";
import { manyKeys, manyQueues, manySchedules } from "./many-names.js";
import { inScene, type Route } from "./scene.js";
import { bulkyResults, highEstimate, instantJobs } from "./shared-slots.js";
import { cancelStorm, replaceStorm, searchStorm, snoozeStorm, submitFlood } from "./storms.js";

/** A figure of a trial, in words, and what it must be. */
type Check = [figure: string, words: string, goal: Target["goal"]];
type Row = [name: string, oneTenant: string, trial: Trial, ...checks: Check[]];

const keeps = (atLeast: number): Check => ["kept", "the bystander keeps", { atLeast }];
const noLeaseLost: Check = ["lost", "healthy jobs lost", { atMost: 0 }];
const shortLease = ["--lease", "5s"];
const routes: Route[] = ["direct", "gRPC", "HTTP"];

const rows: Row[] = [
  ...(["return", "throw"] as const).map(
    (end): Row => [
      `instant ${end}`,
      `Has jobs that ${end} at once`,
      inScene((scene) => instantJobs(scene, end)),
      ["slots", "an equal tenant holds, of its 4 slots", { atLeast: 3.3 }],
    ],
  ),
  ...[10, 100].map(
    (times): Row => [
      `estimate ${times}x`,
      `Gives an \`estCost\` ${times} times too high`,
      inScene((scene) => highEstimate(scene, times)),
      ["percentOff", "% off its share after 5 s", { atMost: 5 }],
    ],
  ),
  ["queues", "Has used 5,000 queue names", inScene(manyQueues), keeps(0.9)],
  ["errors", "Has 2,000 jobs that keep failing with 8 KB stacks", inScene(bulkyErrors), keeps(0.7)],
  ["progress", "Has 500 jobs that report 3.5 KB of progress", inScene(bulkyProgress), keeps(0.7)],
  ...routes.map(
    (route): Row => [
      `streams ${route}`,
      `Reads none of 200 event streams, ${route}`,
      inScene((scene) => unreadStreams(scene, route)),
      keeps(0.8),
      ["peakMb", "memory, MB", { atMost: 300 }],
    ],
  ),
  [
    "outputs 500 slots",
    "Returns 900 KB from each job, on 500 slots",
    inScene((scene) => bulkyResults(scene, 500, 0), shortLease),
    noLeaseLost,
  ],
  [
    "outputs far",
    "Returns 900 KB from each job, 70 ms away",
    inScene((scene) => bulkyResults(scene, 50, 70), shortLease),
    noLeaseLost,
  ],
  ...routes.map(
    (route): Row => [
      `results ${route}`,
      `Awaits 10,000 results at once, ${route}`,
      inScene((scene) => manyResults(scene, route)),
      keeps(0.7),
      ["times", "time ÷ that without waiting", { atMost: 2 }],
    ],
  ),
  ...(["callers", "transactions"] as const).map(
    (from): Row => [
      `replace ${from}`,
      `Keeps replacing a job with a \`maxWait\` of 1 s, from 8 ${from}`,
      inScene((scene) => replaceStorm(scene, from)),
      ["gapSeconds", "longest time between runs, s", { atMost: 1.5 }],
      ["lost", "last input lost", { atMost: 0 }],
    ],
  ),
  ["inputs", "Has inputs of 900 KB", inScene(bulkyInputs), keeps(0.7)],
  ["snoozes", "Has 2,000 jobs that keep snoozing for 1 ms, on 500 slots", inScene(snoozeStorm), keeps(0.7)],
  ["cancels", "Cancels jobs one by one, from 32 callers", inScene(cancelStorm), keeps(0.7)],
  ["submits", "Submits batches of 10,000, from 4 callers", inScene(submitFlood), keeps(0.7)],
  ["searches", "Lists and counts 30,000 jobs by name, from 32 callers", inScene(searchStorm), keeps(0.7)],
  ["keys", "Uses 5,000 locks and 20,000 priorities", inScene(manyKeys), keeps(0.7)],
  ["schedules", "Has 2,000 schedules that fire every 2 s", inScene(manySchedules), keeps(0.7)],
];

/** Ways in which one tenant could hurt another. */
export const neighbours: Record<string, Trial> = Object.fromEntries(
  rows.map(([name, , trial]) => [`neighbours/${name}`, trial]),
);

export const neighbourTargets: Target[] = rows.flatMap(([name, oneTenant, , ...checks]) =>
  checks.map(
    ([figure, words, goal]): Target => ({
      label: `${oneTenant}: ${words}`,
      value: (of) => of(`neighbours/${name}`, figure),
      goal,
    }),
  ),
);
