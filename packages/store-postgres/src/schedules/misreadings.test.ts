import { expect, test } from "vitest";
import { newJob, openHarness, session } from "../fixtures/sessions.js";
import { misreadingOf } from "./misreadings.js";

test.each([
  ["0 12 * * ? *", ["0 12 * * *", "0 12 * * * *"]],
  ["cron(0/15 * * * ? *)", ["0/15 * * * *", "0/15 * * * * *"]],
  ["0 12 ? * 2 *", ["0 12 * * MON", "0 12 * * 2 *"]],
  ["0 8 ? * MON-FRI *", ["0 8 * * MON-FRI"]],
  ["0 8 ? * 6#3 *", ["0 8 * * FRI#3"]],
  ["0 18 L * ? 2030", ["0 18 L * *"]],
  ["0 12 * ? *", ["0 12 * * *"]],
])("%s is refused, with the spellings %j", (cron, spellings) => {
  const [, remedy] = misreadingOf(cron, "UTC").message.split("Write");
  expect([...remedy.matchAll(/"(.*?)"/g)].map(([, text]) => text)).toEqual(spellings);
});

test.each(["0 0 12 * * ?", "0 0 12 ? * MON", "0 12 ? * 1", "0 12 * * ?", "0 12 * * * *", "@daily"])(
  "%s has one reading, and passes",
  (cron) => expect(misreadingOf(cron, "UTC")).toBeUndefined(),
);

test("timings that an earlier release stored keep their due ticks when set again, and the misread ones get a warning", async () => {
  const { store, schema } = await openHarness();
  const sql = await session(`set search_path = "${schema}"`);
  const stored = [
    { key: "british", cron: "0 9 * * *", timeZone: "BST" },
    { key: "aws", cron: "0 12 * * ? *", timeZone: "UTC" },
    { key: "pacific", cron: "0 9 * * *", timeZone: "PST" },
  ];
  const set = (timing) => store.schedules.set({ missed: "once", overlap: "allow", job: newJob(), ...timing });
  for (const { key, cron, timeZone } of stored) {
    await set({ key, cron: "0 9 * * *", timeZone: "UTC" });
    await sql.query("update schedules set cron = $1, time_zone = $2 where key = $3", [cron, timeZone, key]);
  }
  await store.advanceClock(2 * 86_400_000);
  for (const timing of stored) await set(timing);
  expect((await store.schedules.fire()).fired).toBe(3);
  expect((await store.schedules.get("acme", "british")).nextRuns[0].getUTCHours()).toBe(3);
  expect((await store.insight.diagnose()).filter(({ check }) => check === "schedules")).toMatchObject([
    { level: "warn", message: expect.stringMatching(/"aws" of "acme".*"0 12 \* \* \*"/) },
    { level: "warn", message: expect.stringMatching(/"british" of "acme".*Asia\/Dhaka.*Europe\/London/) },
  ]);
  await expect(set({ ...stored[0], cron: "0 10 * * *" })).rejects.toMatchObject({ field: "timeZone" });
});
