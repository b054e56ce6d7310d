import { EvenkeelError, type Page, type Schedule, type ScheduleTiming } from "@evenkeel/core";
import { scheduleOptionTable, showName } from "@evenkeel/core/internal";
import type { Command } from "commander";
import { describeTiming } from "../cli/describe-schedule.js";
import { choice, flag } from "../cli/flags.js";
import { type JobFlags, jobFlags, jobOptionsOf } from "../cli/job-flags.js";
import { newNameCheck } from "../cli/new-names.js";
import { details, harmless, noteNextPage, print, table } from "../cli/output.js";
import { settingTexts } from "../cli/setting-flags.js";
import { type ClientFlags, clientCommand, pageFlags, pick, withClient } from "../cli/with-client.js";

const columns: Record<string, (schedule: Schedule) => unknown> = {
  TENANT: (schedule) => schedule.tenant,
  KEY: (schedule) => schedule.key,
  JOB: (schedule) => schedule.name,
  CRON: (schedule) => schedule.cron,
  ZONE: (schedule) => schedule.timeZone,
  LAST: (schedule) => schedule.lastRunAt,
  NEXT: (schedule) => schedule.nextRuns[0],
};

export function addScheduleCommands(program: Command): void {
  const schedules = program.command("schedules").description("list, inspect, set and delete recurring jobs");

  clientCommand(schedules, "list", "list schedules", [
    flag("--tenant <id>", "only this tenant's"),
    ...pageFlags(),
  ]).action(async (flags: ClientFlags & Page & { tenant?: string }) => {
    const page = await withClient(flags, (client) =>
      client.schedules.list(pick(flags, "tenant", "limit", "after")),
    );
    print(flags, page, () => table(page.schedules, columns, "No schedules."));
    noteNextPage(flags, page.next);
  });

  clientCommand(schedules, "show <tenant> <key>", "show one schedule, with its next runs")
    .alias("get")
    .action(async (tenant: string, key: string, flags: ClientFlags) =>
      printSchedule(flags, await withClient(flags, (client) => client.schedules.get(tenant, key))),
    );

  clientCommand(
    schedules,
    "set <tenant> <key>",
    "create or replace a schedule",
    [
      flag("--name <name>", "the job to submit (required)"),
      flag("--cron <expression>", "five fields, or six with seconds first (required)"),
      flag("--time-zone <zone>", "an IANA name (default: UTC)"),
      flag("--missed <rule>", "after an outage, run the latest tick once, or skip", choice(["once", "skip"])),
      flag(
        "--overlap <rule>",
        "while the last job is unfinished, allow a tick, or skip",
        choice(["allow", "skip"]),
      ),
      ...jobFlags(scheduleOptionTable),
    ],
    ['schedules set acme nightly --name report.render --cron "30 2 * * *" --time-zone Europe/Paris'],
  ).action(
    async (
      tenant: string,
      key: string,
      flags: ClientFlags & JobFlags & Partial<ScheduleTiming> & { name?: string },
    ) => {
      const { name, cron } = flags;
      if (name === undefined || cron === undefined)
        throw new EvenkeelError("invalid_input", "Give both --name and --cron.");
      const { input, ...options } = {
        ...jobOptionsOf(scheduleOptionTable, flags),
        ...pick(flags, "timeZone", "missed", "overlap"),
      };
      const request = { tenant, key, job: name, input, cron, ...options };
      await withClient(flags, async (client) => {
        await newNameCheck(client)({ tenant, key, name, queue: options.queue });
        await printSchedule(flags, await client.schedules.set(request));
      });
    },
  );

  clientCommand(schedules, "delete <tenant> <key>", "delete a schedule; the jobs that it made stay").action(
    async (tenant: string, key: string, flags: ClientFlags) => {
      await withClient(flags, (client) => client.schedules.delete(tenant, key));
      print(flags, { deleted: key }, () => `Deleted the schedule ${showName(key)}.`);
    },
  );
}

async function printSchedule(flags: ClientFlags, schedule: Schedule): Promise<void> {
  const { nextRuns: _, ...fields } = settingTexts(scheduleOptionTable, schedule);
  const timing = await describeTiming(schedule);
  print(flags, schedule, () => [details(fields), "", ...timing.map(harmless)].join("\n"));
}
