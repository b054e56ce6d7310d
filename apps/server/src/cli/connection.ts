import type { TlsOptions } from "@evenkeel/core";
import { fileContent, flag } from "./flags.js";

export const defaultUrl = "grpc://127.0.0.1:7070";

export interface ConnectionOptions {
  url?: string;
  token?: string;
  tlsCa?: Buffer;
  tlsCert?: Buffer;
  tlsKey?: Buffer;
}

export const connectionFlags = () => [
  flag("--url <url>", `a dispatcher's gRPC port; grpcs:// for TLS (default: "${defaultUrl}")`),
  flag("--token <token>", "when the server has tokens; the variable keeps it out of `ps`"),
  flag("--tls-ca <file>", "trust this authority", fileContent),
  flag("--tls-cert <file>", "a client certificate", fileContent),
  flag("--tls-key <file>", "its private key", fileContent),
];

export function connectionOf(options: ConnectionOptions): { url: string; token?: string; tls?: TlsOptions } {
  const { url = defaultUrl, token, tlsCa: ca, tlsCert: cert, tlsKey: key } = options;
  return { url, token, tls: ca || cert || key ? { ca, cert, key } : undefined };
}
