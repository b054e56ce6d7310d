import type { Meter } from "@evenkeel/core";
import { lanesFor, trimIdleShares, trimLedger } from "@evenkeel/core/internal";
import type { Account } from "@evenkeel/core/scheduling";
import { Clock } from "./clock.js";
import { type IntakePosition, intakeStart } from "./load/arrivals.js";
import type { Basics, Time } from "./load/basics.js";
import { hasNews, type Survey } from "./load/survey.js";
import type { SchedulerState } from "./lock.js";
import type { MergedRequest } from "./merged-request.js";
import { type Books, newBooks } from "./workspace.js";

export interface MemoryOptions {
  /** The most ready jobs, and the most tenants or queues, that a ledger keeps between rounds. */
  maxReady: number;
  maxTenants: number;
  /** This process's own steady clock. */
  elapsed(): number;
  random(): number;
}

export const usualMemory: MemoryOptions = {
  maxReady: 25_000,
  maxTenants: 2_000,
  elapsed: () => performance.now(),
  random: Math.random,
};

/** A ledger this old is loaded afresh, and intake scans from the start, which finds whatever either has missed. */
const maxAgeMs = 30_000;
const maxJobs = 50_000;
const surveyGapMs = 30;
/** A plan that another process outdates is wasted, and PostgreSQL logs its failure. So trust is earned back slowly. */
const roundsBeforeTrust = 3;

/**
 * What a replica keeps between rounds. It only saves reads and waits: the lock's version confirms all of it, and
 * anything unexpected makes the replica forget it.
 */
export class Memory {
  books: Books | undefined;
  position: IntakePosition = intakeStart;
  /** When a timer next runs out, as far as is known. */
  wakeAtMs = Infinity;
  readonly clock: Clock;
  #openedAt = 0;
  #scannedAtMs = -Infinity;
  #surveyedAt = -Infinity;
  /** By when the next survey must begin, for the requests that have been served without one. */
  #surveyOwedAt = Infinity;
  /** A survey that was read ahead, and that no round has used yet. It is empty while it is on its way. */
  #ahead: { survey?: Survey } | undefined;
  #lastState: Books["state"] | undefined;
  /** Rounds since another process was last seen to have written. */
  #quietRounds = Infinity;
  #connection: object | undefined;

  constructor(readonly options: MemoryOptions) {
    this.clock = new Clock(options.elapsed);
  }

  /** The books, unless they are likely to be out of date. */
  booksFor(meter: Meter = "slot"): Books | undefined {
    const isYoung = this.options.elapsed() - this.#openedAt < maxAgeMs;
    return isYoung && this.#quietRounds > 0 && this.books?.ledger.meter === meter ? this.books : undefined;
  }

