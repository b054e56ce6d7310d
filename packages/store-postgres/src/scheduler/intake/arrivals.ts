import type { Size } from "@evenkeel/core";
import { arrayOf } from "../../database/arrays.js";
import { type Session, statement } from "../../database/database.js";
import type { LoadedJob } from "../load/job-rows.js";
import { type SubmittedColumns, smallInputBytes, submittedRecord } from "../load/submitted.js";
import { type Agenda, arrivalPage, jobsPerRound } from "./agenda.js";

export interface Arrival {
  /** Its ctid, which holds while the scheduler lock does. */
  row: string;
  id: number;
  xid: string;
  tenant: string;
  size: number;
}

/**
 * Every arrival has been taken, but for those of transactions `from` on and of those that were `open`. Arrivals
 * commit in any order, so no id could say that, and without it each round would walk the dead rows of all earlier
 * ones for as long as somebody holds a snapshot.
 */
export interface ArrivalCursor {
  from: string;
  open: string[];
}

/** What a replica remembers of intake between rounds. Forgetting it only costs one longer scan. */
export interface IntakePosition {
  cursor: ArrivalCursor;
  /** Where the walk over tenants goes on, while there are more arrivals than a page. */
  afterTenant: string;
}

export const intakeStart: IntakePosition = { cursor: { from: "0", open: [] }, afterTenant: "" };

// One index probe a tenant, however many arrivals each has.
const byTenant = statement<Arrival>(`
  with recursive walk (tenant) as (
    select (select tenant from evenkeel.arrivals where tenant > $1 order by tenant limit 1)
    union all
    select (select tenant from evenkeel.arrivals where tenant > walk.tenant order by tenant limit 1)
    from walk where walk.tenant is not null
  ), page as (
    select tenant, count(*) over () as tenants from (select tenant from walk where tenant is not null limit ${arrivalPage}) few
  )
  select arrival.* from page
  cross join lateral (
    select ctid::text as row, id, xid::text, tenant, cardinality(job_ids) as size from evenkeel.arrivals
    where tenant = page.tenant order by id limit ${jobsPerRound} / page.tenants
  ) arrival
`);

interface ArrivedRow extends SubmittedColumns {
  tenant: string;
  queue: string;
  size: Size;
  numbers: string;
  /** It has a state already: it was cancelled before intake, or this arrival brings its replacement. */
  known: boolean | null;
}

// One transaction's jobs keep the order of their submit across tenants too: their ids rise.
const take = statement<ArrivedRow>(`
  with taken as (
    delete from evenkeel.arrivals where ctid = any($1::text::tid[]) returning id, xid, job_ids
  ), arrived as materialized (
    select job_id from (select min(id) over (partition by xid) as first_id, unnest(job_ids) as job_id from taken) arrival
    order by first_id, job_id
  )
  select j.id, j.tenant, j.name, j.queue, j.size, j.rules, case when octet_length(j.input) <= $2 then j.input end as input,
    concat_ws(',', j.priority, j.created_at, j.run_at, j.max_attempts, j.timeout_ms, coalesce(octet_length(j.input), 0)) as numbers,
    (select true from evenkeel.job_states where id = j.id) as known
  from arrived
  cross join lateral (select * from evenkeel.jobs where id = arrived.job_id offset 0) j
`);

/** Picks this round's arrivals, round-robin by tenant. `next` holds once the round has committed. */
export async function chooseArrivals(
  tx: Session,
  { arrivals, seen }: Agenda,
  position: IntakePosition,
): Promise<{ chosen: Arrival[]; next: IntakePosition; more: boolean }> {
  // Transaction ids went back: this is another server, or a standby that had not caught up.
  if (BigInt(seen.from) < BigInt(position.cursor.from)) return { chosen: [], next: intakeStart, more: true };
  if (arrivals.length < arrivalPage) {
    const chosen = roundRobin(arrivals);
    const left = arrivals.filter((arrival) => !chosen.includes(arrival)).map((arrival) => arrival.xid);
    const open = [...new Set([...seen.open, ...left])].filter((xid) => BigInt(xid) < BigInt(seen.from));
    return { chosen, next: { cursor: { from: seen.from, open }, afterTenant: "" }, more: left.length > 0 };
  }
  const page = await tx.query(byTenant, [position.afterTenant]);
  const isFull = new Set(page.map((arrival) => arrival.tenant)).size === arrivalPage;
  const afterTenant = isFull ? (page.at(-1)?.tenant ?? "") : "";
  return { chosen: roundRobin(page), next: { cursor: position.cursor, afterTenant }, more: true };
}

/**
 * Consumes the arrivals, and reads their new jobs and the ids of those that may have a replacement. `credits`
 * says whether they may all start in this round.
 */
export async function takeArrivals(
  tx: Session,
  chosen: readonly Arrival[],
  credits: number,
): Promise<{ fresh: LoadedJob[]; keyedIds: string[] }> {
  const jobs = chosen.reduce((sum, arrival) => sum + arrival.size, 0);
  const values = [arrayOf(chosen, (arrival) => arrival.row), jobs <= credits ? smallInputBytes : 0];
  const rows = chosen.length > 0 ? await tx.query(take, values) : [];
  const fresh = rows
    .filter((row) => !row.known)
    .map((row) => {
      const { tenant, queue, size, input } = row;
      return {
        record: submittedRecord(row, JSON.parse(`[${row.numbers}]`)),
        tenant,
        queue,
        size,
        row: null,
        input,
      };
    });
  return {
    fresh,
    keyedIds: rows.filter((row) => row.rules?.includes('"queueingLock"')).map((row) => row.id),
  };
}

/** Every tenant's first arrival, then every second. Small ones go first, but half the room is given out by lot. */
function roundRobin(arrivals: readonly Arrival[]): Arrival[] {
  const counts = new Map<string, number>();
  const turns = arrivals
    .toSorted((a, b) => a.id - b.id)
    .map((arrival) => {
      const pass = counts.get(arrival.tenant) ?? 0;
      counts.set(arrival.tenant, pass + 1);
      return { arrival, pass, lot: Math.random() };
    });
  const chosen: Arrival[] = [];
  let room = jobsPerRound;
  const fill = (keepFree: number) => {
    while (room > keepFree) {
      const arrival = turns.pop()?.arrival;
      if (!arrival) return;
      chosen.push(arrival);
      room -= arrival.size;
    }
  };
  turns.sort((a, b) => b.pass - a.pass || b.arrival.size - a.arrival.size || b.lot - a.lot);
  fill(jobsPerRound / 2);
  turns.sort((a, b) => b.pass - a.pass || b.lot - a.lot);
  fill(0);
  return chosen;
}
