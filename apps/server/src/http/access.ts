import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { EvenkeelError, type Grant, type TokenGrant } from "@evenkeel/core";
import { show } from "@evenkeel/core/kit";
import { createAuthenticator } from "@evenkeel/core/service";
import type { Route } from "./route.js";

export interface AccessOptions {
  tokens?: TokenGrant[];
  /** Host names that a server with no tokens answers to, beside localhost and IP addresses. */
  allowedHosts?: string[];
}

/** Decides from the headers alone, before any of the body is read. An open route gives no grant. */
export function createGate({ tokens = [], allowedHosts = [] }: AccessOptions) {
  const authenticate = createAuthenticator(tokens);
  const hosts = ["localhost", ...allowedHosts.map((host) => host.toLowerCase())];

  return function admit(access: Route["access"], headers: IncomingHttpHeaders): Grant | undefined {
    if (access === "probe") return undefined;
    if (tokens.length === 0) refuseWebPages(headers, hosts);
    if (access === "public") return undefined;
    const grant = authenticate(/^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1]);
    if (access === "metrics" && grant.tenants) throw forbidden("a token that is not bound to tenants");
    if (access === "client" && grant.role === "worker") throw forbidden("a client or admin token");
    if (access === "admin" && grant.role !== "admin") throw forbidden("an admin token");
    return grant;
  };
}

const forbidden = (needed: string) => new EvenkeelError("forbidden", `This route needs ${needed}.`);

/** Any page can make a browser call loopback: directly, which sets Origin, or by pointing its own name there. */
function refuseWebPages({ host = "", origin }: IncomingHttpHeaders, hosts: string[]): void {
  const name = /^(?:\[(.+)\]|([^:]+))(?::\d+)?$/.exec(host.toLowerCase())?.slice(1).join("") ?? "";
  if (!isIP(name) && !hosts.includes(name)) {
    throw new EvenkeelError(
      "forbidden",
      `A server with no tokens does not answer to the host ${show(host)}. Configure tokens, or add the name to --allowed-hosts.`,
    );
  }
  if (origin !== undefined && origin.replace(/^https?:\/\//, "").toLowerCase() !== host.toLowerCase()) {
    throw new EvenkeelError(
      "forbidden",
      `A server with no tokens refuses requests from the web origin ${show(origin)}.`,
    );
  }
}