  /** Whether a round may plan from memory alone. One that has only credits, and knows of no job for them, had better look. */
  mayTrust({ meter, maxLagMs, reports, credits }: MergedRequest): boolean {
    const ledger = this.booksFor(meter)?.ledger;
    if (!ledger || this.#quietRounds < roundsBeforeTrust) return false;
    // However long rounds take, a survey that is on its way is as fresh as any could be.
    const lagMs = this.#ahead && !this.#ahead.survey ? 0 : this.options.elapsed() - this.#surveyedAt;
    if (lagMs >= maxLagMs) return false;
    if (reports.length > 0 || credits.length === 0 || this.hasNewsAhead) return true;
    return credits.some((credit) =>
      lanesFor(ledger, credit).some((lane) => lane.shares.some((share) => share.runnable)),
    );
  }

  /** Another connection may reach another server, so all that came through the one before is forgotten. */
  useConnection(connection: object): void {
    if (this.#connection !== connection) this.forget();
    this.#connection = connection;
  }

  /** Whether the books that this replica last used are still true, now that it holds the lock. */
  confirm(state: SchedulerState, time: Time): boolean {
    const last = this.#lastState;
    const isSame = last?.version === state.version && last.writtenBy === state.writtenBy;
    this.#quietRounds = isSame || !last ? this.#quietRounds + 1 : 0;
    const hasMoved = time.offsetMs !== this.clock.offsetMs || time.nowMs < this.clock.nowMs - 1_000;
    if (hasMoved) this.clock.reset(time.offsetMs);
    this.clock.note(time.nowMs);
    return isSame;
  }

  open(state: SchedulerState, basics: Basics, meter: Meter | undefined): Books {
    this.books = newBooks(state, basics, { meter, random: this.options.random });
    this.#lastState = this.books.state;
    this.#openedAt = this.options.elapsed();
    return this.books;
  }

  /** Notes a round that has planned without looking, and so may have missed the very job that it was called for. */
  oweSurvey(withinMs: number): void {
    this.#surveyOwedAt = Math.min(this.#surveyOwedAt, this.options.elapsed() + withinMs);
  }

  get surveyOwedInMs(): number {
    return this.#surveyOwedAt - this.options.elapsed();
  }

  /** A survey costs about a fifth of a small round, so rounds that follow each other closely skip it while nothing is new. */
  get isSurveyWorthwhile(): boolean {
    const hasLeftovers = this.position.afterTenant !== null || this.position.wanted.length > 0;
    const isDue = this.surveyOwedInMs <= surveyGapMs || this.wakeAtMs <= this.clock.nowMs || this.isScanDue;
    return hasLeftovers || isDue || this.options.elapsed() - this.#surveyedAt >= surveyGapMs;
  }

  /** Where the next survey begins. It replaces any that was read ahead. */
  beginSurvey(): IntakePosition {
    this.#ahead = undefined;
    this.#surveyOwedAt = Infinity;
    if (this.isScanDue) this.position = { ...this.position, cursor: intakeStart.cursor };
    return this.position;
  }

  /** An arrival that was copied from another server has a transaction id that the cursor may have passed long ago. */
  get isScanDue(): boolean {
    return this.clock.nowMs - this.#scannedAtMs >= maxAgeMs;
  }

  /** Notes a survey that began at `from`, as it arrives. */
  noteSurvey(from: IntakePosition, { timers }: Survey): void {
    this.#surveyedAt = this.options.elapsed();
    this.clock.note(timers.nowMs);
    this.wakeAtMs = timers.nextAtMs ?? Infinity;
    if (from.cursor === intakeStart.cursor) this.#scannedAtMs = timers.nowMs;
  }

  /** Until a survey that was read ahead is used, nothing may leave the ledger, and no other may be read ahead. */
  get hasSurveyAhead(): boolean {
    return this.#ahead !== undefined;
  }

  get hasNewsAhead(): boolean {
    return this.#ahead?.survey !== undefined && hasNews(this.#ahead.survey);
  }

  async readAhead(read: (from: IntakePosition) => Promise<Survey>): Promise<void> {
    const from = this.beginSurvey();
    const ahead: { survey?: Survey } = {};
    this.#ahead = ahead;
    ahead.survey = await read(from);
    if (this.#ahead === ahead) this.noteSurvey(from, ahead.survey);
  }

  /** The survey that was read ahead, if it has arrived. */
  takeSurvey(): Survey | undefined {
    const survey = this.#ahead?.survey;
    if (survey) this.#ahead = undefined;
    return survey;
  }

  /** Keeps the books within their bounds. All that they have changed must have been sent. */
  trim({ ledger, recent }: Books, changed: Iterable<Account>): void {
    const { maxReady, maxTenants } = this.options;
    trimLedger(ledger, recent, maxReady);
    recent.length = 0;
    for (const account of changed) trimIdleShares(account);
    const isCrowded =
      Math.max(ledger.accounts.size, ledger.queues.size) > maxTenants || ledger.jobs.size > maxJobs;
    if (isCrowded) this.books = undefined;
  }

  /** This process has written under the lock by another route. */
  outdate(): void {
    this.#quietRounds = 0;
  }

  forget(): void {
    this.books = this.#ahead = undefined;
    this.position = intakeStart;
    this.clock.reset(this.clock.offsetMs);
  }
}
