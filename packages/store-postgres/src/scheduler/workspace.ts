import { randomUUID } from "node:crypto";
import type { Meter } from "@evenkeel/core";
import { type Change, type Job, Ledger } from "@evenkeel/core/scheduling";
import type { OpenTransaction } from "../database/database.js";
import { type Basics, readBasics } from "./load/basics.js";
import { type SchedulerState, takeLock } from "./lock.js";

/** A ledger and its place in the database's history. It stays true for as long as nobody else writes. */
export interface Books {
  readonly id: string;
  readonly ledger: Ledger;
  /** As the database will have it once all that has been sent is committed. */
  readonly state: Omit<SchedulerState, "lastSeq">;
  /** The jobs that were loaded or written since the ledger was last trimmed. */
  readonly recent: Job[];
}

/** One transaction under the scheduler lock, with the ledger that it reads into and writes from. */
export interface Workspace extends Books {
  readonly tx: OpenTransaction;
  /** The keys for which this transaction has woken a job. */
  readonly wokenKeys: Set<string>;
  /** A share can run that could not before, which other replicas' idle workers should hear of. */
  hasNewlyRunnable: boolean;
  /** It has submitted jobs or nudges of its own, which a later round must take in. The commit may first tell. */
  hasSubmitted: boolean;
  /** It has asked a running child to stop, which that child's dispatcher should hear of. */
  hasAskedToStop: boolean;
  /** Kept only where a refused statement is to be traced to its job. */
  readonly journal: Journal | undefined;
}

/** What a transaction wrote of each job, as it was at the time. */
export interface Journal {
  flushes: Job[][];
  changes: Change[];
}

export interface BookOptions {
  meter: Meter | undefined;
  random: () => number;
}

export function newBooks({ lastSeq, ...state }: SchedulerState, basics: Basics, options: BookOptions): Books {
  const { meter = "slot", random } = options;
  const { nowMs, hasStoppedClock, tiers, typePauses } = basics;
  const ledger = new Ledger({ nowMs, hasStoppedClock, tiers, typePauses, meter, lastSeq, random });
  for (const total of basics.totals ?? [])
    ledger.tierTotals.set(total.name, { ...total, loadedTo: -Infinity });
  for (const tenant of basics.crowded) ledger.crowded.add(tenant);
  for (const key of basics.keysOnOffer) ledger.keysOnOffer.add(key);
  return { id: randomUUID(), ledger, state, recent: [] };
}

export function workspaceOf(
  tx: OpenTransaction,
  { id, ledger, state, recent }: Books,
  journal?: Journal,
): Workspace {
  return {
    id,
    ledger,
    state,
    recent,
    tx,
    wokenKeys: new Set(),
    hasNewlyRunnable: false,
    hasSubmitted: false,
    hasAskedToStop: false,
    journal,
  };
}

/** Takes the lock, and begins with an empty ledger. */
export async function openWorkspace(
  tx: OpenTransaction,
  options: BookOptions,
  journal?: Journal,
): Promise<Workspace> {
  const [state, basics] = await Promise.all([takeLock(tx), readBasics(tx)]);
  return workspaceOf(tx, newBooks(state, basics, options), journal);
}
