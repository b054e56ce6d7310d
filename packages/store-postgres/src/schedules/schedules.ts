import type { Logger, ScheduleStore, Wakeups } from "@evenkeel/core";
import { invalid } from "@evenkeel/core/kit";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { only, read, write } from "../database/indexed.js";
import { deletedTenantError } from "../submit/batch.js";
import { fireSchedules } from "./fire.js";
import { misreadingOf, spelledOut } from "./misreadings.js";
import { type ScheduleRow, scheduleOf } from "./schedule-row.js";
import { ticksOf } from "./ticks.js";

const pageBytes = 1024 * 1024;

export function createSchedules(database: Database, wakeups: Wakeups, logger: Logger): ScheduleStore {
  return {
    async set({ key, cron, timeZone, missed, overlap, job: { input, ...job } }, { fromMs } = {}) {
      const misreading = misreadingOf(cron, timeZone);
      if (misreading) {
        // Applications and config files set their schedules at every start, which an upgrade must not make fail.
        const [stored] = await read(database, get, [job.tenant, key]);
        if (stored?.cron !== cron || stored.time_zone !== timeZone) throw misreading;
        logger.warn(
          { tenant: job.tenant, key, error: misreading.message },
          "A schedule may fire at the wrong time",
        );
      }
      const ticks = ticksOf(cron, timeZone);
      const { now } = only(await database.query(readClock));
      const nextAt = ticks.after(now);
      if (nextAt === null) throw invalid("cron", "an expression that fires at some time", cron);
      const values = [
        job.tenant,
        key,
        cron,
        misreading ? timeZone : spelledOut(timeZone),
        missed,
        overlap,
        JSON.stringify(job),
        input ?? null,
        nextAt,
        timeZone,
      ];
      const [row] = await write(database, upsert, values);
      if (!row) throw deletedTenantError(job.tenant);
      return scheduleOf(row, fromMs ?? now);
    },
    async get(tenant, key, { fromMs } = {}) {
      const [row] = await read(database, get, [tenant, key]);
      return row ? scheduleOf(row, fromMs) : null;
    },
    async list({ after, limit, tenants }) {
      const values = [...parseCursor(after), limit + 1, pageBytes];
      const rows = await (tenants
        ? read(database, listOfTenants, [...values, listOf(new Set(tenants))])
        : read(database, listAll, values));
      const page = rows.filter((row) => row.fits).slice(0, limit);
      const last = page.at(-1);
      const next =
        last && rows.length > page.length
          ? Buffer.from(`${last.tenant}\0${last.key}`).toString("base64url")
          : null;
      return { schedules: page.map((row) => scheduleOf(row)), next };
    },
    delete: async (tenant, key) => (await write(database, markDeleted, [tenant, key])).length > 0,
    async fire() {
      const result = await fireSchedules(database, logger);
      if (result.fired > 0) wakeups.publish("work");
      return result;
    },
  };
}

function parseCursor(after: string | undefined): string[] {
  if (after === undefined) return ["", ""];
  const parts = Buffer.from(after, "base64url").toString().split("\0");
  if (parts.length === 2) return parts;
  throw invalid("after", "the next of an earlier page", after);
}

const readClock = statement<{ now: number }>("select evenkeel.now_ms() as now");

// While the timing stays the same so does the next tick, even one that is due: a config file sets it at every start.
// $10 is the zone as it was given, which is how an earlier release stored it.
const upsert = statement<ScheduleRow>(`
  insert into evenkeel.schedules as s (tenant, key, cron, time_zone, missed, overlap, job, input, next_at, due_at)
  select $1::text, $2::text, $3::text, $4::text, $5::text, $6::text, $7::text, $8::text, $9::float8, $9::float8
  where not exists (select from evenkeel.tenants where id = $1::text and deleted)
  on conflict (tenant, key) do update set
    cron = excluded.cron, time_zone = excluded.time_zone, missed = excluded.missed, overlap = excluded.overlap,
    job = excluded.job, input = excluded.input, deleted_at = null,
    (next_at, due_at) = (
      select at, at from coalesce(
        case when s.cron = excluded.cron and s.time_zone in (excluded.time_zone, $10::text) then s.next_at end,
        excluded.next_at
      ) as at
    )
  returning s.*, evenkeel.now_ms() as now`);

const get = statement<ScheduleRow>(`
  select *, evenkeel.now_ms() as now from evenkeel.schedules
  where tenant = $1::text and key = $2::text and deleted_at is null`);

const paged = (schedules: string) =>
  statement<ScheduleRow & { fits: boolean }>(`
    select tenant, key, cron, time_zone, missed, overlap, job, case when fits then input end as input, fired_through,
      last_run_at, last_job_id, fits, (select evenkeel.now_ms()) as now
    from (
      select *, coalesce(sum(octet_length(job) + coalesce(octet_length(input), 0)) over (
        order by tenant, key rows between unbounded preceding and 1 preceding
      ), 0) < $4::integer as fits
      from (${schedules} order by tenant, key limit $3::integer) page
    ) sized
    order by tenant, key`);

const listAll = paged(
  "select * from evenkeel.schedules where (tenant, key) > ($1::text, $2::text) and deleted_at is null",
);

const listOfTenants = paged(`
  select s.* from unnest($5::text::text[]) as wanted (id), lateral (
    select * from evenkeel.schedules
    where tenant = wanted.id and (tenant, key) > ($1::text, $2::text) and deleted_at is null
    order by key limit $3::integer
  ) s`);

const markDeleted = statement<{ key: string }>(`
  update evenkeel.schedules
  set deleted_at = evenkeel.now_ms(), next_at = null, due_at = null, job = '', input = null, last_run_at = null, last_job_id = null
  where tenant = $1::text and key = $2::text and deleted_at is null
  returning key`);
