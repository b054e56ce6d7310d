import { EvenkeelError } from "@evenkeel/core";
import { toJson } from "@evenkeel/core/kit";

/** A decoded message has every field. What the service gives and takes has only those with a value. */
export function present<T extends object>(message: T): T {
  const fields: Partial<T> = {};
  for (const name in message) if (message[name] !== undefined) fields[name] = message[name];
  return fields as T;
}

/** A message with nothing set. The encoder needs its empty lists and maps to be there. */
export const blank = <Message>(type: { decode(bytes: Uint8Array): Message }) => type.decode(new Uint8Array());

/** Protobuf cannot say that a field which is itself a message must be there. */
export function required<T>(value: T | undefined, field: string): T {
  if (value !== undefined) return value;
  throw new EvenkeelError("invalid_input", `${field} is missing from the message.`, { field });
}

export const dateAt = (ms: number | undefined) => (ms === undefined ? undefined : new Date(ms));

export const unlessEmpty = <T>(list: T[]) => (list.length > 0 ? list : undefined);

export function jsonOf(value: unknown): string | undefined {
  try {
    return toJson(value, "value", Infinity);
  } catch {
    // A worker in another language can store what toJson refuses, and the job must stay readable.
    return JSON.stringify(value);
  }
}

export const fromJson = (text: string | undefined): unknown => (text === undefined ? text : JSON.parse(text));
