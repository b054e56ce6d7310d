import {
  type AttemptUsage,
  type ErrorKind,
  EvenkeelError,
  type NewLogLine,
  type Outcome,
  type UpFrame,
  type UpMessage,
  type Wait,
} from "@evenkeel/core";
import { bytesOfChunk } from "@evenkeel/core/internal";
import { errorKinds } from "@evenkeel/core/kit";
import * as wire from "../generated/evenkeel/v1/worker.js";
import { bytesOf, readFrame, sizeOf, split, wireSizes, writeFrame } from "./framing.js";

/** The gRPC messages that carry a frame. All have its number, so the sender never learns of a split. */
export function encodeUpFrame({ number, messages }: UpFrame): Buffer[] {
  return split(messages, textBytes).map((run, index, runs) => {
    const frame = { number, messages: run.map(toWire), continued: index < runs.length - 1, goodbye: false };
    return writeFrame((writer) => wire.UpFrame.encode(frame, writer));
  });
}

export function encodeGoodbye(): Buffer {
  const frame = { number: 0, messages: [], continued: false, goodbye: true };
  return writeFrame((writer) => wire.UpFrame.encode(frame, writer));
}

/**
 * Reads one gRPC message. A part that is not its frame's last comes out under the number before, so that it can
 * be applied at once, unbuffered, while an Ack still names only frames that have arrived in full.
 */
export function decodeUpFrame(bytes: Buffer): UpFrame | "goodbye" {
  const frame = readFrame(bytes, (reader) => wire.UpFrame.decode(reader));
  if (frame.goodbye) return "goodbye";
  const messages = frame.messages.map(fromWire).filter((message) => message !== undefined);
  return { number: frame.continued ? frame.number - 1 : frame.number, messages };
}

function textBytes(message: UpMessage): number {
  // A Hello leads its stream and cannot be split. What follows it goes in the next part if it is large.
  if (message.type === "hello") return 32 * 1024 + message.held.length * 64;
  if (message.type === "ready" || message.type === "ping") return 0;
  if (message.type === "part") return bytesOf(message.jobId) + message.data.length;
  if (message.type === "log") return bytesOf(message.jobId) + bytesOfChunk(message);
  if (message.type === "step") return bytesOf(message.jobId) + bytesOf(message.text);
  if (message.type === "started" || message.type === "offer") return bytesOf(message.jobId);
  const usageBytes =
    bytesOf(message.jobId) +
    bytesOf(message.progress) +
    bytesOf(message.spent && JSON.stringify(message.spent));
  if (message.type === "heartbeat") return usageBytes;
  const { outcome } = message;
  if (outcome.type === "succeeded")
    return usageBytes + bytesOf(outcome.output) + bytesOf(outcome.outputOmitted);
  if (outcome.type === "discarded") return usageBytes + bytesOf(outcome.message);
  if (outcome.type === "snoozed") return usageBytes + bytesOf(outcome.throttledKey);
  if (outcome.type === "waiting")
    return outcome.waits.reduce((sum, { name }) => sum + 48 + Buffer.byteLength(name), usageBytes);
  if (outcome.type !== "failed") return usageBytes;
  return usageBytes + bytesOf(outcome.name) + bytesOf(outcome.message) + bytesOf(outcome.stack);
}

function toWire(message: UpMessage): wire.UpMessage {
  switch (message.type) {
    case "hello":
      return {
        hello: {
          ...message,
          size: wireSizes[message.size],
          queueWeights: message.queueWeights && { weights: message.queueWeights },
        },
      };
    case "ready":
      return { ready: message };
    case "started":
      return { started: message };
    case "offer":
      return { offer: message };
    case "log":
      return { log: message };
    case "step":
      return { step: message };
    case "heartbeat":
      return { heartbeat: usageToWire(message, message.hasEnded) };
    case "part":
      return { part: { ...message, data: Buffer.from(message.data) } };
    case "ping":
      return { ping: {} };
    case "finished":
      return { finished: finishedToWire(usageToWire(message), message.outcome, message.hasParts) };
  }
}

