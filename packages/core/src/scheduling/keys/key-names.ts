import type { KeyScope } from "../../jobs/options.js";

// These names are stored. Lengths keep a tenant's name from running into its key.

/** Locks and concurrency limits have separate names, so one job may use the same key for both. */
export function executionKey(
  kind: "lock" | "limit",
  tenant: string,
  rule: { key: string; scope: KeyScope },
): string {
  return rule.scope === "global" ? `${kind}:*:${rule.key}` : `${kind}:${tenant.length}:${tenant}:${rule.key}`;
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
