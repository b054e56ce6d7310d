import type { IncomingMessage } from "node:http";
import { EvenkeelError, limits } from "@evenkeel/core";
import { decodeUtf8, parseExactJson } from "../json/exact-json.js";
import { HttpRefusal } from "./problem.js";

const MiB = 1024 * 1024;

/** In bytes. A body has room for escapes, white space and options beside the inputs that it holds. */
export const bodyLimits = {
  job: 4 * limits.inputBytes,
  batch: limits.batchBytes + 8 * MiB,
  other: 64 * 1024,
  /** Of all requests that are not yet answered. */
  total: 256 * MiB,
};

/** Reads JSON bodies under one shared budget. A body counts against it until `use` has settled. */
export function createBodyReader(totalBytes = bodyLimits.total) {
  let heldBytes = 0;

  async function collect(request: IncomingMessage, maxBytes: number, hold: (bytes: number) => void) {
    const tooLarge = () =>
      new EvenkeelError("too_large", `The request body is over this route's limit of ${maxBytes} bytes.`);
    if (Number(request.headers["content-length"]) > maxBytes) throw tooLarge();
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge();
      if (heldBytes + chunk.length > totalBytes) {
        throw new EvenkeelError(
          "unavailable",
          "The server holds too many large requests. Try again shortly.",
        );
      }
      hold(chunk.length);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  return async function withBody<T>(
    request: IncomingMessage,
    maxBytes: number,
    use: (body: unknown) => T,
  ): Promise<Awaited<T>> {
    const { "content-length": length = "0", "transfer-encoding": chunked } = request.headers;
    if (length === "0" && !chunked) return await use(undefined);
    let ownBytes = 0;
    try {
      const bytes = await collect(request, maxBytes, (more) => {
        ownBytes += more;
        heldBytes += more;
      });
      return await use(bytes.length === 0 ? undefined : parseBody(request, bytes));
    } finally {
      heldBytes -= ownBytes;
      // Discards the rest of a refused body. Closing instead would reset the connection and lose the reply.
      request.resume();
    }
  };
}

function parseBody({ headers }: IncomingMessage, bytes: Buffer): unknown {
  if (!/^application\/([\w.-]+\+)?json\s*(;|$)/i.test(headers["content-type"] ?? "")) {
    throw new HttpRefusal(415, "invalid_input", 'Send the body with "Content-Type: application/json".');
  }
  if ((headers["content-encoding"] ?? "identity") !== "identity") {
    throw new HttpRefusal(415, "invalid_input", "Send the body with no Content-Encoding.");
  }
  return parseExactJson(decodeUtf8(bytes, "The request body"), "The request body");
}
