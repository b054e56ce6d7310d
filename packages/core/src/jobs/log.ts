import { checkJsonText } from "../checks/json-text.js";
import { limits } from "../limits.js";
import type { AttemptRef } from "./attempt.js";

export const logLevels = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof logLevels)[number];

/** What a handler wrote with `job.log`. */
export interface LogLine {
  /** By the worker's clock. */
  at: Date;
  level: LogLevel;
  attempt: number;
  message: string;
  fields: Record<string, unknown>;
}

export interface JobLog {
  /** By attempt, and then in the order of their writing. */
  lines: LogLine[];
  /** How many of the job's lines are not kept, because of the limits. */
  dropped: number;
  /** Pass it as `after` to get only later lines. */
  cursor: string;
}

/** A line on its way from a handler to the store. */
export interface NewLogLine {
  atMs: number;
  level: LogLevel;
  message: string;
  /** JSON text of an object. */
  fieldsJson?: string;
}

/** Lines of one attempt that travel and are stored together. */
export interface LogChunk extends AttemptRef {
  lines: NewLogLine[];
  /** Lines since the attempt's last chunk that were left out. */
  dropped: number;
  /** How many lines the attempt has written up to here, kept or not. It tells a repeat from a new chunk. */
  through: number;
}

/** What a line counts for against the limits. */
export function bytesOfLine({ message, fieldsJson = "" }: NewLogLine): number {
  return 32 + Buffer.byteLength(message) + Buffer.byteLength(fieldsJson);
}

export const emptyChunkBytes = 100;

export const bytesOfChunk = ({ lines }: LogChunk) =>
  lines.reduce((sum, line) => sum + bytesOfLine(line), emptyChunkBytes);

/** A line as users read it. */
export function readLine({ atMs, level, message, fieldsJson = "{}" }: NewLogLine, attempt: number): LogLine {
  return { at: new Date(atMs), level, attempt, message, fields: fieldsOf(fieldsJson) };
}

// Fields are stored unparsed, and a worker in another language may have sent any text for them.
function fieldsOf(json: string): LogLine["fields"] {
  try {
    if (json.startsWith("{")) return JSON.parse(checkJsonText(json, "fields", limits.logChunkBytes));
  } catch {
    // The text is shown as it is.
  }
  return { value: json };
}
