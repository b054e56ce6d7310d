import type { Assignment, AttemptUsage, GiveWayMode, Outcome, SpentUnits } from "@evenkeel/core";
import { leaseTimings } from "@evenkeel/core/kit";
import { failure, timedOut } from "../handlers/failure.js";
import type { StopCode } from "../handlers/stop-reason.js";
import type { Finished } from "../link/result-size.js";
import type { LoggedLines } from "../logs/log-tail.js";
import type { Run, Runner, RunObserver } from "./runner.js";

/** A running attempt and its deadlines. Instants are `performance.now()`. */
export class Attempt implements RunObserver {
  readonly job: Assignment;
  stopCode: StopCode | undefined;
  progress: string | undefined;
  spentUnits: readonly SpentUnits[] | undefined;
  hasLogged = false;
  hasStepped = false;
  /** It has used a step, a spawn or a wait. */
  hasAsked = false;
  hasEnded = false;
  /** Another worker may have the job, so nothing more is reported. */
  isStale = false;
  /** It ignored its signal, and was killed or reported as stuck. */
  #isForced = false;
  readonly #owner: AttemptOwner;
  readonly #run: Run;
  readonly #startedAt: number;
  #endedAt: number | undefined;
  #lease: Lease;
  #isRenewable = true;
  #stoppedAt = Number.POSITIVE_INFINITY;
  #forceAt = Number.POSITIVE_INFINITY;
  /** It is kept apart from `stopCode`, since such an attempt keeps its lease and its timeout, and is never stuck. */
  #preemptedUntil: number | undefined;

  constructor(job: Assignment, lease: Lease, now: number, runner: Runner, owner: AttemptOwner) {
    this.job = job;
    this.#lease = lease;
    this.#startedAt = now;
    this.#owner = owner;
    this.#run = runner.run(job, this, lease.killAt);
  }

