import { keysOf } from "@evenkeel/core/internal";
import { messageOf } from "@evenkeel/core/kit";
import { intake, type Job } from "@evenkeel/core/scheduling";
import { listOf } from "../../database/arrays.js";
import { type OpenTransaction, sqlState, statement } from "../../database/database.js";
import { isRefusal } from "../../database/failures.js";
import { loadJobs } from "../load/jobs.js";
import { takeLock } from "../lock.js";
import { save } from "../phases/save.js";
import { notesOf } from "../stored-job.js";
import { type Journal, openWorkspace } from "../workspace.js";
import { checkAtOnce, type Refused, type Transact } from "./refusals.js";

const addKeys = statement(`
  insert into evenkeel.permits (key, held) select unnest($1::text::text[]), 1
  on conflict (key) do update set held = greatest(permits.held, 1)
`);

const rewriteOthers = statement(`
  with other as materialized (
    select ctid as row, tenant, queue, size from evenkeel.shares
    where tenant <> all($1::text::text[]) and (backlog > 0 or running > 0) limit 1
  ),
  share as (update evenkeel.shares set running = running where ctid = (select row from other)),
  lane as (update evenkeel.lanes set running = running where (queue, size) = (select queue, size from other))
  update evenkeel.tenants set running = running where id = (select tenant from other)
`);

/**
 * The jobs whose own rows pass, but that need a row which the database refuses: their tenant's, their queue's or a key's.
 * Jobs that need the same rows are tried and named together, and nothing is committed.
 * It rejects when the rows of another tenant with jobs are refused in the same way, since no round could pass anyway.
 */
export async function findUnwelcome(transact: Transact, { flushes }: Journal): Promise<Refused[]> {
  const groups = new Map<string, Job[]>();
  for (const job of flushes.flat()) {
    const keys = keysOf(job).map(({ key }) => key);
    if (notesOf(job).storedState !== null && !(keys.length > 0 && isStarting(job))) continue;
    const { account, lane } = job.share;
    const rows = JSON.stringify([account.id, lane.queue, lane.size, keys]);
    const group = groups.get(rows) ?? [];
    group.push(job);
    groups.set(rows, group);
  }

  /** The groups `beside` are known to pass, and are tried along with the suspects. */
  async function search(suspects: readonly Job[][], beside: readonly Job[][] = []): Promise<Refused[]> {
    const refusal = await refusalOf(transact((tx) => tryRows(tx, [...beside, ...suspects].flat())));
    if (!refusal) return [];
    const half = suspects.length >> 1;
    if (half === 0) {
      const ids = new Set(suspects.flat().map(({ id }) => id));
      return [
        { ids: [...ids], tenant: suspects[0]?.[0]?.share.account.id ?? "", refusal: messageOf(refusal) },
      ];
    }
    const [first, second] = [suspects.slice(0, half), suspects.slice(half)];
    const found = [...(await search(first, beside)), ...(await search(second, beside))];
    // A rule on a count can refuse together what it takes in halves.
    return found.length > 0 ? found : search(second, [...beside, ...first]);
  }

  const refused = groups.size > 0 ? await search([...groups.values()]) : [];
  if (refused.length === 0) return refused;
  const refusal = await refusalOf(
    transact(async (tx) => {
      await takeLock(tx);
      tx.discard();
      tx.send(checkAtOnce);
      tx.send(rewriteOthers, [listOf(refused.map(({ tenant }) => tenant))]);
    }),
  );
  if (refusal && refused.some((jobs) => jobs.refusal === messageOf(refusal))) throw refusal;
  return refused;
}

const isStarting = (job: Job) => job.state === "running" && notesOf(job).storedState !== "running";

async function tryRows(tx: OpenTransaction, suspects: readonly Job[]): Promise<void> {
  const workspace = await openWorkspace(tx, { meter: undefined, random: Math.random });
  tx.discard();
  tx.send(checkAtOnce);
  const jobs = await loadJobs(
    workspace,
    suspects.map(({ id }) => id),
  );
  for (const job of jobs) if (job.state === null) intake(workspace.ledger, job);
  save(workspace);
  tx.send(addKeys, [listOf(new Set(jobs.flatMap(keysOf).map(({ key }) => key)))]);
}

async function refusalOf(transaction: Promise<void>): Promise<unknown> {
  try {
    return await transaction;
  } catch (error) {
    if (!isRefusal(sqlState(error))) throw error;
    return error;
  }
}
