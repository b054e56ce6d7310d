import type { UpMessage } from "@evenkeel/core";

export type Finished = Extract<UpMessage, { type: "finished" }>;

/** Results up to this long go at once. There is at most one for each slot, so together they cannot clog a link. */
const smallLength = 1_024;

export function isSmall(finished: Finished): boolean {
  return !finished.hasParts && textSize(finished, lengthOf) <= smallLength;
}

export function bytesOf(finished: Finished): number {
  return textSize(finished, Buffer.byteLength);
}

const lengthOf = (text: string) => text.length;

function textSize({ outcome, progress = "" }: Finished, sizeOf: (text: string) => number): number {
  const size = sizeOf(progress);
  if (outcome.type === "succeeded") return size + sizeOf(outcome.output ?? "");
  if (outcome.type === "failed") return size + sizeOf(outcome.message) + sizeOf(outcome.stack ?? "");
  if (outcome.type === "waiting")
    return outcome.waits.reduce((sum, { name }) => sum + 32 + sizeOf(name), size);
  return outcome.type === "discarded" ? size + sizeOf(outcome.message) : size;
}
