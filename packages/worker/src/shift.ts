import { hostname } from "node:os";
import {
  type AttemptRef,
  type GiveWayMode,
  type Governor,
  type Hello,
  limits,
  type Outcome,
  type UpMessage,
  type WorkerEndpoint,
} from "@evenkeel/core";
import { withFailure } from "@evenkeel/core/internal";
import { Alarm } from "./attempts/alarm.js";
import { type Attempt, leaseFrom } from "./attempts/attempt.js";
import { Attempts, type Beat } from "./attempts/attempts.js";
import { Offers } from "./attempts/offers.js";
import type { Runner } from "./attempts/runner.js";
import { FixedSlots } from "./credits/fixed-slots.js";
import { JobSupply } from "./credits/job-supply.js";
import { ReservedSlots } from "./credits/reserved-slots.js";
import type { Slots } from "./credits/slots.js";
import { UnreservedSlots } from "./credits/unreserved-slots.js";
import { Link, type LinkListener } from "./link/link.js";
import { isSmall } from "./link/result-size.js";
import type { Assign, Timings } from "./link/stream.js";
import { LogSender } from "./logs/log-sender.js";
import type { Settings } from "./options.js";
import { StepSender } from "./steps/step-sender.js";

/** A worker from one start to its stop: it ties the link, the slots and the running attempts together. */
export class Shift implements LinkListener {
  readonly link: Link;
  readonly attempts: Attempts;
  readonly slots: Slots;
  readonly steps = new StepSender(() => this.link.flushSoon());
  readonly #id: string;
  readonly #settings: Settings;
  readonly #supply: JobSupply;
  readonly #logs: LogSender;
  readonly #offers: Offers;
  #beat: Beat | undefined;
  #heartbeatMs = 0;
  #hasWarnedOfPrefetch = false;
  #hasWarnedOfWeights = false;
  readonly #waiters = new Set<() => void>();

  constructor(id: string, settings: Settings, { endpoint, runner, budget }: Equipment) {
    this.#id = id;
    this.#settings = settings;
    this.link = new Link({ endpoint, silence: settings.silence, logger: settings.logger }, this);
    const wake = () => this.link.flushSoon();
    runner.onIdle = wake;
    if (typeof budget === "number") this.slots = new FixedSlots(budget);
    else this.slots = new (budget.tryReserve ? ReservedSlots : UnreservedSlots)(budget, { id }, wake);
    this.#logs = new LogSender(settings.logger, wake);
    this.#offers = new Offers(wake);
    this.attempts = new Attempts({
      offers: this.#offers,
      logs: this.#logs,
      steps: this.steps,
      runner,
      logger: settings.logger,
      onStuck: settings.onStuck,
      onEnd: (attempt, outcome) => this.#ended(attempt, outcome),
      onProgress: () => {
        this.#beat ??= "progress";
        wake();
      },
      onChange: () => this.changed(),
    });
    const { slots, attempts, link } = this;
    this.#supply = new JobSupply({ slots, runner, attempts, link }, settings.prefetch);
  }

  get heartbeatMs(): number {
    return this.#heartbeatMs;
  }

  /** Takes no more jobs. Heartbeats go on. */
  drain(): void {
    this.#offers.drain(this.attempts.all);
    this.#supply.drain();
  }

  /** Resolves when `condition` holds, or after `timeoutMs`. */
  until(condition: () => boolean, timeoutMs = Number.POSITIVE_INFINITY): Promise<void> {
    return new Promise((resolve) => {
      const check = () => condition() && end();
      const alarm = new Alarm(() => end());
      const end = () => {
        alarm.clear();
        this.#waiters.delete(check);
        resolve();
      };
      alarm.ringBy(performance.now() + timeoutMs);
      this.#waiters.add(check);
      check();
    });
  }

