import type { Activity } from "@evenkeel/core/internal";
import type { Share } from "@evenkeel/core/scheduling";

// The text of `evenkeel.activity`'s columns, and the SQL that reads it back.

const digitsPerBucket = 12;

/** The literals of an `evenkeel.charge[]` and an `evenkeel.start[]`, or nulls when there is nothing to record. */
export function activityValues(activity: Activity | undefined): [string, string] | [null, null] {
  const { charges = [], waits = [] } = activity?.take() ?? {};
  let charged = "";
  for (const ofShare of charges) {
    for (const {
      share,
      name,
      attempts,
      succeeded,
      failed,
      slotUs,
      cpuUs,
      costUs,
      submittedAtMs,
    } of ofShare) {
      const amounts = `${attempts},${succeeded},${failed},${slotUs},${cpuUs},${costUs}`;
      charged += `${charged && ","}"(${shareFields(share)},${field(name)},${amounts},${submittedAtMs ?? ""})"`;
    }
  }
  let started = "";
  for (const [share, buckets] of waits)
    started += `${started && ","}"(${shareFields(share)},${buckets.length},${histogram(buckets)})"`;
  return charged || started ? [`{${charged}}`, `{${started}}`] : [null, null];
}

const shareFields = ({ account, lane }: Share) => `${field(account.id)},${field(lane.queue)},${lane.size}`;

const plain = /^[\w.:/@-]+$/;

/** Text as a field of a record that is itself quoted in an array, so that each escape is escaped again. */
export function field(text: string): string {
  return plain.test(text) ? text : `\\"${text.replace(/["\\]/g, "\\\\\\$&")}\\"`;
}

function histogram(buckets: readonly number[]): string {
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

/** The entries of some `rows` of the activity, each with its row's `at`. `offset 0` has each unnested once. */
export const chargesIn = (rows: string) => `(
  select at, (entry).* from (select at, unnest(charges::evenkeel.charge[]) as entry from ${rows} offset 0) entries
  where ${isKept("(entry).tenant", "coalesce((entry).submitted_at, at)")}
)`;

export const startsIn = (rows: string) => `(
  select at, (entry).* from (select at, unnest(starts::evenkeel.start[]) as entry from ${rows} offset 0) entries
  where ${isKept("(entry).tenant", "at")}
)`;

/** Whether a tenant's usage at a time has not been erased. The first test is made once, and nearly always settles it. */
export const isKept = (tenant: string, at: string) => `(
  (select not exists (select from evenkeel.usage_erasures))
  or coalesce((select erased_at from evenkeel.usage_erasures e where e.tenant = ${tenant}), '-infinity') < ${at}
)`;
