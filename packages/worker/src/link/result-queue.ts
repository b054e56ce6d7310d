import type { AttemptRef, UpMessage } from "@evenkeel/core";
import { bytesOf, type Finished } from "./result-size.js";

/** What one tenant may send before the next has its turn. A longer output goes in parts of this size. */
const turnBytes = 32 * 1024;
/** A longer gap between two signs of movement is an outage, for which no tenant is charged. */
const maxStepMs = 1_000;

interface Result {
  finished: Finished;
  tenant: string;
  bytes: number;
  /** The queue's clock when the result joined it. */
  joinedMs: number;
  /** Frees the job's slot. Undefined once it has been called. */
  release: (() => void) | undefined;
}

/** What `take` gives for one frame. */
export interface Batch {
  messages: UpMessage[];
  bytes: number;
  /** The whole size of the results that it ends. */
  resultBytes: number;
  ended: Result[];
}

/**
 * The results that are not small, from their job's end to their Ack. Tenants take turns to send them. A result keeps
 * its job's slot until it has gone, and that time is slot time. This bounds the worker's memory, and makes a tenant
 * pay for the link, so that it cannot fill every slot with results that wait.
 */
export class ResultQueue {
  /** How many have been acknowledged. */
  delivered = 0;
  /** By tenant, in the order of their turns. */
  readonly #waiting = new Map<string, Result[]>();
  #sent: { frame: number; result: Result }[] = [];
  /** The one output that is going in parts. Its result is the first of its tenant's. */
  #transfer: { result: Result; output: Buffer; offset: number } | undefined;
  /** Counts only the time in which the link was moving results. */
  #clockMs = 0;
  #movedAt = 0;

  get hasWaiting(): boolean {
    return this.#waiting.size > 0;
  }

  /** Those that wait, and those that have no Ack yet. */
  get all(): Finished[] {
    return this.#unacknowledged().map(({ finished }) => finished);
  }

