import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { type Assignment, EvenkeelError, type Logger, type Size } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import type { Run, Runner, RunObserver } from "../attempts/runner.js";
import { badModule } from "../handlers/handler-set.js";
import { Child, type Exit } from "./child.js";
import { childCommand } from "./child-command.js";
import { ChildRun } from "./child-run.js";
import { warnOfTightContainer } from "./container-room.js";
import { ProcessTable } from "./process-table.js";

/** Reused child processes. Only one that has loaded the module counts as idle, so no job waits for a start. */
export class ChildPool implements Runner {
  onIdle: (() => void) | undefined;
  readonly #options: ChildPoolOptions;
  readonly #command: ReturnType<typeof childCommand>;
  readonly #table = new ProcessTable();
  readonly #all = new Set<Child>();
  /** The most recently used last, so that a surplus stays unused and can be retired. */
  #idle: Slot[] = [];
  readonly #busy = new Map<Child, ChildRun>();
  #starting = 0;
  #target = 0;
  /** Children that failed to start or died unused, since one last saw a job through. */
  #failures = 0;
  #retry: NodeJS.Timeout | undefined;
  #sweep: NodeJS.Timeout | undefined;
  #isClosed = false;

  /** Rejects, and leaves no process, when the module cannot be used. */
  static async open(options: ChildPoolOptions): Promise<ChildPool> {
    const pool = new ChildPool(options);
    try {
      for (let left = options.minimum; left > 0; left -= startsAtOnce) {
        await Promise.all(Array.from({ length: Math.min(left, startsAtOnce) }, () => pool.#start()));
      }
    } catch (error) {
      await pool.close();
      throw error;
    }
    pool.#target = options.minimum;
    pool.#sweep = setInterval(() => pool.#retire(), retireAfterMs / 2).unref();
    return pool;
  }

  private constructor(options: ChildPoolOptions) {
    this.#options = options;
    const { memory, size, execArgv } = options;
    const largest = Math.max(memory.sm, size === "sm" ? 0 : memory.md, memory[size]);
    this.#command = childCommand(largest, execArgv);
    warnOfTightContainer(options.minimum * largest, options.logger);
  }

  get idle(): number {
    return this.#idle.length;
  }

  get isHealthy(): boolean {
    return this.#failures === 0 || this.#idle.length + this.#busy.size > 0;
  }

  run(job: Assignment, observer: RunObserver, killAt: number): Run {
    const slot = this.#idle.pop();
    if (!slot) throw new Error("A job was started with no idle child process.");
    const { child } = slot;
    const limitBytes = this.#options.memory[job.size];
    const onReusable = (rssBytes: number) => this.#reuse(slot, rssBytes);
    const run = new ChildRun({ child, job, observer, killAt, limitBytes, onReusable });
    this.#busy.set(child, run);
    return run;
  }

  /** A governor may allow hundreds of jobs that never come, so the pool at most doubles what is in use. */
  expect(jobs: number): void {
    const busy = this.#busy.size;
    this.#target = Math.max(this.#options.minimum, busy + Math.min(jobs, Math.max(busy, 1)));
    this.#grow();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#retry);
    clearInterval(this.#sweep);
    for (const child of this.#all) child.kill();
    await Promise.all([...this.#all].map((child) => child.exited));
  }

  #grow(): void {
    const mayStart = () =>
      !this.#isClosed && !this.#retry && this.#starting < (this.#failures > 0 ? 1 : startsAtOnce);
    while (this.#idle.length + this.#busy.size + this.#starting < this.#target && mayStart()) {
      this.#start().then(
        () => this.#changed(),
        (error: unknown) => this.#backOff(messageOf(error)),
      );
    }
  }

  async #start(): Promise<void> {
    this.#starting += 1;
    try {
      const child = new Child(this.#command, this.#options.url, this.#table);
      this.#all.add(child);
      void child.exited.then((exit) => this.#exited(child, exit));
      const baseBytes = await loaded(child, this.#options.url);
      // What the module started while it loaded is no job's cost.
      child.tree?.refresh(0);
      this.#park({ child, baseBytes, idleSince: 0 });
    } finally {
      this.#starting -= 1;
    }
  }

  #backOff(error: string): void {
    if (this.#isClosed || this.#retry) return;
    const failures = ++this.#failures;
    if (Number.isInteger(Math.log10(failures))) {
      this.#options.logger.error({ failures, error }, "A child process failed and will be replaced");
    }
    this.#retry = setTimeout(
      () => {
        this.#retry = undefined;
        this.#grow();
      },
      Math.min(100 * 2 ** failures, 5_000),
    );
  }

  #reuse(slot: Slot, rssBytes: number): void {
    this.#busy.delete(slot.child);
    this.#failures = 0;
    // What one job leaves behind must not count against the next, which may be of the smallest size.
    const headroom = this.#options.memory.sm - slot.baseBytes;
    if (rssBytes - slot.baseBytes > Math.max(headroom / 2, leastGrowthBytes)) slot.child.kill();
    else this.#park(slot);
  }

  #park(slot: Slot): void {
    slot.idleSince = performance.now();
    slot.child.onMessage = (message) => {
      if (message.evenkeel !== "crashed") return;
      this.#backOff(`It crashed between jobs with ${message.outcome.name}.`);
      this.#drop(slot.child);
    };
    this.#idle.push(slot);
  }

  #retire(): void {
    const [oldest] = this.#idle;
    if (!oldest || this.#idle.length + this.#busy.size <= this.#target) return;
    if (performance.now() - oldest.idleSince < retireAfterMs) return;
    this.#drop(oldest.child);
    this.#retire();
  }

  #drop(child: Child): void {
    this.#idle = this.#idle.filter((slot) => slot.child !== child);
    child.kill();
    this.onIdle?.();
  }

  #exited(child: Child, exit: Exit): void {
    const run = this.#busy.get(child);
    // A module that dies soon after it loads must not keep a core busy with restarts.
    if (this.#idle.some((slot) => slot.child === child)) this.#backOff(`It ${exit.how} between jobs.`);
    this.#all.delete(child);
    this.#busy.delete(child);
    this.#drop(child);
    run?.exited(exit);
    this.#grow();
  }

  #changed(): void {
    this.#grow();
    this.onIdle?.();
  }
}

interface ChildPoolOptions {
  url: string;
  execArgv: readonly string[] | undefined;
  size: Size;
  memory: Record<Size, number>;
  minimum: number;
  logger: Logger;
}

interface Slot {
  child: Child;
  /** Its memory with the module loaded and no job run. */
  baseBytes: number;
  idleSince: number;
}

const startsAtOnce = Math.max(availableParallelism(), 2);
const retireAfterMs = 30_000;
const loadTimeoutMs = 60_000;
/** Keeps a very tight limit from replacing the child after every job. */
const leastGrowthBytes = 8 * 1024 * 1024;

/** The child's memory once it has loaded the module. A child that fails to is killed. */
function loaded(child: Child, url: string): Promise<number> {
  const path = fileURLToPath(url);
  let timer: NodeJS.Timeout | undefined;
  return new Promise<number>((resolve, reject) => {
    const fail = (error: EvenkeelError) => {
      reject(error);
      child.kill();
    };
    timer = setTimeout(() => fail(badModule(path, "did not load within a minute.")), loadTimeoutMs);
    child.onMessage = (message) => {
      if (message.evenkeel === "loaded") resolve(message.rssBytes);
      else if (message.evenkeel === "load_failed") {
        fail(new EvenkeelError("invalid_config", message.message, { field: "module" }));
      }
    };
    void child.exited.then(({ how }) => reject(badModule(path, `failed to load: its process ${how}.`)));
  }).finally(() => clearTimeout(timer));
}
