import type { TierRecord } from "@evenkeel/core/scheduling";
import { type Session, statement } from "../../database/database.js";
import { onlyRow } from "../lock.js";

export interface LimitColumns {
  cap: number | null;
  rate_limit: number | null;
  rate_per_ms: number | null;
  max_backlog: number | null;
  usage_allowance_ms: number | null;
}

const basics = statement<{
  nowMs: number;
  tiers: (LimitColumns & { name: string; weight: number })[] | null;
}>(`
  select evenkeel.now_ms() as "nowMs", (select json_agg(tiers) from evenkeel.tiers) as tiers
`);

/** The time and the tiers: what every transaction under the lock needs. */
export async function readBasics(tx: Session): Promise<{ nowMs: number; tiers: Map<string, TierRecord> }> {
  const { nowMs, tiers } = onlyRow(await tx.query(basics));
  const records = (tiers ?? []).map((tier): [string, TierRecord] => [
    tier.name,
    {
      weight: tier.weight,
      cap: tier.cap,
      rate: rateOf(tier),
      maxBacklog: tier.max_backlog,
      usageAllowance: tier.usage_allowance_ms,
    },
  ]);
  return { nowMs, tiers: new Map(records) };
}

export function rateOf({ rate_limit: limit, rate_per_ms: per }: LimitColumns): TierRecord["rate"] {
  return limit === null || per === null ? null : { limit, per };
}
