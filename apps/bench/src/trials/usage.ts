import { Ledger } from "@evenkeel/core/scheduling";
import type { Setting } from "../contenders/contender.js";
import { type Evenkeel, openEvenkeel } from "../contenders/evenkeel.js";
import { median, timeMs } from "../timing.js";
import { backlog, work } from "./conditions.js";
import { analyze } from "./drain.js";
import { scaled, type Trial } from "./trial.js";

// Upkeep folds 100,000 tenants' activity once a minute, so a drain must last longer than that to pay its share.
const drained = 600_000;

const drains = [10, 100_000].flatMap((tenants) =>
  [true, false].map((isRecorded) => {
    const name = `usage/${tenants.toLocaleString("en")} tenants${isRecorded ? "" : ", unrecorded"}`;
    return { name, tenants, isRecorded };
  }),
);

export const usage: Record<string, Trial> = {
  ...Object.fromEntries(
    drains.map(
      ({ name, isRecorded }) => [name, (setting) => drain(setting, isRecorded)] satisfies [string, Trial],
    ),
  ),
  "usage/a month": readMonth,
};

export const usagePreparations: Record<string, Trial> = {
  ...Object.fromEntries(
    drains.map(
      ({ name, tenants }) =>
        [name, (setting) => backlog(setting, tenants, scaled(setting, 1_000_000))] satisfies [string, Trial],
    ),
  ),
  "usage/a month": fillMonth,
};

async function drain(setting: Setting, isRecorded: boolean) {
  await analyze(setting);
  const evenkeel = await openEvenkeel(setting);
  if (!isRecorded) stopRecording(evenkeel);
  const rate = await work(evenkeel, scaled(setting, drained), 100);
  const [total] = (await evenkeel.client.usage({ by: [] })).rows;
  if ((total !== undefined) !== isRecorded) throw new Error("The trial did not record as it was meant to.");
  return { drain: rate };
}

/** The product has no switch for this, so the trial takes out the rounds' notes and the upkeep's pass. */
function stopRecording({ store }: Evenkeel): void {
  const { activity } = new Ledger({
    nowMs: 0,
    lastSeq: 0,
    tiers: new Map(),
    meter: "slot",
    random: Math.random,
  });
  Object.assign(Object.getPrototypeOf(activity), { charged() {}, ended() {}, started() {} });
  Object.assign(store.usage ?? {}, { record: async () => ({ nextDueMs: 60_000 }) });
}

const month = { from: "2020-01", to: "2020-02" };

/** Every tenant runs jobs in every hour of the month, and of the day on each side of it. */
async function fillMonth(setting: Setting) {
  const { sql, store } = await openEvenkeel(setting);
  const firstMs = Date.parse("2019-12-31T00:00:00Z");
  await sql.query("update evenkeel.usage_mark set rolled_through = 0");
  await sql.query(
    `insert into evenkeel.usage_hours (at, tenant, name, queue, size, attempts, succeeded, failed, slot_us, cpu_us, cost_us, quarters)
    select $1::float8 + hour * 3600000.0, 'tenant-' || n, 'noop', 'default', 'sm', 4, 4, 0, 4000, 0, 4000,
      '{1,1,0,1000,0,1000,2,2,0,2000,0,2000,3,3,0,3000,0,3000}'
    from generate_series(0, 33 * 24 - 1) hour, generate_series(1, $2::integer) n order by hour`,
    [firstMs, scaled(setting, 10_000)],
  );
  const rollMs = await timeMs(async () => {
    while ((await store.usage?.record())?.nextDueMs === 0);
  });
  await sql.query("vacuum analyze");
  return { rollMs };
}

async function readMonth(setting: Setting) {
  const { client } = await openEvenkeel(setting);
  async function timeIn(timeZone: string): Promise<number> {
    const timesMs: number[] = [];
    for (let run = 0; run < 3; run++) {
      timesMs.push(
        await timeMs(async () => {
          const { rows } = await client.usage({ ...month, by: ["tenant"], timeZone });
          if (rows.length !== scaled(setting, 10_000) || rows.some((row) => row.attempts !== 31 * 24 * 4))
            throw new Error(`The month's usage in ${timeZone} is wrong.`);
        }),
      );
    }
    return median(timesMs);
  }
  return { utcMs: await timeIn("UTC"), kolkataMs: await timeIn("Asia/Kolkata") };
}
