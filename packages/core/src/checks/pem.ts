import { EvenkeelError } from "../errors.js";

/** A certificate or a key. The error never shows the value, which may be a secret. */
export function checkPem(value: unknown, field: string): Buffer {
  const isText = typeof value === "string" || Buffer.isBuffer(value);
  if (isText && value.includes("-----BEGIN")) return Buffer.from(value);
  const message = `${field} must be PEM text: the contents of the file, not its path.`;
  throw new EvenkeelError("invalid_config", message, { field });
}
