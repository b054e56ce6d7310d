import { limits } from "../limits.js";

// Step calls and their answers are JSON text, which crosses a worker's stream in pieces, so that no heartbeat or
// Ack waits behind a whole one. Lengths are in UTF-16 units.

export const pieceLength = 32 * 1024;

/** A spawn of a full batch, with every character of its inputs escaped and room for the options. */
export const maxCallLength = 2 * limits.batchBytes + 16 * 1024 * 1024;

/** The piece that starts at `offset`. It never ends inside a surrogate pair, which protobuf could not carry. */
export function pieceAt(text: string, offset: number): string {
  const end = offset + pieceLength;
  const isInsidePair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  return text.slice(offset, isInsidePair ? end - 1 : end);
}
