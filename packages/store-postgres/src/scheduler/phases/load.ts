import { chooseDue, type DueTurn } from "@evenkeel/core/internal";
import { type HasWorker, type Job, likelyLanes } from "@evenkeel/core/scheduling";
import type { OpenTransaction } from "../../database/database.js";
import { Drift } from "../heal/drift.js";
import { readArrivals } from "../load/arrivals.js";
import { readBasics, readTime } from "../load/basics.js";
import { addFirstJobs } from "../load/first-jobs.js";
import { readJobs } from "../load/job-rows.js";
import { addJobs, notLoaded } from "../load/jobs.js";
import { loadPermits } from "../load/keys.js";
import { readHeld, readWorkerSizes } from "../load/leases.js";
import { firstPages, readNextShares, takeNextShares } from "../load/next-shares.js";
import { addQueues, readQueues } from "../load/queues.js";
import { readSurvey, type Survey } from "../load/survey.js";
import { takeLock, takeLockAssuming } from "../lock.js";
import type { Memory } from "../memory.js";
import type { MergedRequest } from "../merged-request.js";
import { type Books, type Journal, type Workspace, workspaceOf } from "../workspace.js";

/** All that a round needs before it plans. The planner asks for the rest. */
export interface Loaded {
  workspace: Workspace;
  /** Undefined when the one that was read ahead has not arrived, and is left to a later round. */
  survey: Survey | undefined;
  due: DueTurn[];
  /** The running jobs of the workers that resume. */
  leased: Job[];
  hasWorker: HasWorker;
}

export interface LoadOptions {
  /** Plan from memory, and have the database check it along with the writes. See `Memory.mayTrust`. */
  trusts: boolean;
  journal?: Journal;
}

/** Takes the lock, and reads what the ledger lacks. With a trusted ledger that is usually nothing, and nothing is awaited. */
export async function load(
  tx: OpenTransaction,
  memory: Memory,
  request: MergedRequest,
  options: LoadOptions,
): Promise<Loaded> {
  const { reports, resumes, credits } = request;
  memory.useConnection(tx.connection);
  const kept = memory.booksFor(request.meter);
  const ranOutOfMemory = reports.some(({ outcome }) => outcome?.type === "failed" && outcome.kind === "oom");
  const reportedIds = reports.map((report) => report.jobId);
  const [{ books, survey }, reported, queueRows, nextShares, held, hasWorker] = await Promise.all([
    options.trusts && kept ? trust(tx, memory, request, kept) : look(tx, memory, request, kept),
    readJobs(tx, notLoaded(reportedIds, kept?.ledger)),
    readQueues(
      tx,
      credits.flatMap((credit) => credit.queues),
      kept?.ledger,
    ),
    readNextShares(tx, kept ? [] : firstPages(credits)),
    readHeld(
      tx,
      resumes.map((resume) => resume.workerId),
    ),
    ranOutOfMemory ? readWorkerSizes(tx, request.onDemand) : () => false,
  ]);
  // Those reads left out what the kept ledger had, and it has turned out to be out of date.
  if (!books) return load(tx, memory, request, options);

  const workspace = workspaceOf(tx, books, options.journal);
  const { ledger } = workspace;
  addQueues(ledger, queueRows);
  const due = chooseDue(survey?.timers.tenants ?? [], ledger.nowMs, request.maxIntake);
  const heldIds = held.map(({ jobId }) => jobId);
  const likely = kept ? [] : [...likelyLanes(ledger, credits)];
  const [others] = await Promise.all([
    readJobs(tx, notLoaded([...due.flatMap(({ ids }) => ids), ...heldIds], ledger)),
    loadPermits(tx, ledger, survey?.timers.keys ?? []),
    addJobs(
      workspace,
      [...reported, ...(survey?.arrived.jobs ?? [])],
      [
        ...likely.flatMap(([lane, count]) => takeNextShares(lane, nextShares, count + 1)),
        ...due.map(({ tenant }) => tenant),
      ],
    ),
  ]);
  await addJobs(workspace, others);
  // Enough of these would fill their tenant's part of every round, and its timer would never move on.
  const orphaned = due
    .filter(({ ids }) => ids.some((id) => !ledger.jobs.has(id)))
    .map(({ tenant }) => tenant);
  if (orphaned.length > 0) throw new Drift("A scheduled job has a state and no row in jobs.", orphaned);
  if (survey) {
    await addFirstJobs(workspace, survey.firstJobs);
    memory.position = survey.arrived.next;
  }
  return { workspace, survey, due, leased: heldIds.flatMap((id) => ledger.jobs.get(id) ?? []), hasWorker };
}

function trust(tx: OpenTransaction, memory: Memory, request: MergedRequest, books: Books) {
  const { ledger, state } = books;
  const { offsetMs, nowMs } = memory.clock;
  ledger.nowMs = Math.max(ledger.nowMs, nowMs);
  takeLockAssuming(tx, { ...state, offsetMs, nowMs: ledger.nowMs });
  memory.oweSurvey(request.maxLagMs);
  return { books, survey: memory.takeSurvey() };
}

/** Waits for the lock and a fresh survey. It gives no books if those that were kept are out of date. */
async function look(tx: OpenTransaction, memory: Memory, request: MergedRequest, kept: Books | undefined) {
  const intake = { random: memory.options.random, most: request.maxIntake };
  // Arrivals that were chosen earlier are chosen again, so that a newcomer is among them.
  const from = { ...memory.beginSurvey(), wanted: [] };
  const [state, survey, known] = await Promise.all([
    takeLock(tx),
    readSurvey(tx, from, intake),
    kept ? readTime(tx).then((time) => ({ ...time, books: kept })) : readBasics(tx),
  ]);
  const isConfirmed = memory.confirm(state, known);
  if (kept && !isConfirmed) return { books: undefined, survey };
  memory.noteSurvey(from, survey);
  // In a flood, the first reads only list arrivals to choose from.
  for (let reads = 1; reads < 3 && survey.arrived.more && survey.arrived.taken.length === 0; reads++) {
    survey.arrived = await readArrivals(tx, survey.arrived.next, intake);
  }
  const books = "books" in known ? known.books : memory.open(state, known, request.meter);
  books.ledger.nowMs = known.nowMs;
  return { books, survey };
}
