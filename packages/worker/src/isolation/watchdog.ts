import { Worker } from "node:worker_threads";
import { watchdogFd } from "./child-messages.js";

/**
 * A thread in each child, for all that must go on while a handler blocks the main one. It reports the job's
 * CPU time and memory, and kills the child with its subprocesses when the parent dies or the lease runs out.
 */
export function startWatchdog(): Promise<Watchdog> {
  const job = new Float64Array(new SharedArrayBuffer(3 * Float64Array.BYTES_PER_ELEMENT));
  const thread = new Worker(source, {
    eval: true,
    execArgv: [],
    env: {},
    workerData: { job, fd: watchdogFd },
  });
  const watchdog: Watchdog = {
    watch(serial, killAt, cpuMsBefore) {
      job[1] = killAt;
      job[2] = cpuMsBefore;
      job[0] = serial;
    },
    rest() {
      job[0] = 0;
    },
  };
  return new Promise((resolve, reject) => {
    thread.once("message", () => resolve(watchdog)).once("error", reject);
  });
}

export interface Watchdog {
  watch(serial: number, killAt: number, cpuMsBefore: number): void;
  rest(): void;
}

// Plain JavaScript, so that the thread needs no file of its own and none of the application's loaders.
// It reads lines of "killAt" from the parent, and writes lines of "serial cpuMs rssBytes".
const source = String.raw`
const { readdirSync, readFileSync } = require("node:fs");
const { Socket } = require("node:net");
const { parentPort, workerData: { job, fd } } = require("node:worker_threads");
const sampleMs = 100;
const attempt = (action) => { try { return action(); } catch {} };

function die() {
  // A subprocess that made a group of its own is found by its ancestry.
  const parents = (attempt(() => readdirSync("/proc")) ?? []).filter(Number).map((pid) => {
    const stat = attempt(() => readFileSync("/proc/" + pid + "/stat", "latin1")) ?? "";
    return [Number(pid), Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2])];
  });
  const tree = new Set([process.pid]);
  for (const member of tree) for (const [pid, parent] of parents) if (parent === member) tree.add(pid);
  for (const pid of [...tree].reverse()) {
    attempt(() => process.kill(-pid, "SIGKILL"));
    attempt(() => process.kill(pid, "SIGKILL"));
  }
}

let renewedUntil = 0;
let unread = "";
const parent = new Socket({ fd }).setEncoding("latin1").on("error", die).on("close", die);
parent.on("data", (text) => {
  const lines = (unread + text).split("\n");
  unread = lines.pop();
  renewedUntil = Math.max(renewedUntil, ...lines.map(Number));
});

function tick() {
  const [serial, killAt, cpuMsBefore] = job;
  let leftMs = sampleMs;
  if (serial > 0) {
    leftMs = Math.max(killAt, renewedUntil) - Number(process.hrtime.bigint()) / 1e6;
    if (leftMs <= 0) die();
    const { user, system } = process.cpuUsage();
    const line = [serial, (user + system) / 1e3 - cpuMsBefore, process.memoryUsage.rss()].join(" ");
    if (job[0] === serial && !parent.writableNeedDrain) parent.write(line + "\n");
  }
  // The immediate lets a renewal that is waiting in the pipe be read first.
  setTimeout(setImmediate, Math.min(leftMs, sampleMs), tick);
}
tick();
parentPort.postMessage("watching");
`;
