import { isIPv6 } from "node:net";
import { type ChannelOptions, experimental } from "@grpc/grpc-js";
import type { Target } from "./target.js";

const scheme = "evenkeel-spread";

/**
 * What to give a channel so that it tries a name's addresses in a random order. gRPC takes the first that answers,
 * which would put everybody on one replica, and its own `shuffleAddressList` never swaps a list of two.
 */
export function spreadAddress({ address }: Target): string {
  experimental.registerResolver(scheme, SpreadResolver);
  return address.replace(/^dns:/, `${scheme}:`);
}

class SpreadResolver implements experimental.Resolver {
  readonly #dns: experimental.Resolver;

  constructor(
    target: experimental.GrpcUri,
    listener: experimental.ResolverListener,
    options: ChannelOptions,
  ) {
    this.#dns = experimental.createResolver(
      { ...target, scheme: "dns" },
      (found, ...rest) => listener(found.ok ? { ok: true, value: shuffled(found.value) } : found, ...rest),
      options,
    );
  }

  static getDefaultAuthority(target: experimental.GrpcUri): string {
    return target.path;
  }

  updateResolution(): void {
    this.#dns.updateResolution();
  }

  destroy(): void {
    this.#dns.destroy();
  }
}

/** The family that the system put first stays first, as the other may have no route. */
function shuffled(endpoints: experimental.Endpoint[]): experimental.Endpoint[] {
  const families = endpoints.map(({ addresses: [first] }) => first && "host" in first && isIPv6(first.host));
  return endpoints
    .map((endpoint, index) => ({
      endpoint,
      place: Math.random() + (families[index] === families[0] ? 0 : 1),
    }))
    .sort((a, b) => a.place - b.place)
    .map(({ endpoint }) => endpoint);
}
