import type { Logger, NewJob, ScheduleStore } from "@evenkeel/core";
import { hasCode, messageOf, newRequestId } from "@evenkeel/core/kit";
import { arrayOf } from "../database/arrays.js";
import { type Database, type OpenTransaction, sqlState, statement } from "../database/database.js";
import { only, read, useIndexes, write } from "../database/indexed.js";
import { writerVersion } from "../migrations/migrations.js";
import { type Answer, batchValues, jobIds, submitBatch } from "../submit/batch.js";
import { type DueSchedule, type TickDecision, tickDecider } from "./decide-tick.js";
import { noteSkips, skipValues } from "./skipped-ticks.js";

const batchSize = 500;
const batchBytes = 8 * 1024 * 1024;
// A tick's queueing key may be held by an application's transaction, and the other ticks cannot wait for that.
const lockWait = "100ms";
const lockedRetryMs = 1_000;
const brokenRetryMs = 60_000;

type Name = Pick<DueSchedule, "tenant" | "key">;

interface Tick extends TickDecision {
  schedule: DueSchedule;
  job: NewJob;
  jobId?: string;
}

/** One batch of due ticks. A tick's job and the schedule's step forward commit together, so it fires exactly once. */
export async function fireSchedules(database: Database, logger: Logger): ReturnType<ScheduleStore["fire"]> {
  // Halving a batch that fails finds the schedule at fault, and lets all the others through.
  async function fire(names?: Name[]): Promise<number> {
    let locked: DueSchedule[] = [];
    try {
      return await database.transaction(async (tx) => {
        tx.send(useIndexes);
        tx.send(checkWriter);
        const due = await (names ? tx.query(lockNamed, columnsOf(names)) : tx.query(lockDue));
        locked = due;
        return fireLocked(tx, due, logger);
      });
    } catch (error) {
      const isLockedOut = sqlState(error) === "55P03" || sqlState(error) === "40P01";
      const [first] = locked;
      if (!first || !(isLockedOut || /^(2[23]|54)/.test(sqlState(error) ?? ""))) throw error;
      const half = locked.length >> 1;
      if (half > 0) return (await fire(locked.slice(0, half))) + (await fire(locked.slice(half)));
      if (!isLockedOut) warnBroken(logger, first, error);
      await write(database, postpone, [first.tenant, first.key, isLockedOut ? lockedRetryMs : brokenRetryMs]);
      if (!isLockedOut)
        await write(database, noteSkips, skipValues([{ schedule: first, skipped: "broken" }]));
      return 0;
    }
  }

  const nextDue = async () => only(await read(database, findNext));
  let next = await nextDue();
  const isDue = next.wait_ms !== null && next.wait_ms <= 0;
  const fired = isDue ? await fire() : 0;
  if (isDue) next = await nextDue();
  if (next.wait_ms === null || next.wait_ms > 0) return { fired, more: false, nextDueMs: next.wait_ms };
  // What is due may all be in another replica's hands, which is no reason to spin.
  const more = (await read(database, anyUnlocked)).length > 0;
  return { fired, more, nextDueMs: more ? 0 : 100 };
}

async function fireLocked(tx: OpenTransaction, due: DueSchedule[], logger: Logger): Promise<number> {
  const decide = tickDecider();
  const ticks: Tick[] = [];
  for (const schedule of due) {
    try {
      const decision = decide(schedule);
      const job = {
        ...JSON.parse(schedule.job),
        input: schedule.input ?? undefined,
        runAtMs: decision.tickAt,
      };
      ticks.push({ ...decision, schedule, job });
    } catch (error) {
      warnBroken(
        logger,
        schedule,
        hasCode(error, "invalid_input") ? error : "Its stored job cannot be read.",
      );
      tx.send(postpone, [schedule.tenant, schedule.key, brokenRetryMs]);
      tx.send(noteSkips, skipValues([{ schedule, skipped: "broken" }]));
    }
  }
  await submitTicks(
    tx,
    ticks.filter((tick) => tick.fires),
    logger,
  );
  tx.send(advance, [
    ...columnsOf(ticks.map((tick) => tick.schedule)),
    arrayOf(ticks, (tick) => tick.tickAt),
    arrayOf(ticks, (tick) => tick.nextAt),
    arrayOf(ticks, (tick) => tick.jobId),
  ]);
  const skips = ticks.filter((tick) => tick.skipped);
  if (skips.length > 0) tx.send(noteSkips, skipValues(skips));
  return ticks.filter((tick) => tick.jobId !== undefined).length;
}

