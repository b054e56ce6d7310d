import { type TierTotal, type TypePause, tenantLimitTable } from "@evenkeel/core/internal";
import type { TierRecord } from "@evenkeel/core/scheduling";
import { type Session, statement } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import { limitsOf } from "../../tenants/limit-columns.js";

export interface Time {
  nowMs: number;
  /** The part of `nowMs` that tests have added. */
  offsetMs: number;
}

const time = `evenkeel.now_ms() as "nowMs", (select offset_ms from evenkeel.clock where id = 1) as "offsetMs"`;
const timeAlone = statement<Time>(`select ${time}`);

/** All of the basics that can change while a ledger stays true. */
export async function readTime(tx: Session): Promise<Time> {
  return only(await tx.query(timeAlone));
}

/** What a new ledger begins with. */
export interface Basics extends Time {
  hasStoppedClock: boolean;
  tiers: Map<string, TierRecord>;
  typePauses: TypePause[];
  /** The tenants of which a job waits for room in the backlog. */
  crowded: string[];
  /** Any beyond the first few hundred are passed on by their timers. */
  keysOnOffer: string[];
  totals: Omit<TierTotal, "loadedTo">[] | null;
}

const basics = statement<Omit<Basics, "tiers"> & { tiers: { name: string; weight: number }[] | null }>(`
  select ${time}, evenkeel.has_stopped_clock() as "hasStoppedClock",
    (select coalesce(json_agg(type_pauses), '[]') from evenkeel.type_pauses) as "typePauses",
    to_json(array(
      with recursive walk (tenant) as (
        select (select tenant from evenkeel.waits where kind = 'spawn' order by tenant limit 1)
        union all
        select (select tenant from evenkeel.waits where kind = 'spawn' and tenant > walk.tenant order by tenant limit 1)
        from walk where tenant is not null
      )
      select tenant from walk where tenant is not null
    )) as crowded,
    to_json(array(select key from evenkeel.permits where is_on_offer order by key limit 200)) as "keysOnOffer",
    (select json_agg(tiers) from evenkeel.tiers) as tiers,
    (
      select json_agg(total)
      from (select name, cap, running, waiting, clock, kept_since as "keptSinceMs" from evenkeel.capped_tiers()) total
    ) as totals
`);

export async function readBasics(tx: Session): Promise<Basics> {
  const { tiers, ...clock } = only(await tx.query(basics));
  const records = (tiers ?? []).map((row): [string, TierRecord] => [
    row.name,
    { weight: row.weight, ...limitsOf<Omit<TierRecord, "weight">>(tenantLimitTable, row) },
  ]);
  return { ...clock, tiers: new Map(records) };
}
