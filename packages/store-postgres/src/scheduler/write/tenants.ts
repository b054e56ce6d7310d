import type { Account } from "@evenkeel/core/scheduling";
import { writerOf } from "./busy-rows.js";

/** Writes what scheduling changes. A tenant's settings are written by whoever sets them. */
export const writeTenants = writerOf<Account>({
  name: "tenants",
  key: { id: ["text", (account) => account.id] },
  changing: {
    running: ["integer", (account) => account.running],
    backlog: ["bigint", (account) => account.backlog],
    usage_ms: ["float8", (account) => account.usageMs],
    usage_updated_at: ["float8", (account) => account.usageUpdatedAtMs],
    starts: ["json", ({ starts }) => (starts.length > 0 ? JSON.stringify(starts) : null)],
    due_at: ["float8", (account) => account.dueAtMs],
    wake_at: ["float8", (account) => account.wakeAtMs],
    purge_through: ["bigint", (account) => account.purgeThrough],
    tier_tag: ["float8", (account) => account.tierTag],
    waits_for_seat: ["boolean", (account) => account.waitsForSeat],
  },
});
