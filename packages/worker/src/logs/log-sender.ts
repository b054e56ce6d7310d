import type { Assignment, Logger, NewLogLine, UpMessage } from "@evenkeel/core";
import { emptyChunkBytes, isHeard } from "@evenkeel/core/internal";
import { Alarm } from "../attempts/alarm.js";
import { type LoggedLines, LogTail } from "./log-tail.js";

/** The most that waits at the dispatcher to be stored. */
const windowBytes = 512 * 1024;
/** Past this, as in an outage, lines are only counted. */
const maxWaitingBytes = 32 * 1024 * 1024;
const maxWaitingAttempts = 50_000;
/** Lines that are written close together share a row. */
const gatherMs = 100;
/** How long the end of an attempt waits for its lines. */
const patienceMs = 1_000;

/** Takes attempts' lines to the dispatcher, and keeps each until it is stored. */
export class LogSender {
  readonly #logger: Logger;
  readonly #wake: () => void;
  readonly #logs = new WeakMap<Assignment, AttemptLog>();
  /** Those with unsent lines, in the order of their turns. */
  readonly #unsent = new Set<AttemptLog>();
  #unsentBytes = 0;
  /** Oldest first. The first `#sent` of them are on this stream. */
  readonly #unanswered: { message: LogMessage; bytes: number; log: AttemptLog }[] = [];
  #unansweredBytes = 0;
  #sent = 0;
  readonly #ending = new Set<AttemptLog>();
  readonly #gathering: Alarm;
  readonly #patience = new Alarm(() => this.#stopWaiting());
  #isKept = true;
  /** The store has been slow to answer, so no attempt waits for it until it has. */
  #isBehind = false;

  constructor(logger: Logger, wake: () => void) {
    this.#logger = logger;
    this.#wake = wake;
    this.#gathering = new Alarm(wake);
  }

  welcomed(keepsLogs: boolean): void {
    this.#isKept = keepsLogs;
    this.#sent = 0;
  }

  add(job: Assignment, logged: LoggedLines): void {
    for (const line of logged.lines) this.#print(job, line);
    if (!this.#isKept || this.#unsent.size >= maxWaitingAttempts) return;
    let log = this.#logs.get(job);
    if (!log) {
      log = { jobId: job.jobId, attempt: job.attempt, tail: new LogTail(), through: 0, unanswered: 0 };
      this.#logs.set(job, log);
    }
    const { tail } = log;
    const hasRoom = this.#unsentBytes < maxWaitingBytes;
    const before = tail.bytes;
    tail.add(hasRoom ? logged : { lines: [], dropped: logged.dropped + logged.lines.length });
    this.#unsentBytes += tail.bytes - before;
    if (this.#unsent.size === 0) this.#gathering.ringBy(performance.now() + gatherMs);
    this.#unsent.add(log);
  }

  /**
   * Calls `end` once the attempt's lines are stored, so that whoever sees the job finish can read them all. Only this
   * attempt waits, and not for long.
   */
  whenStored(job: Assignment, end: () => void): void {
    const log = this.#logs.get(job);
    if (!log || isStored(log) || this.#isBehind || !this.#isKept) {
      end();
      return;
    }
    log.end = end;
    log.giveUpAt = performance.now() + patienceMs;
    this.#ending.add(log);
    this.#patience.ringBy(log.giveUpAt);
    this.#wake();
  }

  /** The next lines to send. Attempts take turns, a chunk at a time. */
  take(link: { room: number }): { messages: UpMessage[]; bytes: number } | undefined {
    if (!this.#isKept || (this.#unsent.size === 0 && this.#sent === this.#unanswered.length))
      return undefined;
    for (const log of this.#unsent) {
      if (this.#unansweredBytes >= windowBytes) break;
      this.#takeChunk(log);
      this.#unsent.delete(log);
      if (!log.tail.isEmpty) this.#unsent.add(log);
    }
    const { room } = link;
    const batch = { messages: [] as UpMessage[], bytes: 0 };
    for (const { message, bytes } of this.#unanswered.slice(this.#sent)) {
      if (batch.bytes >= room) break;
      batch.messages.push(message);
      batch.bytes += bytes;
    }
    this.#sent += batch.messages.length;
    return batch.bytes > 0 ? batch : undefined;
  }

  answered(count: number): void {
    this.#isBehind = false;
    const answered = this.#unanswered.splice(0, Math.min(count, this.#sent));
    this.#sent -= answered.length;
    for (const { log, bytes } of answered) {
      this.#unansweredBytes -= bytes;
      log.unanswered -= 1;
      if (isStored(log)) this.#release(log);
    }
    if (this.#unsent.size > 0 || this.#sent < this.#unanswered.length) this.#wake();
  }

  close(): void {
    this.#gathering.clear();
    this.#patience.clear();
  }

  #takeChunk(log: AttemptLog): void {
    const { jobId, attempt, tail } = log;
    const before = tail.bytes;
    const { lines, dropped } = tail.take();
    const lineBytes = before - tail.bytes;
    this.#unsentBytes -= lineBytes;
    log.through += dropped + lines.length;
    log.unanswered += 1;
    const message: LogMessage = { type: "log", jobId, attempt, lines, dropped, through: log.through };
    const bytes = emptyChunkBytes + lineBytes;
    this.#unanswered.push({ message, bytes, log });
    this.#unansweredBytes += bytes;
  }

  #stopWaiting(): void {
    for (const log of this.#ending) {
      const { giveUpAt = 0 } = log;
      if (giveUpAt > performance.now()) {
        this.#patience.ringBy(giveUpAt);
        return;
      }
      this.#isBehind = true;
      this.#release(log);
    }
  }

  #release(log: AttemptLog): void {
    if (this.#ending.delete(log)) log.end?.();
  }

  #print({ jobId: id, name, tenant, attempt }: Assignment, { level, message, fieldsJson }: NewLogLine): void {
    if (!isHeard(this.#logger, level)) return;
    try {
      // The handler's fields have a key of their own, so that none can pass for the job's or the logger's.
      const fields: unknown = fieldsJson && JSON.parse(fieldsJson);
      this.#logger[level]({ id, name, tenant, attempt, fields }, message);
    } catch {
      // A logger that throws must not fail the job.
    }
  }
}

type LogMessage = Extract<UpMessage, { type: "log" }>;

interface AttemptLog {
  jobId: string;
  attempt: number;
  tail: LogTail;
  through: number;
  /** Chunks that have left the tail and are not stored yet. */
  unanswered: number;
  end?: () => void;
  giveUpAt?: number;
}

const isStored = (log: AttemptLog) => log.unanswered === 0 && log.tail.isEmpty;
