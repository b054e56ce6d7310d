import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@evenkeel/client";
import type { LogLine } from "@evenkeel/core";
import { isFinal } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { flag } from "../cli/flags.js";
import { harmless, note, plural, print } from "../cli/output.js";
import { type ClientFlags, clientCommand, withClient } from "../cli/with-client.js";

const pollMs = 250;

export function addLogsCommand(jobs: Command): void {
  const follow = flag("--follow", "go on printing lines until the job has finished");
  clientCommand(jobs, "logs <id>", "print what a job's handlers have logged", [follow]).action(
    (id: string, flags: ClientFlags & { follow?: boolean }) =>
      withClient(flags, (client) => (flags.follow ? followLog : printLog)(client, id, flags)),
  );
}

async function printLog(client: Client, id: string, flags: ClientFlags): Promise<void> {
  const log = await client.logs(id);
  print(flags, log, () => log.lines.map(describeLine).join("\n") || "No lines.");
  if (!flags.json) noteDropped(log.dropped);
}

/** With --json, each line is an object on a line of its own. */
async function followLog(client: Client, id: string, flags: ClientFlags): Promise<void> {
  for (let after: string | undefined; ; await sleep(pollMs)) {
    // The state comes first, or the job could write its last lines and finish between the two reads.
    const { state } = await client.status(id);
    const { lines, cursor, dropped } = await client.logs(id, { after });
    for (const line of lines) print(flags, line, () => describeLine(line));
    if (isFinal(state)) return noteDropped(dropped);
    after = cursor;
  }
}

function describeLine({ at, level, attempt, message, fields }: LogLine): string {
  const rest = Object.keys(fields).length > 0 ? `  ${JSON.stringify(fields)}` : "";
  return harmless(`${at.toISOString()}  #${attempt}  ${level.padEnd(5)}  ${message}${rest}`);
}

function noteDropped(dropped: number): void {
  if (dropped > 0) note(`The job's log is over its limit, and has dropped ${plural(dropped, "line")}.`);
}
