import type { Duration, Page, Tenant, TenantSettings } from "@evenkeel/core";
import { formatDuration, invalid } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { duration, flag, integer, number, type Parser } from "../cli/flags.js";
import { details, harmless, noteNextPage, print, table } from "../cli/output.js";
import { type ClientFlags, clientCommand, pageFlags, pick, withClient } from "../cli/with-client.js";

const rate: Parser = (text, name) => {
  const [, limit, per] = /^(\d+)\/(.+)$/.exec(text) ?? [];
  if (limit === undefined || per === undefined)
    throw invalid(name, 'starts in a period, such as "100/1m"', text);
  return { limit: Number(limit), per: duration(per, name) };
};

/** "none" stays text for now, because Commander turns a parsed null into "". */
const orNone =
  (parse: Parser): Parser =>
  (text, name) =>
    text === "none" ? text : parse(text, name);

type Settings = Partial<TenantSettings<Duration>>;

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
    [
      flag("--tier <name>", "free, bronze, silver, gold, diamond or one of your own"),
      flag("--multiplier <number>", "of the tier's weight", number),
      flag("--cap <count>", "the most running jobs", orNone(integer(1))),
      flag("--rate <limit/period>", "the most starts in a period", orNone(rate)),
      flag("--max-backlog <count>", "the most waiting jobs", orNone(integer(1))),
      flag("--usage-allowance <duration>", "recent usage beyond this lowers its weight", orNone(duration)),
    ],
    ["tenants set acme --tier gold --cap 10 --rate 100/1m", "tenants set acme --cap none"],
  ).action(async (id: string, flags: ClientFlags & Settings) => {
    const given = Object.entries(pick(flags, "cap", "rate", "maxBacklog", "usageAllowance"));
    const limits = Object.fromEntries(
      given.map(([key, value]) => [key, String(value) === "none" ? null : value]),
    );
    const settings = { ...pick(flags, "tier", "multiplier"), ...limits };
    printTenant(flags, await withClient(flags, (client) => client.tenants.set(id, settings)));
  });

  for (const [action, description] of Object.entries({
    pause: "start no more of its jobs",
    resume: "end its pause",
  })) {
    clientCommand(tenants, `${action} <id>`, description).action((id: string, flags: ClientFlags) =>
      withClient(flags, async (client) => {
        // `set` alone would make a tenant of a mistyped id, and report success.
        await client.tenants.get(id);
        printTenant(flags, await client.tenants.set(id, { paused: action === "pause" }));
      }),
    );
  }

  clientCommand(
    tenants,
    "delete <id>",
    "cancel a tenant's work, and remove its jobs, events and schedules",
  ).action(async (id: string, flags: ClientFlags) => {
    await withClient(flags, (client) => client.tenants.delete(id));
    print(flags, { deleted: id }, () => `Deleted the tenant ${harmless(id)}.`);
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
  const { rate, usageAllowance } = effective;
  print(flags, tenant, () =>
    details({
      ...own,
      ...effective,
      rate: rate && `${rate.limit}/${formatDuration(rate.per)}`,
      usageAllowance: usageAllowance && formatDuration(usageAllowance),
      recentUsageMs: Math.round(own.recentUsageMs),
    }),
  );
}
