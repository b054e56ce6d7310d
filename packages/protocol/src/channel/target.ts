import { EvenkeelError } from "@evenkeel/core";

export interface Target {
  /** The URL in full, with its port. */
  url: string;
  /** What a gRPC channel connects to. */
  address: string;
  secure: boolean;
}

const defaultPort = 7070;

/** Reads `grpc://host:port` or `grpcs://host:port`. Errors leave the URL out, as a wrong one may hold a password. */
export function parseTarget(url: unknown): Target {
  const text = url instanceof URL ? url.href : url;
  if (typeof text !== "string" || !URL.canParse(text.trim())) throw badUrl("is not a URL");
  const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text.trim());
  if (protocol === "http:" || protocol === "https:") throw badUrl("names a web server, not a gRPC port");
  if (protocol !== "grpc:" && protocol !== "grpcs:") throw badUrl("must start with grpc:// or grpcs://");
  if (username || password) throw badUrl("must not hold a user or a password (use the token option)");
  if (!hostname) throw badUrl("names no host");
  if (port === "0") throw badUrl("must have a port from 1 to 65535");
  if (pathname.length > 1 || search || hash) throw badUrl("must end after the port");
  const authority = `${hostname}:${port || defaultPort}`;
  // Without a scheme, gRPC would take a host called "unix" or "dns" for one.
  return { url: `${protocol}//${authority}`, address: `dns:${authority}`, secure: protocol === "grpcs:" };
}

function badUrl(problem: string): EvenkeelError {
  const message = `url ${problem}. A dispatcher's URL looks like "grpc://127.0.0.1:${defaultPort}".`;
  return new EvenkeelError("invalid_config", message, { field: "url" });
}
