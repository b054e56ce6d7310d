import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { messageOf } from "@evenkeel/core/kit";
import { type FromChild, type ToChild, watchdogFd } from "./child-messages.js";
import { oomKills, type ProcessTable } from "./process-table.js";
import { ProcessTree } from "./process-tree.js";

/** One child process, with its channel, its watchdog's pipe and its subprocesses. */
export class Child {
  /** Undefined when the process could not be started. */
  readonly tree: ProcessTree | undefined;
  /** Resolves when the process is gone, its subprocesses are killed and its last words are read. */
  readonly exited: Promise<Exit>;
  isAlive = true;
  onMessage: (message: FromChild) => void = () => {};
  onSample: (serial: number, cpuMs: number, rssBytes: number) => void = () => {};
  readonly #process: ChildProcess;
  readonly #watchdog: Socket | undefined;
  readonly #oomKillsBefore = oomKills();
  #isHeapFull = false;

  constructor(command: { entry: string; execArgv: string[] }, moduleUrl: string, table: ProcessTable) {
    const child = fork(command.entry, [moduleUrl], {
      execArgv: command.execArgv,
      // A session of its own: one signal reaches all that a job starts, and a terminal's Ctrl-C reaches none.
      detached: process.platform !== "win32",
      stdio: ["ignore", "inherit", "pipe", "ipc", "pipe"],
    });
    this.#process = child;
    this.tree = child.pid === undefined ? undefined : new ProcessTree(child.pid, table);
    this.#watchdog = child.stdio?.[watchdogFd] as Socket | undefined;
    this.exited = this.#awaitExit();

    child.on("message", (message: FromChild | null) => message?.evenkeel && this.onMessage(message));
    child.stderr?.on("data", (chunk: Buffer) => {
      // V8 aborts when its heap is full, and says so nowhere else.
      if (chunk.includes("JavaScript heap out of memory")) this.#isHeapFull = true;
      process.stderr.write(chunk);
    });
    if (!this.#watchdog) return;
    this.#watchdog.on("error", ignore);
    const lines = createInterface({ input: this.#watchdog }).on("error", ignore);
    lines.on("line", (line) => {
      const [serial = 0, cpuMs = 0, rssBytes = 0] = line.split(" ").map(Number);
      this.onSample(serial, cpuMs, rssBytes);
    });
  }

  send(message: ToChild): void {
    this.#process.send(message, ignore);
  }

  renew(killAt: number): void {
    this.#watchdog?.write(`${killAt}\n`);
  }

  kill(): void {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.tree?.kill();
    this.#process.kill("SIGKILL");
  }

  async #awaitExit(): Promise<Exit> {
    const child = this.#process;
    const closed = new Promise((resolve) => child.once("close", resolve));
    // With no channel it can take no job and report no result.
    child.once("disconnect", () => setTimeout(() => this.kill(), lastWordsMs).unref());
    const how = await new Promise<string>((resolve) => {
      child.on(
        "error",
        (error) => child.pid === undefined && resolve(`could not start: ${messageOf(error)}`),
      );
      child.once("exit", (code, signal) =>
        resolve(signal ? `was killed by ${signal}` : `exited with code ${code}`),
      );
    });
    // The kernel does not say whom it killed. A SIGKILL that was not ours, with its count up, is taken for one.
    const isOomKilled = this.isAlive && child.signalCode === "SIGKILL" && oomKills() > this.#oomKillsBefore;
    this.isAlive = false;
    this.tree?.kill();
    // A subprocess that escaped may hold a pipe open for ever.
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([closed, new Promise((resolve) => (timer = setTimeout(resolve, lastWordsMs)))]);
    clearTimeout(timer);
    child.stderr?.destroy();
    this.#watchdog?.destroy();
    return { how, isHeapFull: this.#isHeapFull, isOomKilled };
  }
}

export interface Exit {
  /** Completes "The process …". */
  how: string;
  isHeapFull: boolean;
  isOomKilled: boolean;
}

const lastWordsMs = 250;
const ignore = () => {};
