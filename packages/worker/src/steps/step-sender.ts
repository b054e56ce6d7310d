import type { Assignment, UpMessage } from "@evenkeel/core";
import { pieceAt } from "@evenkeel/core/internal";

/** Each attempt may have one call of this length that skips the line. With one for each slot, they cannot clog a link. */
const smallLength = 1_024;
/** The most that waits at the dispatcher for its answer. One call that is longer may go beside it. */
const windowLength = 4 * 1024 * 1024;
/** What a call costs beside its text, so that the window bounds their number too. */
const overheadLength = 512;

interface Call {
  id: number;
  job: Assignment;
  text: string;
  /** How much of the text has gone on this stream. */
  offset: number;
  /** What it holds until its answer, once it has begun to go. */
  lane: "express" | "window" | "oversize" | undefined;
  answer: string;
  answered(text: string): void;
}

/** Takes attempts' step calls to the dispatcher. Each is kept until its answer, and goes again on a new stream. */
export class StepSender {
  readonly #calls = new Map<number, Call>();
  readonly #byJob = new Map<Assignment, { calls: Set<Call>; hasExpress: boolean }>();
  #express: Call[] = [];
  /** By tenant, in the order of their turns. Only the first of each line can be partly sent. */
  readonly #lines = new Map<string, Call[]>();
  #inWindow = 0;
  #hasOversize = false;
  #lastId = 0;
  #isSupported = true;

  constructor(private readonly wake: () => void) {}

  ask(job: Assignment, text: string, answered: (text: string) => void): void {
    if (!this.#isSupported) {
      queueMicrotask(() => answered(unsupported));
      return;
    }
    const call: Call = { id: ++this.#lastId, job, text, offset: 0, lane: undefined, answer: "", answered };
    this.#calls.set(call.id, call);
    const own = this.#byJob.get(job) ?? { calls: new Set(), hasExpress: false };
    this.#byJob.set(job, own);
    own.calls.add(call);
    this.#enqueue(call);
    this.wake();
  }

  welcomed(keepsSteps: boolean): void {
    this.#isSupported = keepsSteps;
    this.#express = [];
    this.#lines.clear();
    for (const call of this.#calls.values()) this.#free(call);
    for (const call of [...this.#calls.values()]) {
      if (!this.#byJob.has(call.job)) this.#calls.delete(call.id);
      else if (keepsSteps) this.#enqueue(Object.assign(call, { offset: 0, answer: "" }));
      else this.#finish(call, unsupported);
    }
  }

  /**
   * The attempt is over. A call that has begun to go still runs its course, since the dispatcher holds its pieces
   * until the last one.
   */
  forget(job: Assignment): void {
    for (const call of this.#byJob.get(job)?.calls ?? []) if (!call.lane) this.#calls.delete(call.id);
    this.#byJob.delete(job);
  }

  /** Adds the calls that need no room on the link to a frame that is about to go. */
  fill(messages: UpMessage[]): void {
    if (this.#express.length > 0) for (const call of this.#express.splice(0)) messages.push(nextPiece(call));
  }

  get hasWaiting(): boolean {
    return this.#lines.size > 0;
  }

  /** About `room` bytes of the other calls. Tenants take turns, a piece at a time. */
  take(room: number): { messages: UpMessage[]; bytes: number } | undefined {
    const batch = { messages: [] as UpMessage[], bytes: 0 };
    for (let hasMoved = true; hasMoved; ) {
      hasMoved = false;
      for (const [tenant, line] of [...this.#lines]) {
        if (batch.bytes >= room) return batch;
        while (line[0] && !this.#calls.has(line[0].id)) line.shift();
        const [call] = line;
        // A tenant whose call does not fit keeps its place at the front.
        if (call && !call.lane && !this.#admit(call)) continue;
        this.#lines.delete(tenant);
        if (!call) continue;
        const message = nextPiece(call);
        batch.messages.push(message);
        batch.bytes += overheadLength / 4 + Buffer.byteLength(message.text);
        if (!message.continued) line.shift();
        if (line.length > 0) this.#lines.set(tenant, line);
        hasMoved = true;
      }
    }
    return batch.bytes > 0 ? batch : undefined;
  }

  answered({ call: id, text, continued }: { call: number; text: string; continued?: boolean }): void {
    const call = this.#calls.get(id);
    if (!call) return;
    call.answer += text;
    if (continued) return;
    this.#finish(call, call.answer);
    if (this.hasWaiting) this.wake();
  }

  #enqueue(call: Call): void {
    const own = this.#byJob.get(call.job);
    if (own && !own.hasExpress && call.text.length <= smallLength) {
      own.hasExpress = true;
      call.lane = "express";
      this.#express.push(call);
      return;
    }
    const line = this.#lines.get(call.job.tenant);
    if (line) line.push(call);
    else this.#lines.set(call.job.tenant, [call]);
  }

  #admit(call: Call): boolean {
    if (call.text.length > windowLength) {
      if (this.#hasOversize) return false;
      this.#hasOversize = true;
      call.lane = "oversize";
      return true;
    }
    // The last call may overshoot the window. Otherwise small ones could keep a large one out for ever.
    if (this.#inWindow >= windowLength) return false;
    this.#inWindow += call.text.length + overheadLength;
    call.lane = "window";
    return true;
  }

  #finish(call: Call, answer: string): void {
    this.#free(call);
    this.#calls.delete(call.id);
    if (this.#byJob.get(call.job)?.calls.delete(call)) call.answered(answer);
  }

  #free(call: Call): void {
    const own = this.#byJob.get(call.job);
    if (call.lane === "express" && own) own.hasExpress = false;
    else if (call.lane === "oversize") this.#hasOversize = false;
    else if (call.lane === "window") this.#inWindow -= call.text.length + overheadLength;
    call.lane = undefined;
  }
}

function nextPiece(call: Call): Extract<UpMessage, { type: "step" }> {
  const text = pieceAt(call.text, call.offset);
  call.offset += text.length;
  const { jobId, attempt } = call.job;
  return { type: "step", call: call.id, jobId, attempt, text, continued: call.offset < call.text.length };
}

const unsupported = JSON.stringify({
  error: {
    code: "invalid_config",
    message: "The dispatcher or its store has no steps, children or waits. Upgrade it.",
  },
});
