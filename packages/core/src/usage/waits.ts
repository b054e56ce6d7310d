// Waits are counted in buckets, since counts can be added up and percentiles cannot. The buckets are a stored format.

const perDoubling = 4;
/** It begins at about 50 days. */
const lastBucket = 32 * perDoubling + 1;

/** Bucket 0 is for waits under a millisecond, and each later one is a fifth wider than the one before. */
export function waitBucket(waitMs: number): number {
  return waitMs < 1 ? 0 : Math.min(lastBucket, 1 + Math.floor(Math.log2(waitMs) * perDoubling));
}

/** The middle of the bucket that holds the given `part` of the waits, or null when there are none. */
export function waitPercentileMs(counts: readonly number[], part: number): number | null {
  let left = Math.ceil(counts.reduce((sum, count) => sum + count, 0) * part);
  if (left === 0) return null;
  const bucket = counts.findIndex((count) => {
    left -= count;
    return left <= 0;
  });
  return bucket === 0 ? 0 : Number((2 ** ((bucket - 0.5) / perDoubling)).toPrecision(3));
}
