import { BlockList, isIP } from "node:net";
import { createSecureContext } from "node:tls";
import { EvenkeelError, type TlsOptions } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  return (
    host === "localhost" || (isIP(host) !== 0 && loopback.check(host, isIP(host) === 6 ? "ipv6" : "ipv4"))
  );
}

/** Runs a bind, and words its failure with the flag that fixes it. */
export async function listenOn<T>(
  host: string,
  port: number,
  flag: string,
  bind: () => Promise<T>,
): Promise<T> {
  try {
    return await bind();
  } catch (error) {
    // The dispatcher also starts as it binds, and words those failures itself.
    if (error instanceof EvenkeelError && error.field !== "host" && error.field !== "port") throw error;
    const cause = messageOf(error);
    const message = /already in use/.test(cause)
      ? `Port ${port} on ${host} is already in use. Stop what holds it, or pass another ${flag}.`
      : `Cannot listen on ${host}, port ${port} (${flag}): ${cause}`;
    throw new EvenkeelError("unavailable", message, { cause: error });
  }
}

export function httpUrl(host: string, port: number, secure: boolean): string {
  return `${secure ? "https" : "http"}://${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
}

export function serverTls({ cert, key, ca }: TlsOptions): TlsOptions | undefined {
  if (!cert && !key && !ca) return undefined;
  if (!cert || !key) throw new EvenkeelError("invalid_config", "TLS needs both --tls-cert and --tls-key.");
  try {
    createSecureContext({ cert, key, ca });
  } catch (error) {
    const message = `--tls-cert and --tls-key must be a certificate and its key, in PEM: ${messageOf(error)}`;
    throw new EvenkeelError("invalid_config", message);
  }
  return { cert, key, ca };
}
