import { type ErrorCode, EvenkeelError } from "@evenkeel/core";
import { errorCodes } from "@evenkeel/core/kit";
import { Metadata, type StatusObject, status } from "@grpc/grpc-js";

const codeKey = "evenkeel-code";
const fieldKey = "evenkeel-field-bin";
/** Percent-encoding can make nine bytes of a character, and some gRPC libraries take 8 KiB of trailers at most. */
const maxMessageChars = 800;

const statusByCode: Record<ErrorCode, status> = {
  invalid_input: status.INVALID_ARGUMENT,
  too_large: status.RESOURCE_EXHAUSTED,
  not_found: status.NOT_FOUND,
  conflict: status.FAILED_PRECONDITION,
  backlog_full: status.RESOURCE_EXHAUSTED,
  cursor_expired: status.OUT_OF_RANGE,
  unauthenticated: status.UNAUTHENTICATED,
  forbidden: status.PERMISSION_DENIED,
  unavailable: status.UNAVAILABLE,
  outcome_unknown: status.UNKNOWN,
  timeout: status.DEADLINE_EXCEEDED,
  job_failed: status.ABORTED,
  job_cancelled: status.ABORTED,
  schema_mismatch: status.FAILED_PRECONDITION,
  invalid_config: status.FAILED_PRECONDITION,
};

/** The statuses that gRPC itself, or a proxy, gives a meaning to. */
const codeByStatus: Partial<Record<status, ErrorCode>> = {
  [status.RESOURCE_EXHAUSTED]: "too_large",
  [status.UNAUTHENTICATED]: "unauthenticated",
  [status.PERMISSION_DENIED]: "forbidden",
  [status.DEADLINE_EXCEEDED]: "timeout",
};

/** What a server ends a call with. The text of any other error than ours may hold anything, so it stays behind. */
export function toStatus(error: unknown): StatusObject {
  const metadata = new Metadata();
  if (!(error instanceof EvenkeelError)) {
    metadata.set(codeKey, "outcome_unknown");
    return { code: status.INTERNAL, details: "The dispatcher met an unexpected error.", metadata };
  }
  metadata.set(codeKey, error.code);
  if (error.field) metadata.set(fieldKey, Buffer.from(error.field.slice(0, maxMessageChars)));
  // The trip through UTF-8 mends a lone surrogate, on which gRPC's percent-encoding would throw.
  const details = Buffer.from(error.message.slice(0, maxMessageChars)).toString();
  return { code: statusByCode[error.code], details, metadata };
}

/** Whether a dispatcher sent this status. If not, the call may or may not have reached one. */
export function isAnswer(failure: Partial<StatusObject>): boolean {
  return (failure.metadata?.get(codeKey).length ?? 0) > 0;
}

/** The error that a failed call to `url` stands for. */
export function fromStatus(failure: Partial<StatusObject>, url: string): EvenkeelError {
  const { code = status.UNKNOWN, details = "", metadata } = failure;
  if (metadata && isAnswer(failure)) {
    const [sent] = metadata.get(codeKey);
    // A newer dispatcher may have codes that this release lacks.
    const known =
      errorCodes.find((candidate) => candidate === sent) ?? codeByStatus[code] ?? "outcome_unknown";
    return new EvenkeelError(known, details, { field: metadata.get(fieldKey)[0]?.toString() });
  }
  const cause = details
    .replace(/\s*Resolution note:\s*$/, "")
    .replace(/\s+/g, " ")
    .replace(/[. ]+$/, "");
  const meaning = codeByStatus[code];
  // The first bytes of a page, read as a message's length, make half a gigabyte or more.
  const isPage = /^Received message larger than max \((\d{10}|[5-9]\d{8})/.test(cause);
  if (meaning && !isPage) return new EvenkeelError(meaning, `The call to ${url} failed: ${cause}.`);
  // These are gRPC's own words. A web server's 404 has the same status.
  if (code === status.UNIMPLEMENTED && /does not implement the method/.test(cause)) {
    return new EvenkeelError(
      "unavailable",
      `The server at ${url} does not have this call (${cause}). It is an older release, and needs an upgrade, or it is not an Evenkeel dispatcher.`,
    );
  }
  if (isPage || code === status.UNIMPLEMENTED || /protocol error|content.type/i.test(cause)) {
    return new EvenkeelError(
      "unavailable",
      `What answers at ${url} is not an Evenkeel dispatcher (${cause}). Check that the URL names the gRPC port, not a web server's.`,
    );
  }
  const advice = /No connection established/.test(cause)
    ? " Check that it runs, that the URL names its gRPC port, and that grpc:// or grpcs:// matches its TLS setting."
    : "";
  return new EvenkeelError("unavailable", `The dispatcher at ${url} cannot be reached: ${cause}.${advice}`);
}
