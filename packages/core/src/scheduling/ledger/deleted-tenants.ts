import type { Job } from "./records.js";

export function isOfDeletedTenant({ createdAtMs, share: { account } }: Job): boolean {
  return account.deleted || (account.deletedAtMs !== null && createdAtMs <= account.deletedAtMs);
}
