import type { KeyFilter, KeyOptions, KeyPart, KeySettings, KeyStatus } from "@evenkeel/core";
import { keyKinds, keyScopes } from "@evenkeel/core/internal";
import { formatDuration, hasCode, show } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { choice, duration, flag, integer } from "../cli/flags.js";
import { details, note, noteNextPage, print, table } from "../cli/output.js";
import { type ClientFlags, clientCommand, pageFlags, pick, withClient } from "../cli/with-client.js";

type KeyFlags = ClientFlags & KeyOptions;

const kindFlag = (help: string) =>
  flag("--kind <kind>", `rate, concurrency or lock${help}`, choice(keyKinds));

const whichFlags = () => [
  flag("--tenant <id>", "whose own key it is (default: the global key)"),
  kindFlag(" (default: the one in use)"),
];

const which = (flags: KeyFlags) => pick(flags, "tenant", "kind");

export function addKeyCommands(program: Command): void {
  const keys = program
    .command("keys")
    .description("list, inspect, override and pause rate limits, concurrency keys and locks");

  clientCommand(keys, "list", "list the keys that are in use", [
    flag("--tenant <id>", "only this tenant's own keys"),
    flag("--scope <scope>", "tenant or global", choice(keyScopes)),
    kindFlag(""),
    flag("--key <key>", "only keys of this name"),
    flag("--prefix <text>", "only keys that start so"),
    ...pageFlags(),
  ]).action(async (flags: ClientFlags & KeyFilter) => {
    const filter = pick(flags, "tenant", "scope", "kind", "key", "prefix", "limit", "after");
    const page = await withClient(flags, (client) => client.keys.list(filter));
    print(flags, page, () => table(page.keys, columns, "No keys are in use."));
    noteNextPage(flags, page.next);
  });

  clientCommand(keys, "show <key>", "show one key, with each tenant's part", whichFlags())
    .alias("get")
    .action(async (key: string, flags: KeyFlags) =>
      printKey(flags, await withClient(flags, (client) => client.keys.get(key, which(flags)))),
    );

  clientCommand(
    keys,
    "set <key>",
    "override the limit that its jobs give it, also in those that wait",
    [
      // "none" stays text until the action, because Commander turns a parsed null into "".
      flag("--limit <count>", '"none" removes the override', (text, name) =>
        text === "none" ? text : integer(1)(text, name),
      ),
      flag("--per <duration>", "a rate limit's period (default: each job's own)", duration),
      ...whichFlags(),
    ],
    ["keys set llm-tokens --limit 2000000 --per 1m", "keys set crm --tenant acme --limit none"],
  ).action(async (key: string, flags: KeyFlags & Pick<KeySettings, "per"> & { limit: number | "none" }) => {
    const settings = { ...which(flags), per: flags.per, limit: flags.limit === "none" ? null : flags.limit };
    printKey(flags, await withClient(flags, (client) => client.keys.set(key, settings)));
  });

  const descriptions = {
    pause: "start no more jobs that have this key; submits go on",
    resume: "end its pause, or a throttle",
  };
  for (const action of ["pause", "resume"] as const) {
    clientCommand(keys, `${action} <key>`, descriptions[action], whichFlags()).action(
      (key: string, flags: KeyFlags) =>
        withClient(flags, async (client) => {
          const before = await client.keys.get(key, which(flags)).catch((error: unknown) => {
            // The change itself says so if the name alone does not tell which key is meant.
            if (hasCode(error, "invalid_input")) return undefined;
            if (hasCode(error, "not_found")) return null;
            throw error;
          });
          const after = await client.keys[action](key, which(flags));
          printKey(flags, after);
          if (before === null) note(`No such key was in use. Check the name ${show(key)}, and --tenant.`);
          else if (before?.paused === after.paused && (after.paused || !before.throttledUntil))
            note(`Nothing changed: the key ${after.paused ? "was already" : "was not"} paused.`);
        }),
    );
  }
}

const rounded = (units: number) => Math.round(units * 100) / 100;

function limitText({ limit, per }: KeyStatus): string | number | null {
  return limit === null || per === null ? limit : `${limit}/${formatDuration(per)}`;
}

const columns: Record<string, (key: KeyStatus) => unknown> = {
  KEY: (key) => key.key,
  KIND: (key) => key.kind,
  SCOPE: (key) => key.scope,
  TENANT: (key) => key.tenant,
  LIMIT: limitText,
  OVERRIDDEN: (key) => key.overridden,
  USED: (key) => rounded(key.used),
  WAITING: (key) => key.waiting,
  PAUSED: (key) => key.paused,
  THROTTLED: (key) => key.throttledUntil,
};

const partColumns: Record<string, (part: KeyPart) => unknown> = {
  TENANT: (part) => part.tenant,
  WEIGHT: (part) => Number(part.weight.toPrecision(4)),
  USED: (part) => rounded(part.used),
  WAITING: (part) => part.waiting,
};

function printKey(flags: ClientFlags, key: KeyStatus): void {
  const { tenants, per: _, ...own } = key;
  print(flags, key, () => {
    const summary = details({ ...own, limit: limitText(key), used: rounded(key.used) });
    return tenants.length === 0 ? summary : `${summary}\n\n${table(tenants, partColumns)}`;
  });
}
