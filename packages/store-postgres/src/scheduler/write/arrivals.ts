import type { Arrival } from "@evenkeel/core/internal";
import { arrayOf } from "../../database/arrays.js";
import { type OpenTransaction, statement } from "../../database/database.js";

const remove = statement(`
  delete from evenkeel.arrivals
  where ctid = any(array(
    select (select ctid from evenkeel.arrivals where tenant = taken.tenant and id = taken.id)
    from unnest($1::text::text[], $2::text::bigint[]) taken (tenant, id)
  ))
`);

export function deleteArrivals(tx: OpenTransaction, taken: readonly Arrival[]): void {
  if (taken.length === 0) return;
  tx.send(remove, [arrayOf(taken, (arrival) => arrival.tenant), arrayOf(taken, (arrival) => arrival.id)]);
}
