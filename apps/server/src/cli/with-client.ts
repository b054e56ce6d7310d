import type { Client } from "@evenkeel/client";
import type { Command, Option } from "commander";
import { schemaFlag, withStore } from "../commands/database.js";
import { type ConnectionOptions, connectionFlags, connectionOf } from "./connection.js";
import { flag, integer, jsonFlag, withFlags } from "./flags.js";

export interface ClientFlags extends ConnectionOptions {
  databaseUrl?: string;
  schema?: string;
  json?: boolean;
}

/** A subcommand that talks to a dispatcher, or straight to the database. */
export function clientCommand(
  parent: Command,
  usage: string,
  description: string,
  flags: Option[] = [],
  examples: string[] = [],
): Command {
  const direct = flag("--database-url <url>", "go straight to PostgreSQL, when there is no --url");
  const shared = [...connectionFlags(), direct, schemaFlag()].map((option) =>
    option.helpGroup("Connection:"),
  );
  return withFlags(
    parent.command(usage).description(description),
    [...flags, jsonFlag(), ...shared],
    examples,
  ).hook("preAction", (command) => {
    // What was typed wins over what the environment holds.
    const isTyped = (key: string) => command.getOptionValueSource(key) === "cli";
    if (isTyped("databaseUrl") && !isTyped("url")) command.setOptionValue("url", undefined);
  });
}

export async function withClient<T>(flags: ClientFlags, use: (client: Client) => Promise<T>): Promise<T> {
  const { createClient } = await import("@evenkeel/client");
  const run = (client: Client) => use(client).finally(() => client.close());
  const { url, databaseUrl, schema } = flags;
  if (url !== undefined || databaseUrl === undefined) return run(createClient(connectionOf(flags)));
  return withStore({ databaseUrl, schema }, async (store) => {
    await store.check();
    return run(createClient({ store }));
  });
}

export const pageFlags = () => [
  flag("--limit <count>", "rows in one page (default: 100)", integer(1)),
  flag("--after <cursor>", "go on from the page before"),
];

/** The named options that were given. */
export function pick<T extends object, Key extends keyof T>(options: T, ...keys: Key[]): Pick<T, Key> {
  const given = keys.filter((key) => options[key] !== undefined);
  return Object.fromEntries(given.map((key) => [key, options[key]])) as Pick<T, Key>;
}
