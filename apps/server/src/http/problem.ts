import { STATUS_CODES } from "node:http";
import { type ErrorCode, EvenkeelError } from "@evenkeel/core";

/** An error as RFC 9457 gives it. */
export interface Problem {
  title: string;
  status: number;
  code: ErrorCode | "internal";
  detail: string;
  field?: string;
}

export const problemType = "application/problem+json";

const statuses: Record<ErrorCode, number> = {
  invalid_input: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  job_failed: 409,
  job_cancelled: 409,
  cursor_expired: 410,
  too_large: 413,
  backlog_full: 429,
  invalid_config: 500,
  outcome_unknown: 502,
  unavailable: 503,
  schema_mismatch: 503,
  timeout: 504,
};

/** A refusal for which HTTP has a more exact status than its code gives. */
export class HttpRefusal extends EvenkeelError {
  readonly status: number;

  constructor(status: number, code: ErrorCode, message: string) {
    super(code, message);
    this.status = status;
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof EvenkeelError) {
    const { status = statuses[error.code] } = error as Partial<HttpRefusal>;
    return { ...problem(status, error.code, error.message), field: error.field };
  }
  // Fastify's own refusals, such as of a malformed Content-Type.
  const { statusCode = 500, message = "" } = Object(error) as { statusCode?: number; message?: string };
  if (statusCode >= 400 && statusCode < 500) return problem(statusCode, "invalid_input", message);
  return problem(500, "internal", "The server failed unexpectedly. Its log has the cause.");
}

export function problem(status: number, code: Problem["code"], detail: string): Problem {
  return { title: STATUS_CODES[status] ?? "Error", status, code, detail };
}
