/** The one error class of every Evenkeel package. Branch on `code`; the message is for people. */
export class EvenkeelError extends Error {
  override readonly name = "EvenkeelError";
  readonly code: ErrorCode;
  /** The option or field at fault, when there is one. */
  readonly field: string | undefined;

  constructor(code: ErrorCode, message: string, options: { field?: string; cause?: unknown } = {}) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.field = options.field;
  }

  // Packages are versioned independently, so one program may hold two copies of this class.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "EvenkeelError";
  }
}

export const errorCodes = [
  "invalid_input",
  "too_large",
  "not_found",
  "conflict",
  "backlog_full",
  "cursor_expired",
  "unauthenticated",
  "forbidden",
  "unavailable",
  "outcome_unknown",
  "timeout",
  "job_failed",
  "job_cancelled",
  "schema_mismatch",
  "invalid_config",
] as const;

export type ErrorCode = (typeof errorCodes)[number];

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is EvenkeelError {
  return error instanceof EvenkeelError && codes.includes(error.code);
}

/** One line about anything that was thrown. */
export function messageOf(error: unknown): string {
  // A refused connection to a name with several addresses has an empty message of its own.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
