import { escapeInvisible } from "./checks/visible-text.js";
import { traceLines } from "./jobs/error-reasons.js";
import type { AttemptError } from "./jobs/status.js";

/** Where a package reports what it handles by itself. A pino logger fits, and so does `console`. */
export interface Logger {
  debug(fields: object, message: string): void;
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

type Failure = Pick<AttemptError, "name" | "message" | "stack">;
const failureKey = Symbol.for("evenkeel.failure");

/** An error's text may quote a job's input, so it rides on a log's fields unseen, and only a terminal shows it. */
export function withFailure(fields: object, failure: Failure): object {
  return Object.defineProperty(fields, failureKey, { value: failure });
}

/** The message, stack and causes that `withFailure` attached, indented to go under their log line. */
export function failureLines(fields: object): string[] {
  const failure: Failure | undefined = Reflect.get(fields, failureKey);
  if (!failure) return [];
  const lines = [...`${failure.name}: ${failure.message}`.split("\n"), ...traceLines(failure)];
  return lines.map((line) => `  ${escapeInvisible(line)}`);
}

const ignore = () => {};
// JSON keeps a line break in a tenant's name or an error from forging a log line.
const print = (fields: object, message: string) =>
  console.error(escapeInvisible(`evenkeel: ${message} ${JSON.stringify(fields)}`));

function printFailure(fields: object, message: string): void {
  const lines = process.stderr.isTTY ? failureLines(fields) : [];
  if (lines.length === 0) return;
  print(fields, message);
  console.error(lines.join("\n"));
}

/** Warnings and errors on standard error, and a handler's errors too when that is a terminal. */
export const defaultLogger: Logger = { debug: ignore, info: printFailure, warn: print, error: print };

export const silentLogger: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** False where a line that carries no failure is known to go nowhere, so that its fields need not be built. */
export function isHeard(logger: Logger, level: keyof Logger): boolean {
  return logger[level] !== ignore && logger[level] !== printFailure;
}
