import type { Credit } from "@evenkeel/core";
import {
  type Claim,
  type ClaimRecord,
  claimOf,
  claimsToRead,
  frontsToRead,
  isGlobalKey,
  keysToPassOn,
  type LineFront,
  mayWake,
  serveTurns,
  turnAt,
  useOf,
  withdrawOffer,
} from "@evenkeel/core/internal";
import type { Job, Permit } from "@evenkeel/core/scheduling";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { Drift } from "../heal/drift.js";
import { type JobRow, jobColumns, loadedJob } from "../load/job-rows.js";
import { addJobs, loadJobs } from "../load/jobs.js";
import { loadPermits } from "../load/keys.js";
import type { Workspace } from "../workspace.js";
import { flushJobs } from "../write/flush.js";
import { writeClaims } from "../write/permits.js";

const firstClaims = statement<{ claims: [tenant: string, state: ClaimRecord][] }>(`
  select to_json(array(
    select json_build_array(tenant, state) from evenkeel.claims
    where key = permit.key and turn is not null and highest_limit > permit.held order by turn, seq limit permit.count
  )) as claims
  from unnest($1::text::text[], $2::text::integer[], $3::text::integer[]) permit (key, held, count)
`);

const firstWaiters = statement<{ jobs: JobRow[] }>(`
  select to_json(array(
    select row_to_json(job) from (
      select ${jobColumns} from (
        select job_id from evenkeel.waiters where key = front.key and line = front.line
        order by priority, intake_seq limit front.count
      ) waiter
      cross join lateral (select * from evenkeel.jobs where id = waiter.job_id offset 0) j
      cross join lateral (select * from evenkeel.job_states where id = waiter.job_id offset 0) s
    ) job
  )) as jobs
  from unnest($1::text::text[], $2::text::text[], $3::text::integer[]) front (key, line, count)
`);

/** Once a pass has read so many jobs, it leaves the other keys to the next round. */
const maxJobs = 2_000;

/** One pass over these keys' lines, in their tenants' turns. True unless it has reached its bound. */
export async function serveClaims(workspace: Workspace, permits: readonly Permit[]): Promise<boolean> {
  const { ledger } = workspace;
  const pages = await readClaims(workspace, permits);
  const served: ((typeof pages)[number] & { fronts: LineFront[] })[] = [];
  let jobs = 0;
  for (const page of pages) {
    const fronts = jobs < maxJobs ? frontsToRead(page.permit, page.claims, ledger.nowMs) : undefined;
    page.permit.unsettled = !fronts;
    if (fronts) served.push({ ...page, fronts });
    for (const { count } of fronts ?? []) jobs += count;
  }
  await readFronts(
    workspace,
    served.flatMap(({ fronts }) => fronts),
  );
  await loadJobs(
    workspace,
    served.flatMap(({ permit }) => useOf(permit).kept?.jobId ?? []),
  );
  for (const { permit, fronts, last } of served) serveTurns(ledger, permit, fronts, last);
  return jobs < maxJobs;
}

/** Ends the offers that a plan has shown to be going unused. Their keys' timers then ask for another round. */
export async function passOffersOn(
  { tx, ledger }: Workspace,
  credits: readonly Credit[],
  started: readonly Job[],
): Promise<void> {
  const keys = keysToPassOn(ledger, credits, started);
  await loadPermits(tx, ledger, keys);
  for (const key of keys) withdrawOffer(ledger, key);
}

async function readClaims(workspace: Workspace, permits: readonly Permit[]) {
  const { tx, ledger } = workspace;
  const open = permits.filter((permit) => mayWake(permit, ledger.nowMs));
  // A tenant's own key has one claim, which has usually come with a job.
  const asked = open.filter(({ key, claims }) => isGlobalKey(key) || !claims?.size);
  const counts = asked.map((permit) => claimsToRead(permit, ledger.nowMs));
  const found = new Map<Permit, Claim[]>(
    open.map((permit) => [permit, [...(isGlobalKey(permit.key) ? [] : (permit.claims?.values() ?? []))]]),
  );
  const full = new Set<Permit>();
  if (asked.length > 0) {
    writeClaims(workspace);
    const rows = await tx.query(firstClaims, [
      arrayOf(asked, (permit) => permit.key),
      arrayOf(asked, (permit) => (useOf(permit).override ? 0 : permit.held)),
      arrayOf(counts, (count) => count),
    ]);
    for (const [index, permit] of asked.entries()) {
      const page = rows[index]?.claims ?? [];
      found.set(
        permit,
        page.map(([tenant, state]) => claimOf(permit, tenant, state)),
      );
      if (page.length === counts[index] && isGlobalKey(permit.key)) full.add(permit);
    }
  }
  return permits.map((permit) => {
    const claims = found.get(permit) ?? [];
    const last = full.has(permit) ? claims.at(-1) : undefined;
    return { permit, claims, last: last && turnAt(last) };
  });
}

async function readFronts(workspace: Workspace, fronts: readonly LineFront[]): Promise<void> {
  if (fronts.length === 0) return;
  const { tx, ledger } = workspace;
  flushJobs(workspace);
  const rows = await tx.query(firstWaiters, [
    arrayOf(fronts, ({ claim }) => claim.permit.key),
    arrayOf(fronts, ({ name }) => name),
    arrayOf(fronts, ({ count }) => count),
  ]);
  await addJobs(
    workspace,
    rows.flatMap(({ jobs }) => jobs.map(loadedJob)),
  );
  for (const [index, front] of fronts.entries()) {
    const jobs = rows[index]?.jobs.flatMap(({ id }) => ledger.jobs.get(id) ?? []) ?? [];
    front.jobs = jobs.filter((job) => job.state === "blocked" && job.waitKey === front.claim.permit.key);
    if (front.jobs.length < front.count) throw new Drift("A job that waits for a key does not exist.");
  }
}
