import type { JobEvent } from "@evenkeel/core";
import { quote } from "../wire/envelope.js";

/**
 * The same JSON as `JSON.stringify(event)`, which took most of the sink's time on the thread that also dispatches.
 * A round's events share their time, so its text is reused.
 */
export function eventJson(event: JobEvent): string {
  const { id, seq, at, jobId, tenant, name, queue, size, state, reason, attempt, ended } = event;
  if (at.getTime() !== last.ms) last = { ms: at.getTime(), text: at.toISOString() };
  const end =
    ended && `,"ended":{"outcome":"${ended.outcome}","slotMs":${ended.slotMs},"cpuMs":${ended.cpuMs}}`;
  const gap = event.lastGap ? `,"lastGap":${JSON.stringify(event.lastGap)}` : "";
  return (
    `{"id":"${id}","seq":${seq},"at":"${last.text}","jobId":${quote(jobId)},"tenant":${quote(tenant)},` +
    `"name":${quote(name)},"queue":${quote(queue)},"size":"${size}","state":"${state}",` +
    `"reason":${reason ? JSON.stringify(reason) : "null"},"attempt":${attempt}${end ?? ""}${gap}}`
  );
}

let last = { ms: Number.NaN, text: "" };
