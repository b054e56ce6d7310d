import {
  type Claim,
  isIdle,
  isOnOffer,
  isOpen,
  isShort,
  nextLook,
  nextTurnAtMs,
  notePassOwed,
  turnOf,
} from "@evenkeel/core/internal";
import { arrayOf } from "../../database/arrays.js";
import { statement } from "../../database/database.js";
import { only } from "../../database/indexed.js";
import type { Workspace } from "../workspace.js";

// Only the database knows what ordered lines a lock has, so it picks the time of the next look from those it is given.
const write = statement<{ wakeAtMs: number | null }>(`
  with changed as (
    select key, held, holder_id, use, is_on_offer, is_short, use is null and lines = 0 as is_unused,
      least(turn_at, case lines when 1 then with_one when 2 then with_several end) as wake_at
    from unnest(
      $1::text::text[], $2::text::integer[], $3::text::uuid[], $4::text::json[], $5::text::boolean[], $6::text::boolean[],
      $7::text::float8[], $8::text::float8[], $9::text::float8[]
    ) permit (key, held, holder_id, use, is_on_offer, is_short, turn_at, with_one, with_several)
    cross join lateral (
      select count(*) as lines
      from (select from evenkeel.lines where key = permit.key and ordered and permit.key like 'lock:%' limit 2) few
    ) ordered
  ), unused as (
    delete from evenkeel.permits where key = any(array(select key from changed where is_unused))
  ), forgotten as (
    delete from evenkeel.claims where key = any(array(select key from changed where use is null))
  ), used as (
    insert into evenkeel.permits (key, held, holder_id, wake_at, use, is_on_offer, is_short)
    select key, held, holder_id, wake_at, use, is_on_offer, is_short from changed where not is_unused
    on conflict (key) do update set held = excluded.held, holder_id = excluded.holder_id, wake_at = excluded.wake_at,
      use = excluded.use, is_on_offer = excluded.is_on_offer, is_short = excluded.is_short
  )
  select min(wake_at) as "wakeAtMs" from changed
`);

const upsertClaims = statement(`
  insert into evenkeel.claims (key, tenant, turn, seq, highest_limit, state)
  select * from unnest($1::text::text[], $2::text::text[], $3::text::float8[], $4::text::bigint[], $5::text::float8[], $6::text::json[])
  on conflict (key, tenant) do update set turn = excluded.turn, seq = excluded.seq, highest_limit = excluded.highest_limit,
    state = excluded.state
`);

/** Writes the changed permits, after their lines. Resolves to when the first of them needs another round. */
export async function writePermits(workspace: Workspace): Promise<number> {
  const { tx, ledger, wokenKeys } = workspace;
  const { nowMs, dirty, keysOnOffer } = ledger;
  const { permits } = dirty;
  if (permits.size === 0) return Infinity;
  const idle = new Set([...permits].filter((permit) => isIdle(permit, nowMs)));
  for (const claim of dirty.claims) if (idle.has(claim.permit)) dirty.claims.delete(claim);
  writeClaims(workspace);
  // The ledger must forget what the database does.
  for (const permit of idle) permit.use = permit.claims = undefined;
  for (const permit of permits) keysOnOffer[isOnOffer(permit, nowMs) ? "add" : "delete"](permit.key);
  for (const permit of permits) if (!idle.has(permit)) notePassOwed(permit);
  const looks = [...permits].map((permit) => nextLook(permit, wokenKeys.has(permit.key), nowMs));
  const rows = await tx.query(write, [
    arrayOf(permits, (permit) => permit.key),
    arrayOf(permits, (permit) => permit.held),
    arrayOf(permits, (permit) => permit.holderId),
    arrayOf(permits, (permit) => (idle.has(permit) ? null : JSON.stringify(permit.use))),
    arrayOf(permits, (permit) => keysOnOffer.has(permit.key)),
    arrayOf(permits, (permit) => isShort(permit, nowMs)),
    arrayOf(permits, (permit) => nextTurnAtMs(permit, nowMs)),
    arrayOf(looks, (look) => look.withOneOrderedLine),
    arrayOf(looks, (look) => look.withSeveralOrderedLines),
  ]);
  return only(rows).wakeAtMs ?? Infinity;
}

export function writeClaims({ tx, ledger }: Workspace): void {
  const { claims } = ledger.dirty;
  if (claims.size === 0) return;
  tx.send(upsertClaims, [
    arrayOf(claims, (claim) => claim.permit.key),
    arrayOf(claims, (claim) => claim.tenant),
    arrayOf(claims, (claim) => (highestOpenLimit(claim) > 0 ? turnOf(claim) : null)),
    arrayOf(claims, (claim) => claim.seq),
    arrayOf(claims, highestOpenLimit),
    arrayOf(claims, ({ permit, tenant, ...state }) => JSON.stringify(state)),
  ]);
  claims.clear();
}

function highestOpenLimit(claim: Claim): number {
  return Object.values(claim.lines).reduce(
    (most, line) => (isOpen(claim, line) ? Math.max(most, line.limit) : most),
    0,
  );
}
