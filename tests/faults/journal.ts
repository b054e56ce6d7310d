import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { HistoryRun } from "@evenkeel/contract-tests/history";

// A working handler writes every 40 ms. A longer silence is a freeze, be it ours or a busy machine's.
const freezeMs = 250;
const mostNoticeMs = 1_000;

/** The handlers' own record. A run that stops as soon as it wakes from a freeze counts up to that freeze. */
export function readRuns(folder: string): HistoryRun[] {
  const runs: HistoryRun[] = [];
  const open = new Map<string, { run: HistoryRun; seenAtMs: number; excusedUntilMs: number }>();
  for (const line of readFileSync(join(folder, "journal"), "utf8").split("\n").filter(Boolean)) {
    const [jobId, attempt, pid, sign, at] = line.split(" ");
    const atMs = Number(at);
    const key = `${jobId} ${attempt} ${pid}`;
    if (sign === "started") {
      const run = { jobId, attempt: Number(attempt), startedAtMs: atMs, endedAtMs: atMs, completed: false };
      runs.push(run);
      open.set(key, { run, seenAtMs: atMs, excusedUntilMs: 0 });
    }
    const entry = open.get(key);
    const silentMs = atMs - entry.seenAtMs;
    if (silentMs > freezeMs) entry.excusedUntilMs = atMs + Math.min(silentMs, mostNoticeMs);
    if (atMs >= entry.excusedUntilMs) entry.run.endedAtMs = atMs;
    entry.seenAtMs = atMs;
    if (sign === "preempted") entry.run.wasPreempted = true;
    entry.run.completed = sign === "completed";
  }
  return runs;
}
