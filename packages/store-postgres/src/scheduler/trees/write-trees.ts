import type { Arrival } from "@evenkeel/core/internal";
import { arrayOf, listOf } from "../../database/arrays.js";
import { type Statement, statement, type Value, writingCall } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import type { Workspace } from "../workspace.js";

// No round reads a tree's counts or waits for an answer about them. It adds its changes to what is stored, and the same
// statements nudge each job that could now go on. The next round takes the nudge, and only then loads that job.

interface Nudged {
  nudged: number;
}

/** Nudges the jobs of a query that has the columns `tenant` and `job_id`. */
const nudging = (jobs: string) =>
  `select evenkeel.nudge(array_agg(tenant), array_agg(job_id)) as nudged from (${jobs}) jobs`;

const clearWaits = statement("delete from evenkeel.waits where job_id = any($1::text::uuid[])");

const clearUnoffered = statement(
  "delete from evenkeel.waits where job_id = any($1::text::uuid[]) and is_offered is not true",
);

// What a job waits for may have happened since its attempt looked, and nobody will say so again.
const addWaits = statement<Nudged>(`
  with added as (
    insert into evenkeel.waits (job_id, tenant, place, kind, name, count, fail_fast)
    select * from unnest(
      $1::text::uuid[], $2::text::text[], $3::text::bigint[], $4::text::text[], $5::text::text[], $6::text::integer[],
      $7::text::boolean[]
    ) returning tenant, job_id, waits as wait
  )
  ${nudging("select distinct tenant, job_id from added where evenkeel.is_over(wait)")}`);

const beginCascades = writingCall<Nudged>(
  "select evenkeel.begin_cascades($1::text::text[], $2::text::uuid[], $3::text::text[]) as nudged",
);

const addTallies = statement(`
  update evenkeel.groups g
  set succeeded = g.succeeded + u.succeeded, failed = g.failed + u.failed, cancelled = g.cancelled + u.cancelled
  from unnest($1::text::uuid[], $2::text::text[], $3::text::bigint[], $4::text::bigint[], $5::text::bigint[])
    u (job_id, name, succeeded, failed, cancelled)
  where g.ctid = (select ctid from evenkeel.groups where job_id = u.job_id and name = u.name)`);

// A retry stops at a child that is still being cancelled, so the end of any child may let it go on.
const nudgeParents = writingCall<Nudged>(
  nudging(`
    select distinct tenant, job_id from unnest($1::text::uuid[], $2::text::text[], $3::text::text[]) u (job_id, name, tenant)
    where case when u.name = '' then (select action = 'retry' from evenkeel.cascades where job_id = u.job_id)
      else (select evenkeel.is_over(w) from evenkeel.waits w where job_id = u.job_id and kind = 'join' and name = u.name) end`),
);

const offerRoom = writingCall<Nudged>(
  nudging("select tenant, job_id from unnest($1::text::text[]) tenant, evenkeel.offer_room(tenant) job_id"),
);

/** Sends what the transaction has done to trees and waits, if anything. */
export function writeTrees(workspace: Workspace): void {
  const { tx, ledger } = workspace;
  const { trees } = ledger;
  if (trees.isEmpty) return;
  if (trees.waits.size > 0) tx.send(clearWaits, [arrayOf(trees.waits.keys(), (job) => job.id)]);
  const waits = [...trees.waits].flatMap(([job, each]) => each.map((wait) => ({ job, ...wait })));
  if (waits.length > 0) {
    sendNudging(workspace, addWaits, [
      arrayOf(waits, ({ job }) => job.id),
      arrayOf(waits, ({ job }) => job.share.account.id),
      arrayOf(waits, ({ job }) => job.intakeSeq),
      arrayOf(waits, (wait) => wait.kind),
      arrayOf(waits, (wait) => wait.name),
      arrayOf(waits, (wait) => (wait.kind === "spawn" ? wait.count : undefined)),
      arrayOf(waits, (wait) => wait.failFast === true),
    ]);
  }
  if (trees.resumed.size > 0) tx.send(clearUnoffered, [arrayOf(trees.resumed, (job) => job.id)]);
  if (trees.cascades.size > 0) {
    sendNudging(workspace, beginCascades, [
      arrayOf(trees.cascades.keys(), (job) => job.share.account.id),
      arrayOf(trees.cascades.keys(), (job) => job.id),
      listOf(trees.cascades.values()),
    ]);
  }
  if (trees.tallies.size > 0) {
    const tallies = [...trees.tallies.values()];
    const groups = [arrayOf(tallies, (tally) => tally.parentId), arrayOf(tallies, (tally) => tally.group)];
    tx.send(addTallies, [
      ...groups,
      arrayOf(tallies, (tally) => tally.succeeded),
      arrayOf(tallies, (tally) => tally.failed),
      arrayOf(tallies, (tally) => tally.cancelled),
    ]);
    sendNudging(workspace, nudgeParents, [...groups, arrayOf(tallies, (tally) => tally.tenant)]);
  }
  trees.clear();
}

/** Offers room in the backlogs that the transaction may have shortened. Their tenants must have been written. */
export function offerFreedRoom(workspace: Workspace, taken: readonly Arrival[]): void {
  const { crowded, dirty } = workspace.ledger;
  if (crowded.size === 0) return;
  const changed = [...dirty.accounts].map(({ id }) => id).concat(taken.map(({ tenant }) => tenant));
  offerRoomIn(workspace, new Set(changed.filter((tenant) => crowded.has(tenant))));
}

export function offerRoomIn(workspace: Workspace, tenants: ReadonlySet<string>): void {
  if (tenants.size > 0) sendNudging(workspace, offerRoom, [listOf(tenants)]);
}

function sendNudging(workspace: Workspace, write: Statement<Nudged>, values: Value[]): void {
  workspace.tx.send(write, values, (rows) => {
    workspace.hasSubmitted ||= only(rows).nudged > 0;
  });
}
