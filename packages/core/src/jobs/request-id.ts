import { randomUUID } from "node:crypto";

let lastMicros = 0;

/** Names one submit, so that its repeats can be told from new work. It leads with the time, and job ids do too. */
export function newRequestId(): string {
  lastMicros = Math.max(lastMicros + 1, Date.now() * 1000);
  return `${lastMicros.toString(16).padStart(13, "0")}-${randomUUID()}`;
}

export function isRequestId(value: unknown): value is string {
  return typeof value === "string" && /^[0-9a-f]{13}-[\w-]{16,64}$/.test(value);
}
