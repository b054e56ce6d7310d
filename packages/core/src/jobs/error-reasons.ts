import type { AttemptError } from "./status.js";

/** A line of a stack trace that names a place in the code. */
export const isFrame = (line: string) => /^\s+at /.test(line);

/** A stack without its opening, which repeats the error's name and message: its frames, then its causes and codes. */
export function traceLines({ stack = "" }: Pick<AttemptError, "stack">): string[] {
  const lines = stack.split("\n");
  const firstReason = lines.findIndex((line, index) => index > 0 && /^(Caused by|Details): /.test(line));
  return lines.filter((line, index) => isFrame(line) || (firstReason !== -1 && index >= firstReason));
}

/** The lines in which a worker added an error's causes and codes to its stack. The `error` filter searches the same. */
export function reasonsOf(error: Pick<AttemptError, "stack">): string[] {
  return traceLines(error).filter((line) => !isFrame(line));
}

/** An attempt's error with all its reasons, without the frames. */
export function describeError(error: Pick<AttemptError, "name" | "message" | "stack">): string {
  const reasons = reasonsOf(error);
  return `${error.name}: ${error.message}${reasons.length > 0 ? ` (${reasons.join("; ")})` : ""}`;
}
