import type { JobType, SinkStatus } from "@evenkeel/core";
import type { LaneHealth, ProcessOverview, RecentFailures } from "@evenkeel/core/internal";
import type { Json } from "../api/request.js";
import type { Past } from "../history/series.js";
import { judgeLane } from "../operations/lane-verdict.js";
import { counted, duration, laneName, number, percent, shortName, sum } from "../parts/format.js";
import { isTrouble, type Verdict } from "../parts/tone.js";
import type { Place } from "../parts/values.js";

/** Something that is wrong, and the view that says more. */
export type Finding = Verdict & Place;

/** Failures that are older than this are history, and no longer a finding. */
const recentMs = 15 * 60_000;
const laggingMs = 30_000;

export function inLanes(lanes: readonly LaneHealth[]): Finding[] {
  return lanes.flatMap((lane): Finding[] => {
    const verdict = judgeLane(lane);
    if (!isTrouble(verdict)) return [];
    const text = `${laneName(lane)}: ${verdict.text}`;
    return [
      {
        ...verdict,
        text,
        ...(lane.paused
          ? { to: "queues" }
          : { to: "shares", params: { queue: lane.queue, size: lane.size } }),
      },
    ];
  });
}

export function inProcesses({ workers, dispatchers, totals }: Json<ProcessOverview>): Finding[] {
  const states = [
    ["silent", "bad", "not responding"],
    ["gone", "warn", "gone"],
  ] as const;
  return states.flatMap(([health, tone, words]) =>
    Object.entries({ worker: workers, dispatcher: dispatchers }).flatMap(([kind, all]): Finding[] => {
      const listed = all.filter((process) => process.health === health);
      const count = kind === "worker" ? totals[health] : listed.length;
      if (count === 0) return [];
      const hosts = [...new Set(listed.map(({ host }) => shortName(host)))];
      const where =
        hosts.length > 0
          ? `On ${hosts.slice(0, 3).join(", ")}${hosts.length > 3 ? " and others" : ""}`
          : "See the list";
      const jobs = sum(listed, ({ running }) => running);
      const why = `${where}${jobs > 0 ? `, with ${counted(jobs, "job")} running at the time` : ""}.`;
      return [
        { tone, text: `${counted(count, kind)} ${count === 1 ? "is" : "are"} ${words}`, why, to: "workers" },
      ];
    }),
  );
}

export function inFailures({ types }: Json<RecentFailures>, nowMs: number): Finding[] {
  return types
    .filter(({ lastAt }) => nowMs - Date.parse(lastAt) < recentMs)
    .map(({ name, failed, lastCause }) => ({
      tone: "warn",
      text: `${shortName(name)}: ${counted(failed, "job")} failed in the last hour`,
      why: lastCause,
      to: "jobs",
      params: { name, state: "failed" },
    }));
}

/** Jobs that are still being retried have not failed for good, and may take hours to. */
export function inAttempts({ points }: Past, nowMs: number): Finding[] {
  const recent = points.filter(({ at, stepMs }) => Date.parse(at) + stepMs > nowMs - 300_000);
  const [failed, finished] = [sum(recent, (p) => p.failed), sum(recent, (p) => p.finished)];
  if (failed < 5 || failed < finished / 10) return [];
  const why = `${number(failed)} of ${number(finished)} in the last 5 minutes.`;
  const tone = failed > finished / 2 ? "bad" : "warn";
  return [{ tone, text: `${percent(failed / finished)} of attempts are failing`, why, to: "job-types" }];
}

export function inJobTypes(types: readonly JobType[]): Finding[] {
  const why = "None of its jobs start until it is resumed.";
  return types
    .filter(({ paused }) => paused)
    .map(({ name }) => ({ tone: "warn", text: `${shortName(name)}: Paused`, why, to: "job-types" }));
}

export function judgeSink({ owner, lagEvents, lagMs, lastError }: SinkStatus): Verdict {
  const behind = `It is ${counted(lagEvents, "event")} and ${duration(lagMs)} behind.`;
  // A sink that was taken out of the configuration keeps its row, and must not be an alarm for ever.
  if (!owner && lagMs > 86_400_000)
    return { tone: "plain", text: "Not in use", why: "No server has served it for a day." };
  if (lastError) return { tone: "bad", text: "Failing", why: `${behind} ${lastError}` };
  if (lagMs <= laggingMs) return { tone: "good", text: "Up to date", why: "" };
  return owner
    ? { tone: "warn", text: "Lagging", why: behind }
    : { tone: "warn", text: "Not served", why: `${behind} No server has it configured.` };
}

export function inSinks(sinks: readonly SinkStatus[]): Finding[] {
  return sinks.flatMap((sink): Finding[] => {
    const verdict = judgeSink(sink);
    return isTrouble(verdict)
      ? [{ ...verdict, text: `Sink ${shortName(sink.name)}: ${verdict.text}`, to: "overview" }]
      : [];
  });
}
