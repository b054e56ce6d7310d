import { EvenkeelError, type HistoryPoint, type HistoryQuery, type UsageQuery } from "@evenkeel/core";
import type { Command } from "commander";
import { choice, flag, integer, list } from "../cli/flags.js";
import { harmless, noteNextPage, print, table } from "../cli/output.js";
import { type ClientFlags, clientCommand, pick, withClient } from "../cli/with-client.js";

type UsageFlags = ClientFlags & UsageQuery & { format?: "table" | "json" | "csv"; csv?: boolean };

const rangeFlags = (from: string) => [
  flag("--from <when>", `a month, a day or an RFC 3339 time (default: ${from})`),
  flag("--to <when>", "the end, which is not included (default: now)"),
  flag("--tenant <id>", "only this tenant"),
  flag("--queue <name>", "only this queue"),
];

export function addUsageCommands(program: Command): void {
  clientCommand(
    program,
    "usage",
    "show what jobs were charged, to bill by",
    [
      ...rangeFlags("the start of the month"),
      flag("--name <name>", "only jobs of this name"),
      flag(
        "--by <fields>",
        "any of tenant, name, queue and size, and one of hour, day and month (default: tenant)",
        list,
      ),
      flag("--time-zone <zone>", "where days and months begin, such as Europe/Paris (default: UTC)"),
      flag("--format <format>", "table, json or csv", choice(["table", "json", "csv"])),
      flag("--csv", "print CSV, for a spreadsheet"),
      flag("--limit <count>", "stop after one page of this many rows (default: all rows)", integer(1)),
      flag("--after <cursor>", "go on from the page before"),
    ],
    ["usage --from 2030-01 --to 2030-02 --time-zone Europe/Paris --csv", "usage --tenant acme --by day,name"],
  ).action(printUsage);

  clientCommand(
    program,
    "history",
    "show what waited, what ran and what held it back, over time",
    [
      ...rangeFlags("an hour before --to"),
      flag("--size <size>", "only this size"),
      flag("--step <duration>", "whole minutes, such as 5m, 1h or day"),
      flag("--by <series>", "lane or tenant: a series for each of the busiest"),
      flag("--top <count>", "how many of them (default: 10)", integer(1)),
    ],
    ["history --tenant acme --from 2030-01-31T22:00:00+01:00 --step 30m", "history --queue mail --by tenant"],
  ).action(printHistory);
}

async function printUsage(flags: UsageFlags): Promise<void> {
  const { usageColumns, usageCsv, usagePages } = await import("../usage/usage-csv.js");
  const query = pick(flags, "from", "to", "by", "timeZone", "tenant", "name", "queue", "limit", "after");
  const formats = new Set([flags.format, flags.json && "json", flags.csv && "csv"].filter(Boolean));
  if (formats.size > 1)
    throw new EvenkeelError("invalid_input", "Give only one of --format, --json and --csv.");
  const output = { json: formats.has("json") };
  await withClient(flags, async (client) => {
    let next: string | null = null;
    const source = {
      async usage(asked?: UsageQuery) {
        const page = await client.usage(asked);
        if (query.limit === undefined) return page;
        next = page.next;
        return { ...page, next: null };
      },
    };
    if (formats.has("csv")) {
      for await (const text of usageCsv(source, query)) process.stdout.write(forOutput(text));
    } else {
      const pages = [];
      for await (const page of usagePages(source, query)) pages.push(page);
      const rows = pages.flat();
      const columns = usageColumns(query).map((field) => [
        heading(field),
        (row: (typeof rows)[number]) => row[field],
      ]);
      print(output, { rows, next }, () => table(rows, Object.fromEntries(columns), "No usage."));
    }
    noteNextPage(output, next);
  });
}

/** A file gets names as they are. A terminal must not act on what is in them. */
function forOutput(csv: string): string {
  return process.stdout.isTTY ? csv.split("\r\n").map(harmless).join("\n") : csv;
}

const heading = (field: string) => field.replace(/[A-Z]/, " $&").toUpperCase();

async function printHistory(flags: ClientFlags & HistoryQuery): Promise<void> {
  const query = pick(flags, "from", "to", "step", "tenant", "queue", "size", "by", "top");
  if (/^\d+$/.test(`${query.step}`)) query.step = Number(query.step);
  const history = await withClient(flags, (client) => client.history(query));
  const columns: Record<string, (point: HistoryPoint) => unknown> = {
    AT: (point) => (history.totals.includes(point) ? "total" : point.at),
    ...(query.by === "tenant" && { TENANT: (point) => point.tenant }),
    ...(query.by === "lane" && { QUEUE: (point) => point.queue, SIZE: (point) => point.size }),
    BACKLOG: (point) => point.backlog,
    RUNNING: (point) => point.running,
    FINISHED: (point) => point.finished,
    FAILED: (point) => point.failed,
    "SLOT MS": (point) => Math.round(point.slotMs),
    "ENTITLED MS": (point) => Math.round(point.entitledMs),
    "WAIT P50 MS": (point) => point.waitP50Ms,
    "WAIT P95 MS": (point) => point.waitP95Ms,
    "HELD BY": (point) => point.heldBy,
  };
  print(flags, history, () =>
    table([...history.points, ...history.totals], columns, "Nothing was due or ran."),
  );
}