/** Sets `jobId` on each tick that is admitted. A refusal is of the whole batch, so the rest go again. */
async function submitTicks(tx: OpenTransaction, ticks: Tick[], logger: Logger): Promise<void> {
  if (ticks.length === 0) return;
  const jobs = ticks.map((tick) => tick.job);
  const ids = jobIds(newRequestId(), jobs);
  const rows = await tx.query(submitBatch, batchValues({ jobs, ids, repeatable: false }, lockWait, ""));
  const { refused, twins }: Answer = JSON.parse(only(rows).answer);
  if (!refused) {
    for (const [index, tick] of ticks.entries()) tick.jobId = twins?.[index] ?? ids[index];
    return;
  }
  for (const { tenant, deleted } of refused) {
    const own = ticks.filter((tick) => tick.job.tenant === tenant);
    if (deleted) continue;
    if (own.length > 1) for (const tick of own) await submitTicks(tx, [tick], logger);
    else if (own[0]) {
      own[0].skipped = "backlog_full";
      logger.warn(
        { tenant, key: own[0].schedule.key },
        "A schedule's tick was dropped: its tenant's backlog is full",
      );
    }
  }
  const others = ticks.filter((tick) => !refused.some(({ tenant }) => tenant === tick.job.tenant));
  await submitTicks(tx, others, logger);
}

function warnBroken(logger: Logger, { tenant, key }: Name, error: unknown): void {
  logger.error(
    { tenant, key, error: messageOf(error) },
    "A schedule cannot fire, and is tried again in a minute",
  );
}

function columnsOf(names: readonly Name[]): string[] {
  return [arrayOf(names, (name) => name.tenant), arrayOf(names, (name) => name.key)];
}

const locking = (schedules: string) =>
  statement<DueSchedule>(`
    with clock as materialized (select evenkeel.now_ms() as now),
    due as materialized (${schedules})
    select sized.*, clock.now, overlap = 'skip' and exists (
      select from evenkeel.jobs j
      where j.id = last_job_id and (select finished_at from evenkeel.job_states where id = j.id) is null
    ) as busy
    from clock, (
      select *, sum(octet_length(input)) over (rows between unbounded preceding and 1 preceding) as bytes_before from due
    ) sized
    where coalesce(bytes_before, 0) < ${batchBytes}`);

const checkWriter = statement(`select evenkeel.check_writer(${writerVersion})`);

const lockDue = locking(`
  select * from evenkeel.schedules where due_at <= (select now from clock)
  order by due_at limit ${batchSize} for update skip locked`);

const lockNamed = locking(`
  select s.* from unnest($1::text::text[], $2::text::text[]) as named (tenant, key), lateral (
    select * from evenkeel.schedules
    where tenant = named.tenant and key = named.key and due_at + 0 <= (select now from clock) for update skip locked
  ) s`);

const anyUnlocked = statement<{ key: string }>(`
  select key from evenkeel.schedules where due_at <= (select evenkeel.now_ms())
  order by due_at limit 1 for update skip locked`);

const findNext = statement<{ wait_ms: number | null }>(`
  select (select due_at from evenkeel.schedules where due_at is not null order by due_at limit 1)
    - evenkeel.now_ms() as wait_ms`);

const advance = statement(`
  update evenkeel.schedules s set
    next_at = tick.next_at, due_at = tick.next_at, fired_through = greatest(s.fired_through, tick.at),
    last_run_at = case when tick.job_id is null then s.last_run_at else tick.at end,
    last_job_id = coalesce(tick.job_id, s.last_job_id)
  from unnest($1::text::text[], $2::text::text[], $3::text::float8[], $4::text::float8[], $5::text::uuid[])
    as tick (tenant, key, at, next_at, job_id),
    lateral (select ctid as place from evenkeel.schedules where tenant = tick.tenant and key = tick.key limit 1) found
  where s.ctid = found.place`);

const postpone = statement(`
  update evenkeel.schedules set due_at = greatest(next_at, evenkeel.now_ms() + $3::float8)
  where tenant = $1::text and key = $2::text and next_at is not null`);
