import { EvenkeelError, limits } from "@evenkeel/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeDownFrame, encodeDownFrame } from "./down-codec.js";
import { decodeUpFrame, encodeGoodbye, encodeUpFrame } from "./up-codec.js";

const runs = { seed: 7, numRuns: 300 };
const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.constantFrom("", "\ufeffmark", "nul\0", "é".repeat(300)),
);
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const ms = fc.double({ min: 0, max: 1e13, noNaN: true });
const size = fc.constantFrom("sm", "md", "lg");
const frameNumber = fc.maxSafeNat();
const ref = { jobId: text, attempt: fc.nat() };
const usage = { ...ref, slotMs: ms, cpuMs: optional(ms), progress: optional(text) };
const record = (fields) => fc.record(fields, { noNullPrototype: true });
const of = (type, fields = {}) => record({ type: fc.constant(type), ...fields });

const outcome = fc.oneof(
  of("succeeded", { output: optional(text), outputOmitted: optional(text) }),
  of("failed", {
    kind: fc.constantFrom("error", "timeout", "lost", "oom"),
    name: text,
    message: text,
    stack: optional(text),
    invalidOutput: optional(fc.boolean()),
  }),
  of("discarded", { message: text }),
  of("snoozed", { delayMs: ms }),
  of("cancelled"),
  of("returned"),
  of("unknown_handler"),
);
const upMessage = fc.oneof(
  of("hello", {
    workerId: text,
    session: fc.nat(),
    size,
    queues: fc.array(text),
    held: fc.array(record(ref)),
    slots: fc.nat(),
    host: text,
    pid: fc.nat(),
  }),
  of("ready", { credits: fc.integer() }),
  of("started", ref),
  of("heartbeat", usage),
  of("finished", { ...usage, outcome }),
);
const job = record({
  ...ref,
  name: text,
  tenant: text,
  queue: text,
  size,
  input: optional(text),
  failures: fc.nat(),
  maxAttempts: fc.nat(),
  timeoutMs: ms,
  scheduledForMs: ms,
  trace: optional(record({ traceparent: text })),
});
const downMessage = fc.oneof(
  of("welcome", { heartbeatMs: ms, selfKillMs: ms, leaseMs: ms }),
  of("assign", { frame: frameNumber, leaseMs: ms, job }),
  of("cancel", { ...ref, reason: fc.constantFrom("cancelled", "timeout") }),
  of("reject", { message: text, stale: optional(record(ref)) }),
  of("ack", { frame: frameNumber, leaseMs: ms }),
);
const upFrame = record({ number: frameNumber, messages: fc.array(upMessage) });
const downFrame = record({ number: frameNumber, messages: fc.array(downMessage) });

test("every frame comes back as it was sent", () => {
  fc.assert(
    fc.property(upFrame, downFrame, (up, down) => {
      expect(encodeUpFrame(up).map(decodeUpFrame)).toEqual([up]);
      expect(encodeDownFrame(down).map(decodeDownFrame)).toEqual([down]);
    }),
    runs,
  );
  expect(decodeUpFrame(encodeGoodbye())).toBe("goodbye");
});

test("random bytes and damaged frames are read or refused, and nothing else", () => {
  const damaged = fc
    .tuple(
      fc.oneof(upFrame.map(encodeUpFrame), downFrame.map(encodeDownFrame)),
      fc.nat(),
      fc.nat(255),
      fc.nat(3),
    )
    .map(([[bytes], at, value, cut]) => {
      bytes[at % bytes.length] = value;
      return bytes.subarray(0, bytes.length - cut);
    });
  let refused = 0;
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), damaged), (bytes) => {
      for (const decode of [decodeUpFrame, decodeDownFrame]) {
        try {
          decode(Buffer.from(bytes));
        } catch (error) {
          expect(error).toBeInstanceOf(EvenkeelError);
          refused += 1;
        }
      }
    }),
    { ...runs, numRuns: 1_000 },
  );
  expect(refused).toBeGreaterThan(500);
});

test("an up frame is split by bytes, and only its last part has its number", () => {
  const output = JSON.stringify("€".repeat(300_000));
  const messages = Array.from({ length: 10 }, (_, index) => ({
    type: "finished",
    jobId: String(index),
    attempt: 1,
    slotMs: 1,
    outcome: { type: "succeeded", output },
  }));
  const parts = encodeUpFrame({ number: 8, messages });
  const frames = parts.map(decodeUpFrame);

  expect(Math.max(...parts.map((part) => part.length))).toBeLessThanOrEqual(limits.frameBytes);
  expect(frames.map((frame) => frame.number)).toEqual([7, 7, 7, 8]);
  expect(frames.flatMap((frame) => frame.messages)).toEqual(messages);
});

test("small messages that together pass the limit are split too, in order", () => {
  const messages = Array.from({ length: 60_000 }, (_, frame) => ({ type: "ack", frame, leaseMs: 1 }));
  const frames = encodeDownFrame({ number: 4, messages }).map(decodeDownFrame);

  expect(frames.map((frame) => frame.number)).toEqual([4, 5, 6]);
  expect(frames.flatMap((frame) => frame.messages.map((ack) => ack.frame))).toEqual([...messages.keys()]);
});

test("a frame of too many bytes or messages is refused before it is built", () => {
  expect(() => decodeUpFrame(Buffer.alloc(4 * 1024 * 1024 + 1))).toThrow(/at most 4194304 bytes/);
  expect(() => decodeUpFrame(Buffer.alloc(4_000_000, Buffer.from([0x12, 0])))).toThrow(
    /at most 50000 messages/,
  );
});

test("a message of a kind from a later release is skipped", () => {
  const frame = Buffer.from([0x08, 3, 0x12, 2, (15 << 3) | 2, 0]);
  expect(decodeUpFrame(frame)).toEqual({ number: 3, messages: [] });
  expect(decodeDownFrame(frame)).toEqual({ number: 3, messages: [] });
});
