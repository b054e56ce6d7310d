// Each test goes through the rows of a table, so a row that is added later is held to the same rules.

import { readFileSync } from "node:fs";
import {
  jobOptionTable,
  scheduleOptionTable,
  tenantSettingTable,
  tierSettingTable,
} from "@evenkeel/core/internal";
import {
  checkJobRequests,
  checkScheduleRequest,
  checkTenantSettings,
  checkTierSettings,
} from "@evenkeel/core/kit";
import { postgresUrl } from "@evenkeel/test-support";
import { describe, expect, test } from "vitest";
import { checkConfig } from "../../apps/server/src/config/check-config.js";
import { runHere } from "../../apps/server/src/fixtures/in-process.js";
import * as schemas from "../../apps/server/src/http/request-schemas.js";
import { decodeSpec, encodeSpec } from "../../packages/protocol/src/client/spec-codec.js";
import { JobSpec } from "../../packages/protocol/src/generated/evenkeel/v1/client.js";
import { openRoute } from "../client/routes.js";
import { openSession } from "../database/stack.js";

/** A valid value that is not the default, with every field of an object filled in. */
function sampleOf(setting) {
  if (setting.type === "object") return samplesOf(setting.fields);
  if (setting.type === "list") {
    const item = sampleOf(setting.of);
    return [item, setting.hasDistinctKeys ? { ...item, key: "silver" } : item];
  }
  if (setting.type === "choice") return setting.choices.findLast((choice) => choice !== setting.default);
  const instant = new Date("2030-01-31T09:00:00Z");
  return { name: "gold", boolean: true, integer: 7, number: 2.5, duration: 7_000, instant }[setting.type];
}

// A job cannot be both preemptible and run at most once.
const samplesOf = (table) =>
  Object.fromEntries(table.rows.map((row) => [row.name, row.name !== "preemptible" && sampleOf(row)]));

const job = { name: "report", tenant: "acme" };
const timing = { name: "report", cron: "0 0 1 1 *" };
const schedule = { ...timing, tenant: "acme", key: "yearly" };

const kinds = {
  "job options": {
    table: jobOptionTable,
    check: (options) => checkJobRequests([{ ...job, ...options }]),
    schema: schemas.JobRequest,
    beside: job,
    page: "job-options.md",
  },
  "a schedule's options": {
    table: scheduleOptionTable,
    check: (options) => checkScheduleRequest({ ...schedule, ...options }),
    schema: schemas.ScheduleRequest,
    beside: timing,
    page: "job-options.md",
  },
  "tenant settings": {
    table: tenantSettingTable,
    check: checkTenantSettings,
    schema: schemas.TenantSettings,
    page: "limits-and-locks.md",
  },
  "tier settings": {
    table: tierSettingTable,
    check: checkTierSettings,
    schema: schemas.TierSettings,
    page: "configuration.md",
  },
};

describe.each(Object.entries(kinds))("%s", (_, { table, check, schema, beside, page }) => {
  test.each(table.rows)("the check and the JSON schema take and refuse the same values of $name", (row) => {
    const schemaTakes = (value) => schema.safeParse({ ...beside, [row.name]: value }).success;
    const good = [JSON.parse(JSON.stringify(sampleOf(row)))];
    const bad = [{ zzz: 1 }];
    (row.nullable ? good : bad).push(null);
    if (row.type === "integer" || row.type === "number") {
      good.push(row.min);
      bad.push(row.min - 1, (row.max ?? 1e9) + 1);
    }
    for (const value of good) {
      expect(() => check({ [row.name]: value })).not.toThrow();
      expect(schemaTakes(value), String(value)).toBe(true);
    }
    for (const value of bad) {
      expect(() => check({ [row.name]: value })).toThrow(row.name);
      expect(schemaTakes(value), String(value)).toBe(false);
    }
  });

  test("the docs name each row", () => {
    const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");
    expect(table.names.filter((name) => !new RegExp(`[\`"]${name}[\`"]`).test(text))).toEqual([]);
  });
});

