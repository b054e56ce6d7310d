import type { KeyFilter, KeyKind, KeyOptions, KeyStatus, Service } from "@evenkeel/core";
import { checkKeyListing, checkKeySettings, checkNamedKey, type NamedKey } from "@evenkeel/core/internal";
import type * as wire from "../generated/evenkeel/v1/client.js";
import type { Connection } from "./connection.js";
import { required, unlessEmpty } from "./fields.js";

export function remoteKeys(call: Connection["call"]): Service["keys"] {
  const refOf = (key: string, options?: KeyOptions) => encodeRef(checkNamedKey(key, options));
  return {
    async list(filter) {
      const { query, page } = checkKeyListing(filter);
      const request = { ...query, tenants: [...(query.tenants ?? [])], page };
      const { keys, next = null } = await call("listKeys", request, "read");
      return { keys: keys.map(decodeKey), next };
    },
    get: async (key, options) => decodeKey(await call("getKey", refOf(key, options), "read")),
    async set(key, settings) {
      const { named, override } = checkKeySettings(key, settings);
      return decodeKey(await call("setKey", { ref: encodeRef(named), ...override }, "repeatable"));
    },
    pause: async (key, options) => decodeKey(await call("pauseKey", refOf(key, options), "repeatable")),
    resume: async (key, options) => decodeKey(await call("resumeKey", refOf(key, options), "repeatable")),
  };
}

const byRef =
  (method: "get" | "pause" | "resume") =>
  async (service: Service, { key, ...options }: wire.KeyRef) =>
    encodeKey(await service.keys[method](key, options as KeyOptions));

/** The words in a request are as the peer sent them: the service checks them. */
export const keyAnswers = {
  async listKeys(service: Service, { page, tenants, ...filter }: wire.ListKeysRequest) {
    const listing = { ...filter, ...page, tenant: unlessEmpty(tenants) } as KeyFilter;
    const { keys, next } = await service.keys.list(listing);
    return { keys: keys.map(encodeKey), next: next ?? undefined };
  },
  getKey: byRef("get"),
  async setKey(service: Service, { ref, limit, perMs }: wire.SetKeyRequest) {
    const { key, ...options } = required(ref, "ref");
    return encodeKey(
      await service.keys.set(key, { ...(options as KeyOptions), limit: limit ?? null, per: perMs }),
    );
  },
  pauseKey: byRef("pause"),
  resumeKey: byRef("resume"),
};

const encodeRef = (named: NamedKey): wire.KeyRef => ({ ...named, tenant: named.tenant ?? undefined });

function encodeKey(status: KeyStatus): wire.Key {
  return {
    ...status,
    tenant: status.tenant ?? undefined,
    limit: status.limit ?? undefined,
    perMs: status.per ?? undefined,
    throttledUntil: status.throttledUntil ?? undefined,
  };
}

function decodeKey({ perMs, ...key }: wire.Key): KeyStatus {
  return {
    ...key,
    kind: key.kind as KeyKind,
    scope: key.tenant === undefined ? "global" : "tenant",
    tenant: key.tenant ?? null,
    limit: key.limit ?? null,
    per: perMs ?? null,
    throttledUntil: key.throttledUntil ?? null,
  };
}
