import type { GiveWayStore, Wakeups } from "@evenkeel/core";
import { chooseWhoGivesWay, isBehindClock, Shortages, shortShares } from "@evenkeel/core/internal";
import { type Database, type OpenTransaction, statement } from "../database/database.js";
import { only, useIndexes } from "../database/indexed.js";
import { Drift } from "../scheduler/heal/drift.js";
import { readBasics } from "../scheduler/load/basics.js";
import { addFirstJobs, readFirstJobs } from "../scheduler/load/first-jobs.js";
import { newBooks, type Workspace, workspaceOf } from "../scheduler/workspace.js";
import { attemptsOf, loadSlots, loadWorkers } from "./load-scene.js";
import {
  type Decision,
  type OfferRow,
  readOffers,
  refillMs,
  tidyOffers,
  writeOffers,
  writeRequests,
} from "./offers.js";

// One snapshot stands in for the scheduler lock, so rounds never wait for this and their ledger stays true.
const oneSnapshot = statement("set transaction isolation level repeatable read, read only");
const state = statement<{ version: number; lastSeq: number }>(`
  select o.version, s.last_seq as "lastSeq" from evenkeel.offers_state o, evenkeel.scheduler_state s where o.id = 1 and s.id = 1
`);

type Choice = { changes: Decision["changes"]; nextDueMs: number | null };

export function createGivingWay(database: Database, wakeups: Wakeups): GiveWayStore {
  let shortages = new Shortages();

  async function choose(workspace: Workspace, offers: OfferRow[], afterMs: number): Promise<Choice> {
    const { tx, ledger } = workspace;
    const workers = await loadWorkers(workspace, offers);
    const short = shortShares(ledger, workers);
    await addFirstJobs(workspace, await readFirstJobs(tx, short));
    const waits = [...shortages.look(ledger, short.keys())];
    const waiters = new Set(waits.flatMap(([share, waitedMs]) => (waitedMs >= afterMs ? share : [])));
    const longestMs = Math.max(...waits.map(([, waitedMs]) => (waitedMs < afterMs ? waitedMs : -Infinity)));
    const nextDueMs = longestMs === -Infinity ? null : afterMs - longestMs;
    // A signal cannot be taken back, but an attempt that has not reached its next step can be left alone.
    const revocable = offers.filter(({ asked, startedAtMs }) => asked === "at_step" && startedAtMs !== null);
    if (waiters.size === 0) return { changes: revocable.map(takenBack), nextDueMs };

    const lanes = new Set([...waiters].map(({ lane }) => lane));
    const behind = [...lanes].flatMap(({ shares }) =>
      shares.filter((share) => isBehindClock(share) && !short.has(share)),
    );
    await addFirstJobs(workspace, await readFirstJobs(tx, new Map(behind.map((share) => [share, 1]))));
    const slots = await loadSlots(workspace, offers, workers);
    const held = new Map(workers.map((worker) => [worker, attemptsOf(worker)]));
    for (const { worker } of slots.freed) held.set(worker, (held.get(worker) ?? 0) + 1);
    const { ask, needless } = chooseWhoGivesWay(ledger, { afterMs, workers, waiters, ...slots });
    const needlessIds = new Set(needless.map(({ job }) => job.id));
    const changes = [
      ...ask.map(({ job, mode, worker }) => ({
        jobId: job.id,
        attempt: job.attempt,
        mode,
        held: held.get(worker) ?? 0,
      })),
      ...revocable.filter(({ jobId }) => needlessIds.has(jobId)).map(takenBack),
    ];
    return { changes, nextDueMs };
  }

  async function look(tx: OpenTransaction, afterMs: number) {
    tx.send(oneSnapshot);
    tx.send(useIndexes);
    tx.discard();
    const [rows, basics, offers] = await Promise.all([tx.query(state), readBasics(tx), readOffers(tx)]);
    const { version, lastSeq } = only(rows);
    const { nowMs } = basics;
    const seen = { version, nowMs, offers, changes: [], nextDueMs: null };
    if (!offers.some(({ startedAtMs }) => startedAtMs !== null && nowMs - startedAtMs >= afterMs)) {
      shortages = new Shortages();
      return seen;
    }
    const scratch = { version: 0, writtenBy: "", lastSeq, lastEventId: 0 };
    const workspace = workspaceOf(tx, newBooks(scratch, basics, { meter: undefined, random: Math.random }));
    try {
      return { ...seen, ...(await choose(workspace, offers, afterMs)) };
    } catch (error) {
      // Rounds and the reaper mend the counts, and say so.
      if (error instanceof Drift) return seen;
      throw error;
    }
  }

  return {
    offer: (workers) => writeOffers(database, workers),
    async review(afterMs) {
      const seen = await database.transaction((tx) => look(tx, afterMs));
      let { offers } = seen;
      if (seen.changes.length > 0) {
        offers = await writeRequests(database, seen);
        // Their workers may be with other replicas.
        wakeups.publish("cancel");
      }
      if (offers.some(({ startedAtMs }) => startedAtMs === null)) await tidyOffers(database);
      return {
        requests: offers.flatMap(({ jobId, attempt, workerId, asked, startedAtMs }) =>
          asked && startedAtMs !== null ? { jobId, attempt, workerId, mode: asked } : [],
        ),
        nextDueMs: seen.nextDueMs,
        isAtRest: offers.every(({ endedAtMs }) => endedAtMs !== null && seen.nowMs - endedAtMs > refillMs),
      };
    },
  };
}

const takenBack = ({ jobId, attempt }: OfferRow) => ({ jobId, attempt, mode: null, held: null });