test.each([
  ["jobs submit", jobOptionTable],
  ["schedules set", scheduleOptionTable],
  ["tenants set", tenantSettingTable],
])("the help of %s has each row's flag", async (command, table) => {
  const { stdout } = await runHere(...command.split(" "), "--help");
  const flags = stdout.match(/^ {2}--[a-z-]+/gm).map((flag) => flag.replaceAll(/[ -]/g, ""));
  for (const { name, flag } of table.rows)
    expect(flags.includes(name.toLowerCase()), name).toBe(flag !== null);
});

test.each(jobOptionTable.rows)("the .proto carries the job option $name whole", (row) => {
  const options = { [row.name]: sampleOf(row) };
  const [checked] = checkJobRequests([{ ...job, ...options }]);
  expect(decodeSpec(JobSpec.decode(JobSpec.encode(encodeSpec(checked)).finish()))).toMatchObject(options);
});

test("evenkeel.enqueue stores each job option as a submit does, and refuses what a submit refuses", async () => {
  const { client, store } = await openRoute("store");
  const session = await openSession(postgresUrl());
  await session.query(`set search_path = ${store.schema}`);
  const inSql = async (tenant, options) =>
    (await session.query("select enqueue('report', $1, null, $2)", [tenant, JSON.stringify(options)])).rows[0]
      .enqueue;
  const inCode = async (tenant, options) =>
    (await client.submit("report", undefined, { tenant, ...options })).id;
  const columns = `queue, size, priority, max_attempts, timeout_ms, rules::jsonb,
    round(case when run_at - created_at < 1e6 then run_at - created_at else run_at end) as due`;
  const stored = (id) =>
    session.query(`select ${columns} from jobs where id = $1`, [id]).then(({ rows }) => rows);
  const odd = [
    null,
    "",
    "gold",
    "1.5s",
    "5 minutes",
    -1,
    2.5,
    1e15,
    true,
    [],
    { zzz: 1 },
    { max: 5 },
    { key: "k", maxWait: 5 },
    { key: "k", limit: 2 },
    ...[{}, { per: "1m" }].flatMap((per) => {
      const limit = { key: "k", limit: 2, ...per };
      const nine = Array.from({ length: 9 }, (_, n) => ({ ...limit, key: `k${n}` }));
      return [[limit], [limit, limit], [limit, { ...limit, scope: "global" }], nine, nine.slice(1), [null]];
    }),
    ...[{ units: 0 }, { units: 2 }, { units: 2.5 }, { units: -1 }, { per: 0 }].map((odd) => [
      { key: "k", limit: 2, per: 1, ...odd },
    ]),
  ];
  const instants = ["2030-02-30T09:00:00Z", "2030-01-31 09:00:00.1239+05:30", "2030-01-31T09:00:00"];
  let count = 0;
  for (const row of jobOptionTable.rows) {
    for (const value of [sampleOf(row), ...odd, ...(row.type === "instant" ? instants : [])]) {
      const options = { [row.name]: value };
      const refusal = (error) => (error.message.includes(row.name) ? "refused" : error.message);
      const outcome = (submit) => submit(`tenant-${count++}`, options).then(stored, refusal);
      expect(await outcome(inSql), JSON.stringify(options)).toEqual(await outcome(inCode));
    }
  }
});

test("the config file takes every setting of a tier and every option of a schedule", () => {
  const [gold, options] = [samplesOf(tierSettingTable), samplesOf(scheduleOptionTable)];
  const config = checkConfig({ tiers: { gold }, schedules: [{ ...schedule, ...options }] }, {});
  expect(config).toMatchObject({ tiers: [["gold", gold]], schedules: [options] });
});

test("every setting reaches the database over gRPC and reads back, and every limit can be taken away", async () => {
  const { client } = await openRoute("url");
  for (const [table, set] of [
    [tierSettingTable, (settings) => client.tiers.set("trial", settings)],
    [tenantSettingTable, (settings) => client.tenants.set("acme", settings)],
  ]) {
    const expected = samplesOf(table);
    expect(await set(expected)).toMatchObject(expected);
    for (const { name } of table.rows.filter((row) => row.nullable)) {
      expected[name] = null;
      // A tier that has no totalCap is read without one.
      expect({ totalCap: null, ...(await set({ [name]: null })) }).toMatchObject(expected);
    }
  }
  const { name, ...rest } = schedule;
  const options = samplesOf(scheduleOptionTable);
  expect(await client.schedules.set({ ...rest, job: name, ...options })).toMatchObject(options);
});
