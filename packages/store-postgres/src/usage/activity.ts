import type { Activity } from "@evenkeel/core/internal";

// The text of `evenkeel.activity.charges`, and the SQL that reads it back.

const digitsPerBucket = 12;

/** The literal of an `evenkeel.charge[]`, or null when there is nothing to record. */
export function chargesText(activity: Activity | undefined): string | null {
  let text = "";
  for (const ofShare of activity?.take() ?? []) {
    for (const charge of ofShare) {
      const { share, attempts, succeeded, failed, slotUs, cpuUs, costUs, waits } = charge;
      const group = `${field(share.account.id)},${field(share.lane.queue)},${share.lane.size},${field(charge.name)}`;
      const amounts = `${attempts},${succeeded},${failed},${slotUs},${cpuUs},${costUs}`;
      text += `${text && ","}"(${group},${amounts},${waits.length},${histogram(waits)},${charge.submittedAtMs ?? ""})"`;
    }
  }
  return text === "" ? null : `{${text}}`;
}

const plain = /^[\w.:/@-]+$/;

/** Text as a field of a record that is itself quoted in an array, so that each escape is escaped again. */
export function field(text: string): string {
  return plain.test(text) ? text : `\\"${text.replace(/["\\]/g, "\\\\\\$&")}\\"`;
}

function histogram(buckets: readonly number[]): string {
  if (buckets.length === 0) return "0";
  let lowest = Infinity;
  for (const bucket of buckets) lowest = Math.min(lowest, bucket);
  const counts: number[] = [];
  for (const bucket of buckets) counts[bucket - lowest] = (counts[bucket - lowest] ?? 0) + 1;
  let digits = `${counts.at(-1)}`;
  for (let index = counts.length - 2; index >= 0; index--)
    digits += `${counts[index] ?? 0}`.padStart(digitsPerBucket, "0");
  return `${digits}e${lowest * digitsPerBucket}`;
}

/** The count in each bucket of a histogram, from the first. */
export function bucketsOf(digits: string): number[] {
  const counts: number[] = [];
  for (let end = digits.length; end > 0; end -= digitsPerBucket)
    counts.push(Number(digits.slice(Math.max(0, end - digitsPerBucket), end)));
  return counts;
}

/** The charges of some `rows` of the activity, added up by minute. `offset 0` has each row unnested once. */
export const chargesIn = (rows: string) => `(
  select floor(at / 60000) * 60000 as at, tenant, queue, size, name, sum(attempts::float8) as attempts,
    sum(succeeded::float8) as succeeded, sum(failed::float8) as failed, sum(slot_us::float8) as slot_us,
    sum(cpu_us::float8) as cpu_us, sum(cost_us::float8) as cost_us, sum(started::float8) as started, sum(waits) as waits
  from (
    select at, (entry).* from (select at, unnest(charges::evenkeel.charge[]) as entry from ${rows} offset 0) entries
  ) charges
  where ${isKept("charges.tenant", "coalesce(submitted_at, at)")}
  group by 1, 2, 3, 4, 5
)`;

/** Whether a tenant's usage at a time has not been erased. The first test is made once, and nearly always settles it. */
export const isKept = (tenant: string, at: string) => `(
  (select not exists (select from evenkeel.usage_erasures))
  or coalesce((select erased_at from evenkeel.usage_erasures e where e.tenant = ${tenant}), '-infinity') < ${at}
)`;
