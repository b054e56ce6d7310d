import type { Assignment, AttemptRef, GiveWayMode, Logger, Outcome, UpMessage } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import type { StopCode } from "../handlers/stop-reason.js";
import type { LogSender } from "../logs/log-sender.js";
import type { LoggedLines } from "../logs/log-tail.js";
import type { StepSender } from "../steps/step-sender.js";
import { Alarm } from "./alarm.js";
import { Attempt, type AttemptOwner, type Lease } from "./attempt.js";
import type { Offers } from "./offers.js";
import type { Runner } from "./runner.js";

/** The attempts whose handlers are running, with one timer for all their deadlines. */
export class Attempts implements AttemptOwner {
  /** From the signal to force. */
  killAfterMs = 0;
  readonly #running = new Map<string, Attempt>();
  readonly #options: AttemptsOptions;
  readonly #deadlines = new Alarm(() => this.#enforce());
  readonly #progress = new Alarm(() => this.#reportProgress());
  /** Those whose latest progress is yet to be sent, the one that has waited longest first. */
  readonly #withNewProgress = new Set<Attempt>();
  #unannounced: Attempt[] = [];

  constructor(options: AttemptsOptions) {
    this.#options = options;
  }

  get all(): Attempt[] {
    return [...this.#running.values()];
  }

  get size(): number {
    return this.#running.size;
  }

  start(job: Assignment, lease: Lease, now: number): void {
    const attempt = new Attempt(job, lease, now, this.#options.runner, this);
    this.#running.set(keyOf(job), attempt);
    this.#unannounced.push(attempt);
    if (job.preemptible) this.#options.offers.add(attempt);
    this.#deadlines.ringBy(attempt.dueAt);
  }

  find(ref: AttemptRef): Attempt | undefined {
    return this.#running.get(keyOf(ref));
  }

  stop(attempt: Attempt, code: StopCode): void {
    attempt.stop(code, this.killAfterMs);
    this.#deadlines.ringBy(attempt.dueAt);
  }

  giveWay(ref: AttemptRef, mode: GiveWayMode | undefined): void {
    const attempt = this.find(ref);
    attempt?.giveWay(mode, this.killAfterMs);
    if (attempt) this.#deadlines.ringBy(attempt.dueAt);
  }

  stepped(attempt: Attempt): void {
    this.#options.offers.add(attempt);
  }

  /** Started rides on a frame that goes anyway, and is left out for an attempt that is already over. */
  announce(messages: UpMessage[]): void {
    for (const { job, hasEnded } of this.#unannounced) {
      if (!hasEnded) messages.push({ type: "started", jobId: job.jobId, attempt: job.attempt });
    }
    this.#unannounced = [];
  }

  /** Progress that does not fit beside what is `inFlight` waits for a later frame, and gives way to a newer value. */
  heartbeats(messages: UpMessage[], scope: Beat, inFlight: number): void {
    if (scope === "resume") {
      for (const attempt of this.#running.values()) if (attempt.progress) this.#withNewProgress.add(attempt);
    }
    const withProgress = new Set<Attempt>();
    let room = maxProgressInFlight - inFlight;
    for (const attempt of this.#withNewProgress) {
      if (room <= 0) break;
      room -= attempt.progress?.length ?? 0;
      withProgress.add(attempt);
      this.#withNewProgress.delete(attempt);
    }
    for (const attempt of scope === "progress" ? withProgress : this.#running.values()) {
      if (!attempt.isStale) messages.push({ type: "heartbeat", ...attempt.usage(withProgress.has(attempt)) });
    }
    if (this.#withNewProgress.size > 0) this.#progress.ringBy(performance.now() + progressDelayMs);
  }

  progressed(attempt: Attempt): void {
    this.#withNewProgress.add(attempt);
    this.#progress.ringBy(performance.now() + progressDelayMs);
  }

  stuck({ job }: Attempt, reason: StopCode): void {
    const { logger, onStuck, onChange } = this.#options;
    const stuck = { id: job.jobId, name: job.name, tenant: job.tenant, attempt: job.attempt, reason };
    logger.error(stuck, "A handler ignores its signal and cannot be stopped without process isolation");
    // The callback may be async, and its own failure must not take the other attempts' deadlines with it.
    (async () => onStuck?.(stuck))().catch((error) =>
      logger.error({ error: messageOf(error) }, "onStuck failed"),
    );
    onChange();
  }

  logged({ job }: Attempt, lines: LoggedLines): void {
    this.#options.logs.add(job, lines);
  }

  asked({ job }: Attempt, call: string, answered: (answer: string) => void): void {
    this.#options.steps.ask(job, call, answered);
  }

  ended(attempt: Attempt, outcome: Outcome): void {
    if (attempt.hasAsked) this.#options.steps.forget(attempt.job);
    if (attempt.hasLogged) this.#options.logs.whenStored(attempt.job, () => this.#remove(attempt, outcome));
    else this.#remove(attempt, outcome);
  }

  #remove(attempt: Attempt, outcome: Outcome): void {
    this.#running.delete(keyOf(attempt.job));
    if (attempt.progress || attempt.spentUnits) this.#withNewProgress.delete(attempt);
    this.#options.onEnd(attempt, outcome);
  }

  close(): void {
    this.#deadlines.clear();
    this.#progress.clear();
    this.#options.logs.close();
    this.#options.offers.close();
  }

  #enforce(): void {
    const now = performance.now();
    let next = Number.POSITIVE_INFINITY;
    for (const attempt of this.#running.values()) {
      attempt.enforce(now, this.killAfterMs);
      next = Math.min(next, attempt.dueAt);
    }
    this.#deadlines.ringBy(next);
  }

  #reportProgress(): void {
    if (this.#withNewProgress.size > 0) this.#options.onProgress();
  }
}

/** Heartbeats for the attempts with new progress, for all, or for all with the progress that a stream may have lost. */
export type Beat = "progress" | "all" | "resume";

interface AttemptsOptions {
  runner: Runner;
  logger: Logger;
  logs: LogSender;
  offers: Offers;
  steps: StepSender;
  onStuck: ((job: StuckJob) => void) | undefined;
  onEnd(attempt: Attempt, outcome: Outcome): void;
  onProgress(): void;
  onChange(): void;
}

/** An attempt whose handler goes on in this process although it had to stop. */
export interface StuckJob {
  id: string;
  name: string;
  tenant: string;
  attempt: number;
  reason: StopCode;
}

/** Progress does not wait for the next heartbeat, and a tight loop of it costs four writes a second. */
const progressDelayMs = 250;
/** Heartbeats wait behind progress, on the link and in rounds. */
const maxProgressInFlight = 128 * 1024;

/** Building and hashing a new string is much of what a quick job costs, so a first attempt goes by its job's id alone. */
const keyOf = ({ jobId, attempt }: AttemptRef) => (attempt === 1 ? jobId : `${attempt}\0${jobId}`);
