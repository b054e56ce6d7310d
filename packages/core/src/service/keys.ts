import { checkKeyListing, checkKeySettings, checkNamedKey, keyKinds, type NamedKey } from "../checks/keys.js";
import { show } from "../checks/values.js";
import { EvenkeelError } from "../errors.js";
import type { KeyKind, KeyRef, KeyStatus, KeyStore } from "../ports/keys.js";
import type { Service } from "../ports/service.js";
import { noSuchKey } from "./not-found.js";

/** Without a store it refuses every call, and says that `lacking` is what has no keys. */
export function keyService(store: KeyStore | undefined, lacking: string): Service["keys"] {
  function supported(): KeyStore {
    if (store) return store;
    throw new EvenkeelError(
      "invalid_config",
      `This ${lacking} has no keys, so it cannot list or change them.`,
    );
  }

  /** Among several kinds of one name, those that `isMeant` picks come first. */
  async function find(named: NamedKey, isMeant = (_: KeyStatus) => true): Promise<KeyStatus | undefined> {
    const kinds = named.kind ? [named.kind] : keyKinds;
    const all = await Promise.all(kinds.map((kind) => supported().get({ ...named, kind })));
    const inUse = all.filter((status) => status !== null);
    const meant = inUse.filter(isMeant);
    if (meant.length <= 1) return meant[0] ?? inUse[0];
    throw needsKind(named, `is in use as ${meant.map(({ kind }) => `"${kind}"`).join(" and as ")}`);
  }

  /** A guess at the kind of an idle key would report a pause or a limit that binds no job. */
  async function toRestrict(named: NamedKey, isMeant?: (status: KeyStatus) => boolean): Promise<KeyRef> {
    const kind = named.kind ?? (await find(named, isMeant))?.kind;
    if (!kind) throw needsKind(named, "is not in use");
    return { ...named, kind };
  }

  /** An idle key has nothing to undo, whatever its kind, and a repeat of the call that left it idle must succeed. */
  async function toFree(named: NamedKey, isMeant: (status: KeyStatus) => boolean): Promise<KeyRef> {
    const kind: KeyKind = named.kind ?? (await find(named, isMeant))?.kind ?? "rate";
    return { ...named, kind };
  }

  return {
    async list(listing) {
      const { query, page } = checkKeyListing(listing);
      return supported().list(query, page);
    },
    async get(key, options) {
      const named = checkNamedKey(key, options);
      const status = await find(named);
      if (!status) throw noSuchKey(named);
      return status;
    },
    async set(key, settings) {
      const { named, override } = checkKeySettings(key, settings);
      const ref = override
        ? await toRestrict(named, ({ kind }) => kind !== "lock")
        : await toFree(named, ({ overridden }) => overridden);
      return supported().set(ref, override);
    },
    async pause(key, options) {
      const ref = await toRestrict(checkNamedKey(key, options));
      return supported().setPaused(ref, true);
    },
    async resume(key, options) {
      const ref = await toFree(
        checkNamedKey(key, options),
        ({ paused, throttledUntil }) => paused || throttledUntil !== null,
      );
      return supported().setPaused(ref, false);
    },
  };
}

function needsKind({ key, tenant }: NamedKey, fact: string): EvenkeelError {
  const subject =
    tenant === null ? `The global key ${show(key)}` : `The key ${show(key)} of tenant ${show(tenant)}`;
  const advice = `Give its kind: "rate", "concurrency" or "lock".${tenant === null ? " For a tenant's own key, give the tenant." : ""}`;
  return new EvenkeelError("invalid_input", `${subject} ${fact}. ${advice}`, { field: "kind" });
}
