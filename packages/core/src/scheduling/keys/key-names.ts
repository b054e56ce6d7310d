import type { KeyScope } from "../../jobs/options.js";
import type { KeyKind, KeyRef } from "../../ports/keys.js";

// These names are stored. Lengths keep a tenant's name from running into its key.

/** Each kind has names of its own, so one job may use the same key for a lock and for a limit. */
export function executionKey(
  kind: "lock" | "limit" | "rate",
  tenant: string,
  rule: { key: string; scope: KeyScope },
): string {
  return rule.scope === "global" ? `${kind}:*:${rule.key}` : `${kind}:${tenant.length}:${tenant}:${rule.key}`;
}

export const storedKinds = { concurrency: "limit", lock: "lock", rate: "rate" } as const;

export function nameOfKey({ kind, key, tenant }: KeyRef): string {
  return executionKey(storedKinds[kind], tenant ?? "", { key, scope: tenant === null ? "global" : "tenant" });
}

export function keyOfName(name: string): KeyRef {
  const kind = kindOf(name);
  const [, length = ""] = name.split(":", 2);
  const rest = name.slice(storedKinds[kind].length + length.length + 2);
  if (length === "*") return { kind, key: rest, tenant: null };
  return { kind, key: rest.slice(Number(length) + 1), tenant: rest.slice(0, Number(length)) };
}

export function kindOf(name: string): KeyKind {
  return name.startsWith("rate:") ? "rate" : name.startsWith("lock:") ? "lock" : "concurrency";
}

export function isGlobalKey(name: string): boolean {
  return name[name.indexOf(":") + 1] === "*";
}

export function queueingKey(tenant: string, name: string, key: string): string {
  return `${tenant.length}:${tenant}:${name.length}:${name}:${key}`;
}

/** The line of a tenant's jobs at an ordered lock. */
export function orderedLine(tenant: string): string {
  return `tenant:${tenant}`;
}

/** The key at which the jobs of a paused type wait. Nothing holds it, so it has no permit. */
export function pauseKey(name: string): string {
  return `type:${name}`;
}

export function isPauseKey(key: string | null): key is string {
  return key?.startsWith("type:") === true;
}
