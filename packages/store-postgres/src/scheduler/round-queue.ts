import type { RoundRequest, RoundResult, Wakeups } from "@evenkeel/core";
import { withoutRefused } from "@evenkeel/core/internal";
import { type Database, sqlState } from "../database/database.js";
import { isConnectionLoss } from "../database/failures.js";
import { isDrift } from "./heal/drift.js";
import type { Healer } from "./heal/healer.js";
import type { Refused } from "./heal/refusals.js";
import type { Memory } from "./memory.js";
import { countMergeable, type MergedRequest, merge, split } from "./merged-request.js";
import { type Outcome, runRound } from "./round.js";

interface Call {
  request: RoundRequest;
  resolve(result: RoundResult): void;
  reject(error: unknown): void;
}

/** One in the database and one being planned keep both busy. A third would only make each of them smaller. */
const maxInFlight = 2;

/** Serves calls in their order. Those that wait together share a round, and a round is planned while the last commits. */
export class RoundQueue {
  readonly #waiting: Call[] = [];
  #failed: { calls: Call[]; error: unknown }[] = [];
  #inFlight = 0;
  #isPlanning = false;

  constructor(
    private readonly context: { database: Database; wakeups: Wakeups },
    private readonly memory: Memory,
    private readonly healer: Healer,
  ) {}

  run(request: RoundRequest): Promise<RoundResult> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ request, resolve, reject });
      this.#serveNext();
    });
  }

  #serveNext(): void {
    if (this.#isPlanning || this.#inFlight === maxInFlight || this.#failed.length > 0) return;
    const calls = this.#waiting.slice(0, countMergeable(this.#waiting.map((call) => call.request)));
    if (calls.length === 0) return;
    const request = this.#merge(calls);
    const trusts = this.memory.mayTrust(request);
    // A round that overlaps must fail if the one before it does, and only a trusting one checks for that.
    if (this.#inFlight > 0 && !trusts) return;
    this.#waiting.splice(0, calls.length);
    void this.#serve(calls, request, trusts);
  }

  async #serve(calls: Call[], request: MergedRequest, trusts: boolean): Promise<void> {
    this.#inFlight += 1;
    this.#isPlanning = true;
    let isPlanned = false;
    try {
      const outcome = await this.context.database.transaction(
        async (tx) => {
          const outcome = await runRound(tx, this.memory, request, { trusts });
          isPlanned = true;
          this.#isPlanning = false;
          this.#serveNext();
          return outcome;
        },
        { reserved: true, overlaps: true },
      );
      this.#deliver(calls, await outcome());
    } catch (error) {
      this.#failed.push({ calls, error });
      if (!isPlanned) this.#isPlanning = false;
    }
    if (--this.#inFlight === 0 && this.#failed.length > 0) await this.#recover();
    this.#serveNext();
  }

  /** Runs the failed rounds again where that may help, one at a time and from an empty ledger. */
  async #recover(): Promise<void> {
    let hasRejected = false;
    for (const { calls, error } of this.#failed) {
      try {
        // A round must not overtake one that was rejected, which its callers will repeat.
        if (hasRejected || !mayPassNextTime(error)) throw error;
        this.#deliver(calls, await this.#serveWithCare(calls));
      } catch (error) {
        this.memory.forget();
        for (const call of calls) call.reject(error);
        hasRejected = true;
      }
    }
    this.#failed = [];
  }

  async #serveWithCare(calls: Call[]): Promise<Outcome> {
    const request = this.#merge(calls);
    const simplify = ({ ids, refusal }: Refused) => {
      const simpler = request.reports.map((report) =>
        ids.includes(report.jobId) ? withoutRefused(report, refusal) : undefined,
      );
      request.reports = request.reports.map((report, index) => simpler[index] ?? report);
      return simpler.some(Boolean);
    };
    const outcome = await this.healer.run({ reserved: true, simplify }, (tx, journal) => {
      this.memory.forget();
      return runRound(tx, this.memory, request, { trusts: false, journal });
    });
    return outcome();
  }

  #merge(calls: readonly Call[]): MergedRequest {
    const request = merge(calls.map((call) => call.request));
    return this.context.database.isEmbedded ? { ...request, maxLagMs: 0 } : request;
  }

  #deliver(calls: readonly Call[], outcome: Outcome): void {
    const { result, endedIds, hasEvents, hasNewlyRunnable, hasAskedToStop } = outcome;
    const parts = split(
      calls.map((call) => call.request),
      result,
      endedIds,
    );
    for (const [index, part] of parts.entries()) calls[index]?.resolve(part);
    if (hasEvents) this.context.wakeups.publish("events");
    if (hasNewlyRunnable) this.context.wakeups.publish("work");
    if (hasAskedToStop) this.context.wakeups.publish("cancel");
  }
}

/** The server answered, and nothing was committed. One that cannot be reached, or is read-only, is the caller's to wait for. */
function mayPassNextTime(error: unknown): boolean {
  if (isDrift(error)) return true;
  const state = sqlState(error);
  return state !== undefined && state !== "25006" && error instanceof Error && !isConnectionLoss(error.cause);
}
