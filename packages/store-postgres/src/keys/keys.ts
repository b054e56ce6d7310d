import type { KeyQuery, KeyRef, KeyStatus, KeyStore } from "@evenkeel/core";
import { keyOfName, nameOfKey, storedKinds } from "@evenkeel/core/internal";
import { arrayOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { read } from "../database/indexed.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import { describeKeys, unusedKey } from "./key-status.js";

// Stored names begin with the kind and the tenant, so a query is a few ranges of them. The label is only looked for here,
// since where it begins depends on JavaScript's idea of the tenant's length.
const namesIn = statement<{ key: string }>(`
  select permit.key from unnest($1::text::text[], $2::text::text[]) range (low, high)
  cross join lateral (
    select key from evenkeel.permits
    where key >= range.low and key < range.high and key > $3::text and strpos(key, $4::text) > 0
    order by key limit $5::integer
  ) permit
  order by permit.key limit $5::integer`);

export function createKeys(database: Database, scheduler: Scheduler): KeyStore {
  const get = async (ref: KeyRef) => (await describeKeys(database, [nameOfKey(ref)]))[0] ?? null;
  return {
    async list(query, { after, limit }) {
      const ranges = rangesOf(query);
      const keys: KeyStatus[] = [];
      // A row may turn out not to match, or to have gone idle since a round last wrote it.
      for (let last = after ? Buffer.from(after, "base64url").toString().replaceAll("\0", "") : ""; ; ) {
        const wanted = limit - keys.length;
        const rows = await read(database, namesIn, [
          arrayOf(ranges, (prefix) => prefix[0]),
          arrayOf(ranges, (prefix) => prefix[1]),
          last,
          `:${query.key ?? query.prefix ?? ""}`,
          wanted + 1,
        ]);
        const names = rows.slice(0, wanted).map(({ key }) => key);
        keys.push(
          ...(await describeKeys(
            database,
            names.filter((name) => matches(keyOfName(name), query)),
          )),
        );
        last = names.at(-1) ?? last;
        if (rows.length <= wanted) return { keys, next: null };
        if (keys.length > 0) return { keys, next: Buffer.from(last).toString("base64url") };
      }
    },
    get,
    async set(ref, override) {
      await scheduler.changeKey(ref, {
        override: override && { limit: override.limit, perMs: override.perMs },
      });
      return (await get(ref)) ?? unusedKey(ref);
    },
    async setPaused(ref, paused) {
      await scheduler.changeKey(ref, { paused });
      return (await get(ref)) ?? unusedKey(ref);
    },
  };
}

function rangesOf({ kind, scope, tenants }: KeyQuery): [low: string, high: string][] {
  const owners: [string, string][] = [];
  if (scope !== "tenant" && !tenants) owners.push(["*:", "*;"]);
  if (scope !== "global" && !tenants) owners.push(["0", ":"]);
  for (const id of scope === "global" ? [] : new Set(tenants))
    owners.push([`${id.length}:${id}:`, `${id.length}:${id};`]);
  const kinds = kind ? [storedKinds[kind]] : Object.values(storedKinds);
  return kinds.flatMap((each) =>
    owners.map(([low, high]): [string, string] => [`${each}:${low}`, `${each}:${high}`]),
  );
}

function matches({ key }: KeyRef, query: KeyQuery): boolean {
  return key === (query.key ?? key) && key.startsWith(query.prefix ?? "");
}
