import { EvenkeelError } from "../errors.js";
import type { KeyKind, KeyQuery } from "../ports/keys.js";
import type { StorePage } from "../ports/store.js";
import { parseDuration } from "./duration.js";
import { checkNames, checkPage } from "./filter.js";
import { checkOptions } from "./options.js";
import { checkChoice, checkInteger, checkName, invalid } from "./values.js";

export const keyKinds = ["rate", "concurrency", "lock"] as const;
export const keyScopes = ["tenant", "global"] as const;

/** A key as a caller names it. Without `kind`, it is the one of that name that is in use. */
export interface NamedKey {
  key: string;
  tenant: string | null;
  kind?: KeyKind;
}

export function checkKeyListing(listing: unknown = {}): { query: KeyQuery; page: StorePage } {
  const known = ["after", "limit", "tenant", "scope", "kind", "key", "prefix"];
  const { tenant, scope, kind, key, prefix = "", ...page } = checkOptions(listing, "filter", known);
  const query: KeyQuery = {};
  if (tenant !== undefined) query.tenants = checkNames(tenant, "tenant");
  if (scope !== undefined) query.scope = checkChoice(scope, "scope", keyScopes);
  if (kind !== undefined) query.kind = checkChoice(kind, "kind", keyKinds);
  if (key !== undefined) query.key = checkName(key, "key");
  if (prefix !== "") query.prefix = checkName(prefix, "prefix");
  return { query, page: checkPage(page) };
}

export function checkNamedKey(key: unknown, options: unknown = {}, alsoKnown: string[] = []): NamedKey {
  const {
    tenant = null,
    scope,
    kind,
  } = checkOptions(options, "options", ["tenant", "scope", "kind", ...alsoKnown]);
  const named: NamedKey = {
    key: checkName(key, "key"),
    tenant: tenant === null ? null : checkName(tenant, "tenant"),
  };
  if (kind !== undefined) named.kind = checkChoice(kind, "kind", keyKinds);
  if (scope === undefined || (checkChoice(scope, "scope", keyScopes) === "global") === (tenant === null))
    return named;
  throw invalid(
    "tenant",
    tenant === null ? `given with the scope "tenant"` : "left out for a global key",
    tenant,
  );
}

/** The override is null when it is to be removed. */
export function checkKeySettings(
  key: unknown,
  settings: unknown,
): { named: NamedKey; override: { limit: number; perMs?: number } | null } {
  const named = checkNamedKey(key, settings, ["limit", "per"]);
  const { limit, per } = (settings ?? {}) as { limit?: unknown; per?: unknown };
  const override = limit === null ? null : { limit: checkInteger(limit, "limit", 1) };
  if (per === undefined) return { named, override };
  if (!override || (named.kind ?? "rate") !== "rate") {
    const message = "per goes only with the new limit of a rate limit. Leave it out.";
    throw new EvenkeelError("invalid_input", message, { field: "per" });
  }
  const perMs = Math.round(parseDuration(per, "per", { minMs: 1 }));
  return { named: { ...named, kind: "rate" }, override: { ...override, perMs } };
}
