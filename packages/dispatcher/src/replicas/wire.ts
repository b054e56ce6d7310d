import { deserialize, serialize } from "node:v8";
import type { ErrorCode, RoundRequest } from "@evenkeel/core";
import manifest from "../../package.json" with { type: "json" };
import type { ShelteredResult } from "../rounds/shelter.js";

// The stream between a follower and its leader is private to one release, so it has no .proto file. Its messages
// are in V8's format, which is about as fast as JSON, escapes no job's input, and keeps every number as it is.

export type FollowerMessage = { type: "round"; id: number; request: RoundRequest } | { type: "ping" };

export type LeaderMessage =
  /** The first message, and the answer to a ping and to each part of an unfinished message. */
  | { type: "alive" }
  | { type: "result"; id: number; result: ShelteredResult }
  /** `code` is absent for an error that is not an `EvenkeelError`. */
  | { type: "error"; id: number; code?: ErrorCode; message: string }
  /** The last message. A round that has had no answer was never started, and never will be. */
  | { type: "resigned" };

/** Replicas work together only if this is the same. A serialized value's second byte is the format's version. */
export const wireVersion = `release ${manifest.version}, format ${serialize(null)[1]}`;

const unchanged = (bytes: Buffer) => bytes;

export const roundsMethod = {
  path: "/evenkeel.internal.Leader/Rounds",
  requestStream: true,
  responseStream: true,
  requestSerialize: unchanged,
  requestDeserialize: unchanged,
  responseSerialize: unchanged,
  responseDeserialize: unchanged,
};

/** A message travels in parts, so that none is too large for gRPC and a long transfer shows that it is moving. */
const partBytes = 256 * 1024;
const [isLast, hasMore] = [Buffer.of(0), Buffer.of(1)];

export function* toParts(message: FollowerMessage | LeaderMessage): Generator<Buffer> {
  const bytes = serialize(message);
  for (let start = 0; start < bytes.length; start += partBytes) {
    const end = start + partBytes;
    yield Buffer.concat([end < bytes.length ? hasMore : isLast, bytes.subarray(start, end)]);
  }
}

/** Returns a function that takes a stream's parts in order, and gives a message for each last one. */
export function partJoiner<Message>(): (part: Buffer) => Message | undefined {
  const parts: Buffer[] = [];
  return (part) => {
    parts.push(part.subarray(1));
    return part[0] === hasMore[0] ? undefined : deserialize(Buffer.concat(parts.splice(0)));
  };
}
