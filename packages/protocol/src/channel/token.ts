import { EvenkeelError } from "@evenkeel/core";
import { Metadata } from "@grpc/grpc-js";

/** A call's metadata, with `authorization: Bearer <token>` when there is a token. */
export function tokenMetadata(token: string | undefined): Metadata {
  const metadata = new Metadata();
  if (token === undefined) return metadata;
  // Trimmed, as a token read from a file ends in a line break. gRPC's own check would quote it in its error.
  const text = typeof token === "string" ? token.trim() : "";
  if (!/^[\x21-\x7e]+$/.test(text)) {
    const message = "token must be a non-empty string of printable ASCII characters without spaces.";
    throw new EvenkeelError("invalid_config", message, { field: "token" });
  }
  metadata.set("authorization", `Bearer ${text}`);
  return metadata;
}

export function tokenOf(metadata: Metadata): string | undefined {
  const [header] = metadata.get("authorization");
  return typeof header === "string" ? /^bearer +(\S+)$/i.exec(header)?.[1] : undefined;
}
