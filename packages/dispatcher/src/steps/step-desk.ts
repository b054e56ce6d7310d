import { type AttemptRef, EvenkeelError } from "@evenkeel/core";
import { maxCallLength, type StepCall } from "@evenkeel/core/internal";
import { checkInteger, invalid, messageOf } from "@evenkeel/core/kit";
import { checkAttempt } from "../sessions/message-checks.js";
import type { Session } from "../sessions/session.js";
import type { Settings } from "../settings.js";
import { answerCall, type CallPiece, type Reply, readCall } from "./answer-call.js";
import { AnswerQueue } from "./answer-queue.js";

const MiB = 1024 * 1024;
/** What one stream may have unanswered: the longest call, and more than our worker sends beside it. */
const maxStreamLength = maxCallLength + 32 * MiB;
const maxStreamCalls = 50_000;
/** Past this for all streams together, a call in pieces is answered with `unavailable`, and comes again. */
const maxTotalLength = 256 * MiB;
/** Reads and spawns take a connection each, and a read's answer may be large. So few of them run at once. */
const bulkyAtOnce = 3;

interface Call extends AttemptRef {
  id: number;
  /** Undefined once its pieces have been given up. */
  text: string | undefined;
  length: number;
  isWhole: boolean;
}

interface Stream {
  calls: Map<number, Call>;
  length: number;
  answers: AnswerQueue;
}

/** Serves workers' step calls beside the rounds. Any replica can, since the store fences each write by its lease. */
export class StepDesk {
  readonly #streams = new Map<Session, Stream>();
  /** Bulky calls that wait, by stream, in the order of their turns. */
  readonly #bulky = new Map<Stream, (() => Promise<void>)[]>();
  #runningBulky = 0;
  #length = 0;

  constructor(
    private readonly settings: Pick<Settings, "store" | "definitions" | "logger">,
    private readonly onSpawn: () => void,
  ) {}

  /** Throws when the worker has broken the protocol. */
  add(session: Session, piece: CallPiece): void {
    const id = checkInteger(piece.call, "call", 0, Number.MAX_SAFE_INTEGER);
    if (typeof piece.text !== "string") throw invalid("text", "a string", piece.text);
    const stream = this.#streams.get(session) ?? this.#open(session);
    const call = stream.calls.get(id) ?? { id, ...checkAttempt(piece), text: "", length: 0, isWhole: false };
    if (call.isWhole) throw invalid("call", "a number that is not waiting for its answer", id);
    stream.calls.set(id, call);
    if (call.text !== undefined) call.text += piece.text;
    this.#resize(stream, call, call.text?.length ?? 0);
    if (
      call.length > maxCallLength ||
      stream.length > maxStreamLength ||
      stream.calls.size > maxStreamCalls
    ) {
      throw new EvenkeelError("too_large", "The stream has too many step calls that wait for their answers.");
    }
    if (!piece.continued) this.#serve(session, stream, call);
    else if (this.#length > maxTotalLength) {
      call.text = undefined;
      this.#resize(stream, call, 0);
    }
  }

  /** The worker sends again all that has no answer. */
  closed(session: Session): void {
    const stream = this.#streams.get(session);
    if (!stream) return;
    this.#streams.delete(session);
    this.#bulky.delete(stream);
    for (const call of stream.calls.values()) this.#resize(stream, call, 0);
    stream.answers.close();
  }

  #open(session: Session): Stream {
    const stream = {
      calls: new Map(),
      length: 0,
      answers: new AnswerQueue(session, () => this.#startBulky()),
    };
    this.#streams.set(session, stream);
    return stream;
  }

  #resize(stream: Stream, call: Call, length: number): void {
    stream.length += length - call.length;
    this.#length += length - call.length;
    call.length = length;
  }

  #serve(session: Session, stream: Stream, call: Call): void {
    const { text, jobId, attempt } = call;
    call.isWhole = true;
    call.text = undefined;
    const answer = (reply: Reply) => {
      stream.calls.delete(call.id);
      this.#resize(stream, call, 0);
      const code = "error" in reply && reply.error.code;
      if (code === "stale")
        session.tell({ type: "reject", message: "The lease has ended.", stale: { jobId, attempt } });
      else if (code === "cancelled") session.tell({ type: "cancel", jobId, attempt, reason: "cancelled" });
      stream.answers.add(call.id, JSON.stringify(reply));
    };
    let request: StepCall;
    try {
      if (text === undefined)
        throw new EvenkeelError("unavailable", "The dispatcher holds too many large steps.");
      request = readCall(text);
    } catch (error) {
      answer(this.#refusal(error));
      return;
    }
    const run = () =>
      this.#reply({ jobId, attempt, workerId: session.worker?.workerId ?? "" }, request).then(answer);
    if (request.type === "put" && request.step.kind !== "spawn") {
      void run();
      return;
    }
    const line = this.#bulky.get(stream) ?? [];
    line.push(run);
    this.#bulky.set(stream, line);
    this.#startBulky();
  }

  #startBulky(): void {
    for (const [stream, line] of this.#bulky) {
      if (this.#runningBulky === bulkyAtOnce) return;
      if (stream.answers.isFull) continue;
      const run = line.shift();
      this.#bulky.delete(stream);
      if (line.length > 0) this.#bulky.set(stream, line);
      this.#runningBulky += 1;
      void run?.().then(() => {
        this.#runningBulky -= 1;
        this.#startBulky();
      });
    }
  }

  async #reply(attempt: AttemptRef & { workerId: string }, call: StepCall): Promise<Reply> {
    const { steps } = this.settings.store;
    try {
      if (!steps) throw new EvenkeelError("invalid_config", "The dispatcher's store has no steps.");
      const reply = await answerCall(this.settings, steps, attempt, call);
      if (call.type === "put" && call.step.kind === "spawn") this.onSpawn();
      return reply;
    } catch (error) {
      return this.#refusal(error);
    }
  }

  #refusal(error: unknown): Reply {
    if (error instanceof EvenkeelError)
      return { error: { code: error.code, message: error.message, field: error.field } };
    this.settings.logger.error({ error: messageOf(error) }, "a step call failed");
    return { error: { code: "internal", message: "The dispatcher could not serve it. Its log says why." } };
  }
}
