import type { Assignment, Outcome } from "@evenkeel/core";
import { lostLease } from "../attempts/attempt.js";
import type { Run, RunObserver } from "../attempts/runner.js";
import { failure } from "../handlers/failure.js";
import type { StopCode } from "../handlers/stop-reason.js";
import type { Child, Exit } from "./child.js";
import { type FromChild, machineNow } from "./child-messages.js";
import { MB } from "./memory.js";

let serials = 0;

/** One job in a child process, seen from the parent: its CPU time, its memory limit and its end. */
export class ChildRun implements Run {
  cpuMs = 0;
  readonly #serial = ++serials;
  readonly #options: ChildRunOptions;
  readonly #subprocessCpuMsBefore: number;
  #killAt: number;
  #wasStopped = false;
  /** Known already, and reported once the child is dead. */
  #outcome: Outcome | undefined;

  constructor(options: ChildRunOptions) {
    const { child, job, killAt } = options;
    this.#options = options;
    this.#killAt = killAt;
    // It died a moment ago, and that is no fault of this job.
    if (!child.isAlive) this.#outcome = { type: "returned" };
    this.#subprocessCpuMsBefore = child.tree?.cpuMs() ?? 0;
    child.onMessage = (message) => this.#receive(message);
    child.onSample = (serial, cpuMs, rssBytes) => serial === this.#serial && this.#sample(cpuMs, rssBytes);
    child.send({ evenkeel: "run", serial: this.#serial, job, killAt: forWatchdog(killAt) });
  }

  stop(code: StopCode): void {
    this.#wasStopped = true;
    this.#options.child.send({ evenkeel: "stop", serial: this.#serial, code });
  }

  giveWayAtStep(isAsked: boolean): void {
    this.#options.child.send({ evenkeel: "give_way", serial: this.#serial, isAsked });
  }

  kill(): void {
    this.#options.child.kill();
  }

  renew(killAt: number): void {
    this.#killAt = killAt;
    this.#options.child.renew(forWatchdog(killAt));
  }

  exited({ how, isHeapFull, isOomKilled }: Exit): void {
    const { observer, job } = this.#options;
    let outcome = this.#outcome;
    if (isHeapFull) outcome ??= outOfMemory(`The job filled the JavaScript heap of size ${job.size}.`);
    if (performance.now() >= this.#killAt) outcome ??= lostLease;
    if (isOomKilled)
      outcome ??= outOfMemory("The kernel killed the job: its container or machine ran out of memory.");
    observer.ended(outcome ?? failure("ProcessExit", `The job's process ${how}.`));
  }

  #receive(message: FromChild): void {
    const { child, observer, onReusable } = this.#options;
    if (message.evenkeel === "progress") observer.progressed(message.json);
    else if (message.evenkeel === "spent") observer.spent(message.units);
    else if (message.evenkeel === "logged") observer.logged(message);
    else if (message.evenkeel === "asked")
      observer.asked(message.text, (text) => child.send({ evenkeel: "answer", id: message.id, text }));
    else if (message.evenkeel === "stepped") observer.stepped?.();
    else if (message.evenkeel === "crashed") this.#endByKilling(message.outcome);
    else if (message.evenkeel === "ended") {
      this.#countCpu(message.cpuMs);
      // A peak between two samples counts too, so that the same job meets the same fate every time.
      this.#checkMemory(message.peakBytes ?? 0);
      // A job that was stopped may have left work or subprocesses behind.
      if (this.#wasStopped || !child.isAlive) {
        this.#endByKilling(message.outcome);
        return;
      }
      child.onSample = () => {};
      onReusable(message.rssBytes);
      observer.ended(message.outcome);
    }
  }

  #sample(cpuMs: number, rssBytes: number): void {
    const { child, limitBytes } = this.#options;
    if (!child.isAlive) return;
    child.tree?.refresh(50);
    this.#countCpu(cpuMs);
    this.#checkMemory(child.tree?.bytes(rssBytes, limitBytes) ?? rssBytes);
  }

  #countCpu(ownMs: number): void {
    const subprocessMs = (this.#options.child.tree?.cpuMs() ?? 0) - this.#subprocessCpuMsBefore;
    this.cpuMs = Math.max(this.cpuMs, ownMs + Math.max(subprocessMs, 0));
  }

  #checkMemory(bytes: number): void {
    const { job, limitBytes } = this.#options;
    if (bytes <= limitBytes) return;
    const [used, limit] = [Math.ceil(bytes / MB), Math.floor(limitBytes / MB)];
    this.#endByKilling(outOfMemory(`The job used ${used} MB, over the ${limit} MB of size ${job.size}.`));
  }

  #endByKilling(outcome: Outcome): void {
    this.#outcome ??= outcome;
    this.kill();
  }
}

interface ChildRunOptions {
  child: Child;
  job: Assignment;
  observer: RunObserver;
  killAt: number;
  limitBytes: number;
  /** The job has ended and left its child alive. Otherwise the owner calls `exited`. */
  onReusable(rssBytes: number): void;
}

const outOfMemory = (message: string) => failure("OutOfMemory", message, "oom");
const forWatchdog = (instant: number) => instant - performance.now() + machineNow();