function usageToWire(usage: AttemptUsage, hasEnded?: boolean): wire.AttemptUsage {
  const { jobId, attempt, slotMs, cpuMs, progress, spent } = usage;
  return {
    jobId,
    attempt,
    slotMs,
    cpuMs,
    progressJson: progress,
    hasEnded,
    spent: spent && { keys: [...spent] },
  };
}

const wireKinds: Record<ErrorKind, wire.FailureKind> = {
  error: wire.FailureKind.ERROR,
  timeout: wire.FailureKind.TIMEOUT,
  lost: wire.FailureKind.LOST,
  oom: wire.FailureKind.OOM,
};

function finishedToWire(usage: wire.AttemptUsage, outcome: Outcome, hasParts?: boolean): wire.Finished {
  switch (outcome.type) {
    case "succeeded":
      return {
        usage,
        succeeded: { outputJson: outcome.output, outputOmitted: outcome.outputOmitted, hasParts },
      };
    case "failed":
      return { usage, failed: { ...outcome, kind: wireKinds[outcome.kind] } };
    case "discarded":
      return { usage, discarded: outcome };
    case "snoozed":
      return { usage, snoozed: outcome };
    case "waiting":
      return { usage, waiting: { waits: [...outcome.waits] } };
    case "cancelled":
      return { usage, cancelled: {} };
    case "returned":
      return { usage, returned: {}, preempted: outcome.preempted };
    case "unknown_handler":
      return { usage, unknownHandler: {} };
  }
}

function fromWire(message: wire.UpMessage): UpMessage | undefined {
  const { hello, ready, started, heartbeat, finished, part, ping, log } = message;
  if (finished) {
    if (!finished.usage) throw missing("usage");
    const { jobId, attempt, slotMs, cpuMs, progressJson: progress } = finished.usage;
    const [outcome, hasParts] = [outcomeOf(finished), finished.succeeded?.hasParts];
    return {
      type: "finished",
      jobId,
      attempt,
      slotMs,
      cpuMs,
      progress,
      spent: finished.usage.spent?.keys,
      outcome,
      hasParts,
    };
  }
  if (heartbeat) {
    const { jobId, attempt, slotMs, cpuMs, progressJson: progress, hasEnded } = heartbeat;
    return {
      type: "heartbeat",
      jobId,
      attempt,
      slotMs,
      cpuMs,
      progress,
      spent: heartbeat.spent?.keys,
      hasEnded,
    };
  }
  if (message.step) return { type: "step", ...message.step };
  if (part) return { type: "part", ...part };
  if (message.offer) return { type: "offer", ...message.offer };
  if (ping) return { type: "ping" };
  if (started) return { type: "started", jobId: started.jobId, attempt: started.attempt };
  if (ready) return { type: "ready", credits: ready.credits, prefetch: ready.prefetch };
  // The dispatcher checks the levels.
  if (log) return { type: "log", ...log, lines: log.lines as NewLogLine[] };
  return (
    hello && { type: "hello", ...hello, size: sizeOf(hello.size), queueWeights: hello.queueWeights?.weights }
  );
}

function outcomeOf(finished: wire.Finished): Outcome {
  const { succeeded, failed, discarded, snoozed } = finished;
  if (succeeded)
    return { type: "succeeded", output: succeeded.outputJson, outputOmitted: succeeded.outputOmitted };
  if (failed) {
    const kind = errorKinds.find((candidate) => wireKinds[candidate] === failed.kind) ?? "error";
    const noRetry = (["invalid_step", "child_failed"] as const).find((code) => code === failed.noRetry);
    return { type: "failed", ...failed, kind, noRetry };
  }
  if (discarded) return { type: "discarded", message: discarded.message };
  if (snoozed) return { type: "snoozed", delayMs: snoozed.delayMs, throttledKey: snoozed.throttledKey };
  // The store checks the kinds.
  if (finished.waiting) return { type: "waiting", waits: finished.waiting.waits as Wait[] };
  if (finished.cancelled) return { type: "cancelled" };
  if (finished.returned) return { type: "returned", preempted: finished.preempted };
  if (finished.unknownHandler) return { type: "unknown_handler" };
  throw missing("outcome");
}

function missing(field: string): EvenkeelError {
  return new EvenkeelError("invalid_input", `A Finished must have its ${field}.`, { field });
}
