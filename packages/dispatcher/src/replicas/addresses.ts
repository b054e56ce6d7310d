import { isIPv6 } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import type { Leader } from "@evenkeel/core";
import { isLoopback } from "../grpc/listen-options.js";

/** What a replica knows of the machine that it runs on. */
export interface Machine {
  name: string;
  /** Those that another machine might reach: no loopback or link-local ones. */
  addresses: string[];
}

export function thisMachine(): Machine {
  let addresses: string[] = [];
  try {
    addresses = Object.values(networkInterfaces())
      .flatMap((entries = []) => entries)
      .filter(({ internal, address }) => !internal && !/^(169\.254\.|fe[89ab].:)/i.test(address))
      .map(({ address }) => address);
  } catch {
    // Some sandboxes do not list their interfaces. Replicas there need advertiseUrl, or else take turns.
  }
  return { name: hostname(), addresses };
}

export function grpcUrl(host: string, port: number, isSecure: boolean): string {
  return `${isSecure ? "grpcs" : "grpc"}://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** The addresses at which a port that is bound to `bound` can be reached. */
export function reachableAt(bound: string, { addresses }: Machine): string[] {
  const v4 = ["127.0.0.1", ...addresses.filter((address) => !isIPv6(address))];
  if (bound === "0.0.0.0") return v4;
  return bound === "::" ? [...v4, ...addresses.filter((address) => isIPv6(address))] : [bound];
}

/**
 * The leader's URLs that can mean it from here. On another machine, loopback leads to some other process, and so
 * does an address that both machines have, such as that of Docker's bridge. That process must not get the secret.
 */
export function urlsToTry(leader: Pick<Leader, "host" | "urls">, here: Machine): string[] {
  if (leader.host === here.name) return leader.urls;
  return leader.urls.filter((url) => {
    const host = new URL(url).hostname.replace(/^\[(.*)\]$/, "$1");
    return !isLoopback(host) && !here.addresses.includes(host);
  });
}
