import { randomUUID } from "node:crypto";

interface Contents {
  body: string | Buffer;
  contentType?: string;
  /** JSON text. */
  headers: string;
  priority: number;
}

/** Kombu's JSON envelope, addressed through the anonymous exchange so that Kombu can requeue it. */
export function seal(
  queue: string,
  { body, contentType = "application/json", headers, priority }: Contents,
): string {
  const encoding = contentType === "application/data" ? "binary" : "utf-8";
  // The put-back script finds "redelivered" by this exact spelling, ahead of anything that a user wrote.
  return (
    `{"properties":{"delivery_info":{"redelivered":false,"exchange":"","routing_key":${quote(queue)}},` +
    `"delivery_mode":2,"priority":${priority},"body_encoding":"base64","delivery_tag":"${randomUUID()}"},` +
    `"content-type":"${contentType}","content-encoding":"${encoding}","headers":${headers},` +
    `"body":"${Buffer.from(body).toString("base64")}"}`
  );
}

const needsNoEscape = /^[\w .:/@-]*$/;

/** A JSON string. Names rarely need escaping, and the test is several times cheaper than JSON.stringify. */
export const quote = (text: string) => (needsNoEscape.test(text) ? `"${text}"` : JSON.stringify(text));

export interface Opened {
  body: unknown;
  headers: Record<string, unknown>;
  /** Earlier deliveries, and those of them that ended in a throw or a timeout. */
  deliveries: number;
  failures: number;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The message, or why it is malformed. The reason never quotes the message. */
export function open(text: string): Opened | { malformed: string } {
  const envelope = parse(text)?.value;
  if (!isRecord(envelope)) return { malformed: "the message is not a JSON object" };
  const { body, properties, evenkeel: counts } = envelope;
  const headers = envelope.headers ?? {};
  if (typeof body !== "string") return { malformed: "the envelope has no body" };
  if (!isRecord(properties)) return { malformed: "the envelope has no properties" };
  if (!isRecord(headers)) return { malformed: "the envelope's headers are not an object" };
  if (headers.compression) return { malformed: "the body is compressed, which is not supported" };

  const encoded = properties.body_encoding;
  if (encoded && (encoded !== "base64" || /[^A-Za-z0-9+/=\r\n]/.test(body))) {
    return { malformed: "the body is not base64" };
  }
  const content = decode(Buffer.from(body, encoded ? "base64" : "utf8"), envelope["content-type"]);
  if ("malformed" in content) return content;

  const [deliveries, failures] = Array.isArray(counts) && counts.every(Number.isSafeInteger) ? counts : [];
  // Kombu keeps no count, only a flag.
  const flagged = isRecord(properties.delivery_info) && properties.delivery_info.redelivered === true;
  return { body: content.value, headers, deliveries: deliveries ?? Number(flagged), failures: failures ?? 0 };
}

function decode(bytes: Buffer, type: unknown): { value: unknown } | { malformed: string } {
  if (type === "application/data") return { value: bytes };
  if (type !== "application/json" && type !== "text/plain") {
    return { malformed: "the content type is not application/json, text/plain or application/data" };
  }
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    return { malformed: "the body is not UTF-8" };
  }
  return type === "text/plain" ? { value: text } : (parse(text) ?? { malformed: "the body is not JSON" });
}

/** A message that ran out of deliveries: as it was sent, with fresh counts and the reason in its headers. */
export function sealExhausted(text: string, queue: string, reason: string): string {
  const { evenkeel: _counts, ...envelope } = JSON.parse(text.trimStart());
  try {
    return JSON.stringify({
      ...envelope,
      headers: { ...envelope.headers, ...deadHeaders(queue, reason) },
      properties: { ...envelope.properties, delivery_info: { exchange: "", routing_key: `${queue}.dead` } },
    });
  } catch {
    // JSON.parse takes headers that are nested too deep to be written again.
    return sealMalformed(Buffer.from(text), queue, reason);
  }
}

/** What could not be read, byte for byte, as the body of a sound message. */
export function sealMalformed(bytes: Buffer, queue: string, reason: string): string {
  const headers = JSON.stringify(deadHeaders(queue, reason));
  return seal(`${queue}.dead`, { body: bytes, contentType: "application/data", headers, priority: 0 });
}

const deadHeaders = (queue: string, reason: string) => ({ "x-dead-queue": queue, "x-dead-reason": reason });

function parse(text: string): { value: unknown } | undefined {
  try {
    return { value: JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text) };
  } catch {
    return undefined;
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