  add(finished: Finished, tenant: string, release: () => void): void {
    if (!this.hasWaiting) this.#movedAt = performance.now();
    this.#lineOf(tenant).push({
      finished,
      tenant,
      bytes: bytesOf(finished),
      joinedMs: this.#clockMs,
      release,
    });
  }

  /** The link has delivered something. */
  moved(): void {
    const now = performance.now();
    this.#clockMs += Math.min(now - this.#movedAt, maxStepMs);
    this.#movedAt = now;
  }

  /** A result needs its lease renewed like a job that runs, while it waits here and while it waits for its commit. */
  heartbeats(messages: UpMessage[]): void {
    for (const result of this.#unacknowledged()) {
      const { jobId, attempt, cpuMs } = result.finished;
      messages.push({
        type: "heartbeat",
        jobId,
        attempt,
        slotMs: this.#slotMsOf(result),
        cpuMs,
        hasEnded: true,
      });
    }
  }

  /** Takes about `room` bytes, or a little more. Without `mayCut`, a result goes whole whatever its size. */
  take(room: number, mayCut: boolean): Batch {
    const batch: Batch = { messages: [], bytes: 0, resultBytes: 0, ended: [] };
    // A tenant whose next output must wait for another's parts keeps its place at the front, and is passed by.
    for (let hasMoved = true; hasMoved; ) {
      hasMoved = false;
      for (const [tenant, line] of [...this.#waiting]) {
        if (batch.bytes >= room) return batch;
        if (!this.#takeTurn(line, batch, mayCut)) continue;
        hasMoved = true;
        this.#waiting.delete(tenant);
        if (line.length > 0) this.#waiting.set(tenant, line);
      }
    }
    return batch;
  }

  sent(frame: number, { ended }: Batch): void {
    for (const result of ended) this.#sent.push({ frame, result });
  }

  acknowledged(frame: number): void {
    const before = this.#sent.length;
    if (before > 0) this.#sent = this.#sent.filter((each) => each.frame > frame);
    this.delivered += before - this.#sent.length;
  }

  /** The attempt is not this worker's any more, perhaps because an earlier stream did deliver its result. */
  drop(ref: AttemptRef): void {
    for (const [tenant, line] of this.#waiting) {
      const index = line.findIndex(({ finished }) => isSame(finished, ref));
      const [result] = index === -1 ? [] : line.splice(index, 1);
      if (!result) continue;
      if (line.length === 0) this.#waiting.delete(tenant);
      if (this.#transfer?.result === result) this.#transfer = undefined;
      this.#release(result);
    }
  }

  /** The stream is gone, so what it had not acknowledged waits again. */
  requeue(): void {
    for (const { result } of this.#sent.splice(0)) this.#lineOf(result.tenant).push(result);
  }

  /** On a new stream, an output goes on from what that dispatcher has kept of it, or else starts again. */
  resume(kept: (AttemptRef & { bytes: number }) | undefined): void {
    this.#transfer = undefined;
    const result = kept && this.#allWaiting().find(({ finished }) => isSame(finished, kept));
    if (!result) return;
    const line = this.#lineOf(result.tenant);
    line.unshift(...line.splice(line.indexOf(result), 1));
    this.#transfer = { result, output: Buffer.from(outputOf(result)), offset: kept.bytes };
  }

  /** Gives up on the results that wait, as far as their slots go. */
  close(): void {
    for (const result of this.#allWaiting()) this.#release(result);
  }

  /** False when the tenant could send nothing. */
  #takeTurn(line: Result[], batch: Batch, mayCut: boolean): boolean {
    const before = batch.bytes;
    const count = batch.messages.length;
    for (let result = line[0]; result && batch.bytes - before < turnBytes; result = line[0]) {
      const hasParts = mayCut && result.bytes > turnBytes && result.finished.outcome.type === "succeeded";
      if (!hasParts) batch.bytes += result.bytes;
      else if (!this.#takePart(result, batch)) break;
      line.shift();
      result.finished.slotMs = this.#slotMsOf(result);
      const { finished } = result;
      batch.messages.push(hasParts ? { ...finished, outcome: { type: "succeeded" }, hasParts } : finished);
      batch.resultBytes += result.bytes;
      batch.ended.push(result);
      this.#release(result);
    }
    return batch.messages.length > count;
  }

  /** True when the whole output has gone. */
  #takePart(result: Result, batch: Batch): boolean {
    this.#transfer ??= { result, output: Buffer.from(outputOf(result)), offset: 0 };
    const transfer = this.#transfer;
    if (transfer.result !== result) return false;
    const { jobId, attempt } = result.finished;
    const { output, offset } = transfer;
    const data = output.subarray(offset, offset + turnBytes);
    batch.messages.push({ type: "part", jobId, attempt, offset, data });
    batch.bytes += data.length;
    transfer.offset += data.length;
    if (transfer.offset < output.length) return false;
    this.#transfer = undefined;
    return true;
  }

  #slotMsOf({ finished, joinedMs, release }: Result): number {
    return finished.slotMs + (release ? this.#clockMs - joinedMs : 0);
  }

  #release(result: Result): void {
    const { release } = result;
    result.release = undefined;
    release?.();
  }

  #lineOf(tenant: string): Result[] {
    const line = this.#waiting.get(tenant) ?? [];
    this.#waiting.set(tenant, line);
    return line;
  }

  #unacknowledged(): Result[] {
    return [...this.#sent.map(({ result }) => result), ...this.#allWaiting()];
  }

  #allWaiting(): Result[] {
    return [...this.#waiting.values()].flat();
  }
}

const isSame = (a: AttemptRef, b: AttemptRef) => a.jobId === b.jobId && a.attempt === b.attempt;

const outputOf = ({ finished: { outcome } }: Result) =>
  (outcome.type === "succeeded" && outcome.output) || "";
