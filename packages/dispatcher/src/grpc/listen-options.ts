import { X509Certificate } from "node:crypto";
import { BlockList, isIP } from "node:net";
import { createSecureContext } from "node:tls";
import { EvenkeelError, type TlsOptions, type TokenGrant } from "@evenkeel/core";
import {
  asConfig,
  checkBoolean,
  checkInteger,
  checkName,
  checkOptions,
  checkPem,
  messageOf,
  show,
} from "@evenkeel/core/kit";
import { createAuthenticator } from "@evenkeel/core/service";

export interface ListenOptions {
  /** Default: 127.0.0.1. Any address but loopback needs `tokens` or `allowUnauthenticated`. */
  host?: string;
  /** 0 takes a free port. */
  port: number;
  /** With none, every caller is an admin. */
  tokens?: readonly TokenGrant[];
  /** `cert` and `key` turn TLS on. With `ca` too, each client needs a certificate that it signed. */
  tls?: TlsOptions;
  allowUnauthenticated?: boolean;
  /** Where other replicas reach this one, such as `grpc://10.0.0.5:7070`. Default: the addresses that it listens on. */
  advertiseUrl?: string;
}

export interface ListenAddress {
  host: string;
  port: number;
  /** What a worker or a client on this machine connects to. */
  url: string;
}

export type ListenSettings = ReturnType<typeof check>;

export function checkListenOptions(options: ListenOptions): ListenSettings {
  return asConfig(() => check(options));
}

function check(options: ListenOptions) {
  checkOptions(options, "listen's options", [
    "host",
    "port",
    "tokens",
    "tls",
    "allowUnauthenticated",
    "advertiseUrl",
  ]);
  const { tokens = [], allowUnauthenticated = false } = options;
  const host = checkName(options.host ?? "127.0.0.1", "host").replace(/^\[(.*)\]$/, "$1");
  const port = checkInteger(options.port, "port", 0, 65_535);
  const authenticate = createAuthenticator(tokens);
  const isOpenToAll = tokens.length === 0;
  if (!checkBoolean(allowUnauthenticated, "allowUnauthenticated") && isOpenToAll && !isLoopback(host)) {
    throw refusal(
      "host",
      `${show(host)} is not a loopback address, and without tokens anyone who reaches it is an admin. Set tokens, or allowUnauthenticated if the network is private.`,
    );
  }
  return {
    host,
    port,
    authenticate,
    isOpenToAll,
    tls: options.tls === undefined ? undefined : checkTls(options.tls),
    advertiseUrl: checkAdvertiseUrl(options),
  };
}

function checkAdvertiseUrl({ advertiseUrl, tls }: ListenOptions): string | undefined {
  if (advertiseUrl === undefined) return undefined;
  const scheme = tls === undefined ? "grpc:" : "grpcs:";
  const text = String(advertiseUrl).trim();
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The value is left out of the message, as a wrong one may hold a password.
  if (!url?.hostname || url.href.replace(/\/$/, "") !== `${scheme}//${url.host}` || url.port === "0") {
    const because = `as this port has ${tls === undefined ? "no TLS" : "TLS"}`;
    throw refusal(
      "advertiseUrl",
      `must be a host and a port after ${scheme}//, ${because}: "${scheme}//10.0.0.5:7070".`,
    );
  }
  if (["0.0.0.0", "[::]"].includes(url.hostname)) {
    throw refusal("advertiseUrl", `must name this replica to the others, which ${url.hostname} does not.`);
  }
  return url.href;
}

export function isLoopback(host: string): boolean {
  const family = isIP(host);
  if (family === 0) return host.toLowerCase() === "localhost";
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  return loopback.check(host, family === 4 ? "ipv4" : "ipv6");
}

function checkTls(tls: TlsOptions): { cert: Buffer; key: Buffer; ca: Buffer | null } {
  checkOptions(tls, "tls", ["cert", "key", "ca"], "tls.");
  const cert = checkPem(tls.cert, "tls.cert");
  const key = checkPem(tls.key, "tls.key");
  const ca = tls.ca === undefined ? null : checkPem(tls.ca, "tls.ca");
  try {
    createSecureContext({ cert, key });
    // TLS skips an authority that it cannot read, and would then turn every client away.
    if (ca) new X509Certificate(ca);
  } catch (error) {
    throw refusal("tls", `cannot be used: ${messageOf(error)}`);
  }
  return { cert, key, ca };
}

function refusal(field: string, problem: string): EvenkeelError {
  return new EvenkeelError("invalid_config", `${field} ${problem}`, { field });
}
