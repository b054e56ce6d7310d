import type { DownFrame, DownMessage } from "@evenkeel/core";
import * as wire from "../generated/evenkeel/v1/worker.js";
import { bytesOf, readFrame, sizeOf, split, wireSizes, writeFrame } from "./framing.js";

/** The gRPC messages that carry a frame. Nothing refers to these numbers, so each part takes the next one. */
export function encodeDownFrame({ number, messages }: DownFrame): Buffer[] {
  return split(messages, textBytes).map((run, index) => {
    const frame = { number: number + index, messages: run.map(toWire) };
    return writeFrame((writer) => wire.DownFrame.encode(frame, writer));
  });
}

export function decodeDownFrame(bytes: Buffer): DownFrame {
  const { number, messages } = readFrame(bytes, (reader) => wire.DownFrame.decode(reader));
  return { number, messages: messages.map(fromWire).filter((message) => message !== undefined) };
}

function textBytes(message: DownMessage): number {
  if (message.type === "cancel" || message.type === "give_way") return bytesOf(message.jobId);
  if (message.type === "reject") return bytesOf(message.message) + bytesOf(message.stale?.jobId);
  if (message.type === "step_answer") return bytesOf(message.text);
  if (message.type !== "assign") return 0;
  const { jobId, name, tenant, queue, input, trace, keys } = message.job;
  const traceBytes = trace ? 2 * bytesOf(JSON.stringify(trace)) : 0;
  const keyBytes = keys ? bytesOf(JSON.stringify(keys)) : 0;
  return (
    bytesOf(jobId) + bytesOf(name) + bytesOf(tenant) + bytesOf(queue) + bytesOf(input) + traceBytes + keyBytes
  );
}

const noTrace = {};

function toWire(message: DownMessage): wire.DownMessage {
  switch (message.type) {
    case "assign": {
      // Field by field: a spread here would cost more than the rest of the encoding.
      const { frame, leaseMs, job, prefetched } = message;
      const assign: wire.Assign = {
        frame,
        leaseMs,
        jobId: job.jobId,
        attempt: job.attempt,
        name: job.name,
        tenant: job.tenant,
        queue: job.queue,
        size: wireSizes[job.size],
        inputJson: job.input,
        failures: job.failures,
        maxAttempts: job.maxAttempts,
        timeoutMs: job.timeoutMs,
        scheduledForMs: job.scheduledForMs,
        nowMs: job.nowMs,
        trace: job.trace ?? noTrace,
        keys: job.keys,
        preemptible: job.preemptible,
        prefetched,
      };
      return { assign };
    }
    case "ack":
      return { ack: message };
    case "renewed":
      return { renewed: message };
    case "received":
      return { received: message };
    case "cancel":
      return { cancel: { ...message, timedOut: message.reason === "timeout" } };
    case "give_way":
      return {
        giveWay: { ...message, atOnce: message.mode === "at_once", atStep: message.mode === "at_step" },
      };
    case "reject":
      return { reject: { message: message.message, stale: message.stale } };
    case "logged":
      return { logged: message };
    case "step_answer":
      return { stepAnswer: message };
    case "welcome":
      return { welcome: { ...message, keptOutput: message.keptOutput } };
  }
}

function fromWire(message: wire.DownMessage): DownMessage | undefined {
  const { assign, ack, renewed, received, cancel, reject, welcome, logged } = message;
  if (assign) {
    const job = {
      jobId: assign.jobId,
      attempt: assign.attempt,
      name: assign.name,
      tenant: assign.tenant,
      queue: assign.queue,
      size: sizeOf(assign.size),
      input: assign.inputJson,
      failures: assign.failures,
      maxAttempts: assign.maxAttempts,
      timeoutMs: assign.timeoutMs,
      scheduledForMs: assign.scheduledForMs,
      nowMs: assign.nowMs,
      trace: Object.keys(assign.trace).length > 0 ? assign.trace : undefined,
      keys: assign.keys,
      preemptible: assign.preemptible,
    };
    return {
      type: "assign",
      frame: assign.frame,
      leaseMs: assign.leaseMs,
      job,
      prefetched: assign.prefetched,
    };
  }
  if (ack) return { type: "ack", frame: ack.frame, leaseMs: ack.leaseMs };
  if (renewed) return { type: "renewed", frame: renewed.frame, leaseMs: renewed.leaseMs };
  if (received) return { type: "received", frame: received.frame };
  if (cancel) {
    const { jobId, attempt, timedOut } = cancel;
    return { type: "cancel", jobId, attempt, reason: timedOut ? "timeout" : "cancelled" };
  }
  if (message.giveWay) {
    const { jobId, attempt, atOnce, atStep } = message.giveWay;
    const later = atStep ? "at_step" : undefined;
    return { type: "give_way", jobId, attempt, mode: atOnce ? "at_once" : later };
  }
  if (reject) return { type: "reject", ...reject };
  if (message.stepAnswer) return { type: "step_answer", ...message.stepAnswer };
  if (logged) return { type: "logged", count: logged.count };
  return welcome && { type: "welcome", ...welcome };
}