  changed(): void {
    for (const check of this.#waiters) check();
  }

  hello(session: number): Hello {
    const { size, queues } = this.#settings;
    const held = this.attempts.all
      .filter(({ isStale }) => !isStale)
      .map(({ job }) => ({ jobId: job.jobId, attempt: job.attempt }));
    const slots = Math.min(this.slots.size, limits.creditsPerWorker);
    return {
      type: "hello",
      workerId: this.#id,
      session,
      size,
      queues,
      held,
      slots,
      host: hostname(),
      pid: process.pid,
      queueWeights: this.#settings.queueWeights,
      wantsPrefetch: this.#settings.prefetch > 0 || undefined,
      wantsPacing: true,
      wantsLogs: true,
      canGiveWay: true,
      wantsSteps: true,
    };
  }

  welcomed({
    heartbeatMs,
    canPrefetch = false,
    keepsLogs = false,
    keepsSteps = false,
    weighsQueues,
    takesOffers,
  }: Timings): void {
    this.#logs.welcomed(keepsLogs);
    this.#offers.welcomed(takesOffers === true, this.attempts.all);
    this.steps.welcomed(keepsSteps);
    this.#heartbeatMs = heartbeatMs;
    this.attempts.killAfterMs = this.#settings.killAfterMs ?? Math.min(heartbeatMs, 5_000);
    this.#beat = "resume";
    const { prefetch, queues, queueWeights, logger } = this.#settings;
    if (queueWeights && !weighsQueues && !this.#hasWarnedOfWeights) {
      this.#hasWarnedOfWeights = true;
      logger.warn(
        { queues },
        "The dispatcher knows no queueWeights, so the heaviest queue always goes first. Upgrade it",
      );
    }
    this.#supply.welcomed(heartbeatMs, canPrefetch && prefetch > 0);
    if (prefetch > 0 && !canPrefetch && !this.#hasWarnedOfPrefetch) {
      this.#hasWarnedOfPrefetch = true;
      logger.warn(
        { prefetch },
        "The dispatcher or its store cannot prefetch, so the worker runs without. Upgrade it",
      );
    }
  }

  fill(messages: UpMessage[], isBeat: boolean): void {
    const beat = isBeat && this.#beat !== "resume" ? "all" : this.#beat;
    this.#beat = undefined;
    this.attempts.announce(messages);
    this.#offers.fill(messages);
    if (beat) this.attempts.heartbeats(messages, beat, this.link.progressInFlight);
    this.#supply.fill(messages);
    this.steps.fill(messages);
  }

  logs(link: { room: number }) {
    return this.#logs.take(link);
  }

  logged(count: number): void {
    this.#logs.answered(count);
  }

  assigned({ job, leaseMs, prefetched }: Assign, sentAt: number): void {
    if (!this.attempts.find(job)) this.#supply.assigned(job, leaseFrom(sentAt, leaseMs), prefetched === true);
  }

  answered(ms: number): void {
    this.#supply.answered(ms);
  }

  renewed(ref: AttemptRef, sentAt: number, leaseMs: number): void {
    this.attempts.find(ref)?.renew(leaseFrom(sentAt, leaseMs));
  }

  cancelled(ref: AttemptRef, reason: "cancelled" | "timeout"): void {
    const attempt = this.attempts.find(ref);
    if (attempt) this.attempts.stop(attempt, reason);
    else this.#supply.drop(ref);
  }

  askedToGiveWay(ref: AttemptRef, mode: GiveWayMode | undefined): void {
    this.attempts.giveWay(ref, mode);
  }

  rejected(ref: AttemptRef): void {
    const attempt = this.attempts.find(ref);
    if (!attempt) this.#supply.drop(ref);
    if (!attempt || attempt.isStale) return;
    attempt.isStale = true;
    this.#settings.logger.warn({ id: ref.jobId, attempt: ref.attempt }, "A running job's lease has expired");
    this.attempts.stop(attempt, "lease_lost");
  }

  withdrawn(): void {
    this.slots.withdrawn();
    this.link.flushSoon();
  }

  disconnected(): void {
    this.#supply.disconnected();
  }

  #ended(attempt: Attempt, outcome: Outcome): void {
    const finished = attempt.finished(outcome);
    const { job, isStale } = attempt;
    if (isStale || isSmall(finished)) {
      if (isStale) this.link.flushSoon();
      else this.link.report(finished);
      this.#supply.free(job, finished.slotMs);
      this.#supply.startHeld();
    } else this.link.enqueue(finished, job.tenant, () => this.#supply.free(job, finished.slotMs));
    if (outcome.type === "failed") {
      const { jobId: id, name, tenant } = attempt.job;
      const fields = {
        id,
        name,
        tenant,
        attempt: attempt.job.attempt,
        kind: outcome.kind,
        error: outcome.name,
      };
      this.#settings.logger.info(withFailure(fields, outcome), "A job's attempt failed");
    }
  }
}

interface Equipment {
  endpoint: WorkerEndpoint;
  runner: Runner;
  /** A fixed number of slots, or a running governor. */
  budget: number | Governor;
}