  /** When `enforce` next has something to do. */
  get dueAt(): number {
    if (this.#isForced || this.hasEnded) return Number.POSITIVE_INFINITY;
    if (!this.stopCode) {
      const timeoutAt = this.#startedAt + this.job.timeoutMs;
      return Math.min(this.#lease.selfKillAt, timeoutAt, this.#preemptedUntil ?? timeoutAt);
    }
    // A process that wakes from a freeze finds every deadline passed, and its handlers get a moment to obey.
    return Math.max(Math.min(this.#forceAt, this.#lease.killAt), this.#stoppedAt + leastNoticeMs);
  }

  get isStuck(): boolean {
    return this.#isForced && !this.#run.kill;
  }

  get hasLostLease(): boolean {
    return this.isStale || performance.now() >= this.#lease.killAt;
  }

  enforce(now: number, killAfterMs: number): void {
    if (now < this.dueAt) return;
    if (!this.stopCode && now < (this.#preemptedUntil ?? Number.POSITIVE_INFINITY)) {
      const isTimeout = this.#startedAt + this.job.timeoutMs <= this.#lease.selfKillAt;
      this.stop(isTimeout ? "timeout" : "lease_lost", killAfterMs);
      return;
    }
    // A handler that only waits for a step to be stored has ignored nothing, so it gets a moment to obey.
    if (this.#run.giveUpCalls?.()) {
      this.#stoppedAt = now;
      return;
    }
    this.#isForced = true;
    if (this.#run.kill) this.#run.kill();
    else if (this.stopCode) this.#owner.stuck(this, this.stopCode);
  }

  stop(code: StopCode, killAfterMs: number): void {
    // An attempt that has ended may still wait for its log lines, while its child process runs another job.
    if (this.hasEnded) return;
    const now = performance.now();
    if (code === "timeout") this.#isRenewable = false;
    // Where the only force is to give up on the whole process, it waits for as long as the lease is safe.
    if (this.#run.kill || this.isStale || code === "shutdown") {
      this.#forceAt = Math.min(this.#forceAt, now + killAfterMs);
    }
    if (this.stopCode) return;
    this.stopCode = code;
    this.#stoppedAt = now;
    this.#run.stop(code);
  }

  /** With no `mode`, it takes back a request for the next step. */
  giveWay(mode: GiveWayMode | undefined, killAfterMs: number): void {
    if (this.hasEnded || this.stopCode || this.#preemptedUntil !== undefined) return;
    if (mode === "at_once" && this.job.preemptible) {
      this.#preemptedUntil = this.#run.kill ? performance.now() + killAfterMs : Number.POSITIVE_INFINITY;
      this.#run.stop("preempted");
    } else if (this.hasStepped) this.#run.giveWayAtStep?.(mode === "at_step");
  }

  renew(lease: Lease): void {
    if (performance.now() >= this.#startedAt + this.job.timeoutMs) this.#isRenewable = false;
    if (!this.#isRenewable || this.isStale || lease.selfKillAt <= this.#lease.selfKillAt) return;
    this.#lease = lease;
    if (!this.hasEnded) this.#run.renew?.(lease.killAt);
  }

  usage(withProgress: boolean): AttemptUsage {
    const { jobId, attempt } = this.job;
    const usage: AttemptUsage = {
      jobId,
      attempt,
      slotMs: (this.#endedAt ?? performance.now()) - this.#startedAt,
    };
    if (this.#run.cpuMs !== undefined) usage.cpuMs = this.#run.cpuMs;
    if (withProgress && this.progress !== undefined) usage.progress = this.progress;
    if (this.spentUnits) usage.spent = this.spentUnits;
    return usage;
  }

  /** Field by field, since every job pays for this and a spread costs several times as much. */
  finished(outcome: Outcome): Finished {
    const { jobId, attempt, slotMs, cpuMs, progress, spent } = this.usage(true);
    return { type: "finished", jobId, attempt, slotMs, cpuMs, progress, spent, outcome };
  }

  progressed(json: string): void {
    if (json === this.progress) return;
    this.progress = json;
    this.#owner.progressed(this);
  }

  /** Like progress, it does not wait for the next heartbeat: other jobs start, or do not, because of it. */
  spent(units: readonly SpentUnits[]): void {
    this.spentUnits = units;
    this.#owner.progressed(this);
  }

  logged(lines: LoggedLines): void {
    this.hasLogged = true;
    this.#owner.logged(this, lines);
  }

  stepped(): void {
    this.hasStepped = true;
    this.#owner.stepped(this);
  }

  asked(call: string, answered: (answer: string) => void): void {
    if (this.hasEnded) return;
    this.hasAsked = true;
    this.#owner.asked(this, call, answered);
  }

  ended(outcome: Outcome): void {
    this.hasEnded = true;
    if (this.hasLogged) this.#endedAt = performance.now();
    const code = this.stopCode ?? (this.#preemptedUntil === undefined ? undefined : "preempted");
    this.#owner.ended(this, code ? afterStop(outcome, code, this.job) : outcome);
  }
}

export interface AttemptOwner {
  progressed(attempt: Attempt): void;
  logged(attempt: Attempt, lines: LoggedLines): void;
  stepped(attempt: Attempt): void;
  asked(attempt: Attempt, call: string, answered: (answer: string) => void): void;
  stuck(attempt: Attempt, code: StopCode): void;
  ended(attempt: Attempt, outcome: Outcome): void;
}

export interface Lease {
  /** The signal aborts. */
  selfKillAt: number;
  /** Force follows, halfway from there to the lease's expiry. */
  killAt: number;
}

/** Counts from the send, not the reply: the lease was renewed somewhere in between. */
export function leaseFrom(sentAt: number, leaseMs: number): Lease {
  const { selfKillMs } = leaseTimings(leaseMs);
  return { selfKillAt: sentAt + selfKillMs, killAt: sentAt + (selfKillMs + leaseMs) / 2 };
}

const leastNoticeMs = 20;

/** A handler that fails after it was asked to stop has failed because of that, whatever it threw. */
function afterStop(outcome: Outcome, code: StopCode, job: Assignment): Outcome {
  if (outcome.type === "failed" && outcome.kind === "oom") return outcome;
  if (code === "timeout") return timedOut(job);
  if (outcome.type !== "failed" || outcome.invalidOutput) return outcome;
  if (code === "lease_lost") return lostLease;
  if (code === "preempted") return { type: "returned", preempted: true };
  return { type: code === "cancelled" ? "cancelled" : "returned" };
}

export const lostLease = failure(
  "LeaseLost",
  "The worker stopped the job because it could not renew its lease.",
  "lost",
);
