import { type Assignment, type AttemptRef, limits, type UpMessage } from "@evenkeel/core";
import type { Lease } from "../attempts/attempt.js";
import type { Attempts } from "../attempts/attempts.js";
import type { Runner } from "../attempts/runner.js";
import type { Link } from "../link/link.js";
import { type HeldJob, Prefetch } from "./prefetch.js";
import type { Slots } from "./slots.js";

/** Held jobs that end at once follow each other in microtasks, which must not keep timers and frames waiting. */
const maxChainMs = 5;

/** Asks for jobs with credits, and starts each one that comes, holds it for a slot, or sends it back. */
export class JobSupply {
  readonly #parts: SupplyParts;
  readonly #prefetch: Prefetch;
  /** Unspent credits for free slots. None is offered while a job is held. */
  #slotCredits = 0;
  #heartbeatMs = 0;
  #canPrefetch = false;
  #isDraining = false;
  /** When the first held job since the last frame was started. */
  #chainedAt: number | undefined;

  constructor(parts: SupplyParts, prefetch: number) {
    this.#parts = parts;
    this.#prefetch = new Prefetch(prefetch, () => parts.link.flushSoon());
  }

  welcomed(heartbeatMs: number, canPrefetch: boolean): void {
    this.#heartbeatMs = heartbeatMs;
    this.#canPrefetch = canPrefetch;
  }

  /** Takes no more jobs, and sends back those that have not started. */
  drain(): void {
    this.#isDraining = true;
    for (const { job } of this.#prefetch.takeAll()) this.#sendBack(job);
    this.#parts.link.flushSoon();
  }

  /** Adds the change of credits to a frame that is about to go. */
  fill(messages: UpMessage[]): void {
    const { slots, runner, attempts, link } = this.#parts;
    const prefetch = this.#prefetch;
    const now = performance.now();
    this.#chainedAt = undefined;
    this.startHeld();
    this.#chainedAt = undefined;
    for (const { job } of prefetch.takeOverdue(now, this.#heartbeatMs)) this.#sendBack(job);

    runner.expect(this.#isDraining ? 0 : slots.spare);
    const room = this.#isDraining ? 0 : Math.max(0, limits.creditsPerWorker - attempts.size - prefetch.size);
    const forSlots = prefetch.size > 0 ? 0 : slots.adjust(Math.min(runner.idle, room));
    this.#slotCredits = Math.max(0, this.#slotCredits + forSlots);
    if (!this.#canPrefetch) {
      if (forSlots !== 0) messages.push({ type: "ready", credits: forSlots });
      return;
    }
    // The slots wait for the Ack of their withdrawal, so new prefetch credits must not cancel it out.
    const maxDepth = forSlots < 0 ? prefetch.depth : Number.POSITIVE_INFINITY;
    const ahead = prefetch.adjust(
      slots.size,
      Math.min(room - this.#slotCredits, maxDepth),
      now,
      () => link.isSettled,
    );
    if (forSlots !== 0 || ahead !== 0) {
      messages.push({ type: "ready", credits: forSlots + ahead, prefetch: prefetch.depth });
    }
  }

  assigned(job: Assignment, lease: Lease, isPrefetched: boolean): void {
    const { slots, link } = this.#parts;
    const now = performance.now();
    // Whichever credit the dispatcher spent, a job takes a free slot if there is one. The dispatcher counts likewise.
    const isForSlot = this.#slotCredits > 0;
    if (isForSlot) this.#slotCredits -= 1;
    else this.#prefetch.spend();
    // The dispatcher must soon hear whether a prefetched job has started, and a held one needs its alarm set.
    if (isPrefetched) link.flushSoon();
    if (isPrefetched && !isForSlot) {
      if (this.#isDraining || !this.#prefetch.hold({ job, lease, heldAt: now })) this.#sendBack(job);
      else this.startHeld();
    } else if (slots.take()) this.#start({ job, lease }, now);
    else this.#sendBack(job);
  }

  /** A job has left its slot. */
  free(job: Assignment, slotMs: number): void {
    this.#parts.slots.free();
    if (this.#canPrefetch) this.#prefetch.pace.ended(slotMs, job.input?.length ?? 0);
  }

  answered(ms: number): void {
    this.#prefetch.pace.answered(ms);
  }

  /** Gives up a job if it is still held. */
  drop(ref: AttemptRef): void {
    const held = this.#prefetch.take(ref);
    if (held) this.#sendBack(held.job);
  }

  disconnected(): void {
    this.#slotCredits = 0;
    this.#parts.slots.reset();
    this.#prefetch.reset();
  }

  /** Gives free slots to the held jobs. */
  startHeld(): void {
    const { slots, runner, link } = this.#parts;
    if (this.#prefetch.size === 0) return;
    const now = performance.now();
    this.#chainedAt ??= now;
    if (now - this.#chainedAt > maxChainMs) return;
    // The slot is asked for as if for a credit, which is spent on the spot and never sent.
    while (this.#prefetch.size > 0 && runner.idle > 0 && slots.adjust(1) > 0 && slots.take()) {
      const held = this.#prefetch.takeNext() as HeldJob;
      // `job.now()` counts on from this reading as if it were made at the start.
      if (held.job.nowMs !== undefined) held.job.nowMs += now - held.heldAt;
      this.#start(held, now);
      link.flushSoon();
    }
  }

  /** Starts a job in the slot that has been taken for it, if it still may. */
  #start({ job, lease }: Pick<HeldJob, "job" | "lease">, now: number): void {
    const { slots, runner, attempts } = this.#parts;
    // The lease must last until the next heartbeat, or the job would start only to be stopped.
    const isInTime = now + this.#heartbeatMs < lease.selfKillAt;
    if (isInTime && !this.#isDraining && runner.idle > 0) {
      attempts.start(job, lease, now);
      if (runner.idle === 0) runner.expect(slots.spare);
    } else {
      slots.free();
      this.#sendBack(job);
    }
  }

  #sendBack({ jobId, attempt }: Assignment): void {
    this.#parts.link.report({ type: "finished", jobId, attempt, slotMs: 0, outcome: { type: "returned" } });
  }
}

interface SupplyParts {
  slots: Slots;
  runner: Runner;
  attempts: Attempts;
  link: Link;
}
