import type { Page, Tenant } from "@evenkeel/core";
import { showName, tenantLimitTable, tenantSettingTable } from "@evenkeel/core/internal";
import type { Command } from "commander";
import { flag } from "../cli/flags.js";
import { newNameCheck } from "../cli/new-names.js";
import { details, note, noteNextPage, print, table } from "../cli/output.js";
import { settingFlags, settingsOf, settingTexts } from "../cli/setting-flags.js";
import { type ClientFlags, clientCommand, pageFlags, pick, withClient } from "../cli/with-client.js";

export function addTenantCommands(program: Command): void {
  const tenants = program.command("tenants").description("list, inspect, change, pause and delete tenants");

  clientCommand(tenants, "list", "list tenants", [
    flag("--prefix <text>", "only ids that start so"),
    ...pageFlags(),
  ]).action(async (flags: ClientFlags & Page & { prefix?: string }) => {
    const page = await withClient(flags, (client) =>
      client.tenants.list(pick(flags, "prefix", "limit", "after")),
    );
    print(flags, page, () => table(page.tenants, columns, "No tenants."));
    noteNextPage(flags, page.next);
  });

  clientCommand(tenants, "show <id>", "show one tenant, with the limits in force")
    .alias("get")
    .action(async (id: string, flags: ClientFlags) =>
      printTenant(flags, await withClient(flags, (client) => client.tenants.get(id))),
    );

  clientCommand(
    tenants,
    "set <id>",
    'create a tenant, or change the settings given; "none" leaves a limit to its tier',
    settingFlags(tenantSettingTable),
    ["tenants set acme --tier gold --cap 10 --rate 100/1m", "tenants set acme --cap none"],
  ).action(async (id: string, flags: ClientFlags) => {
    const settings = settingsOf(tenantSettingTable, flags);
    await withClient(flags, async (client) => {
      await newNameCheck(client)({ tenant: id });
      printTenant(flags, await client.tenants.set(id, settings));
    });
  });

  for (const [action, description] of Object.entries({
    pause: "start no more of its jobs",
    resume: "end its pause",
  })) {
    clientCommand(tenants, `${action} <id>`, description).action((id: string, flags: ClientFlags) =>
      withClient(flags, async (client) => {
        // `set` alone would make a tenant of a mistyped id, and report success.
        const { paused } = await client.tenants.get(id);
        if (paused === (action === "pause"))
          note(`Nothing changed: the tenant ${paused ? "was already" : "was not"} paused.`);
        printTenant(flags, await client.tenants.set(id, { paused: action === "pause" }));
      }),
    );
  }

  clientCommand(tenants, "delete <id>", "cancel a tenant's work, and remove its jobs, events and schedules", [
    flag("--delete-usage", "remove its usage and history too"),
  ]).action(async (id: string, flags: ClientFlags & { deleteUsage?: boolean }) => {
    await withClient(flags, (client) => client.tenants.delete(id, pick(flags, "deleteUsage")));
    print(flags, { deleted: id }, () => `Deleted the tenant ${showName(id)}.`);
  });
}

const columns: Record<string, (tenant: Tenant) => unknown> = {
  ID: (tenant) => tenant.id,
  TIER: (tenant) => tenant.tier,
  WEIGHT: (tenant) => Number(tenant.weight.toPrecision(4)),
  RUNNING: (tenant) => tenant.running,
  BACKLOG: (tenant) => tenant.backlog,
  CAP: (tenant) => tenant.effective.cap,
  PAUSED: (tenant) => tenant.paused,
};

function printTenant(flags: ClientFlags, tenant: Tenant): void {
  const { effective, ...own } = tenant;
  print(flags, tenant, () =>
    details({
      ...own,
      ...settingTexts(tenantLimitTable, effective),
      recentUsageMs: Math.round(own.recentUsageMs),
    }),
  );
}
