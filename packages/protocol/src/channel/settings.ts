import { EvenkeelError, limits, type TlsOptions } from "@evenkeel/core";
import { asConfig, checkOptions, checkPem, messageOf } from "@evenkeel/core/kit";
import { type ChannelCredentials, type ChannelOptions, credentials } from "@grpc/grpc-js";
import type { Target } from "./target.js";

/** The largest message of the client service: a full batch, and room for its jobs' options. */
export const maxMessageBytes = limits.batchBytes + 8 * 1024 * 1024;

export const channelOptions: Readonly<ChannelOptions> = Object.freeze({
  // A shared pool would hand a new channel the connection that has just gone deaf.
  "grpc.use_local_subchannel_pool": 1,
  "grpc.max_receive_message_length": maxMessageBytes,
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 2_000,
  // Replicas come and go behind a name. By default, a channel that has lost them all looks again only after 30 s.
  "grpc.dns_min_time_between_resolutions_ms": 1_000,
  "grpc.keepalive_time_ms": 20_000,
  "grpc.keepalive_timeout_ms": 10_000,
  // Callers retry by themselves, and gRPC's own retries keep a copy of all that a stream sends.
  "grpc.enable_retries": 0,
  "grpc.enable_channelz": 0,
  "grpc.enable_http_proxy": 0,
  "grpc.service_config_disable_resolution": 1,
});

/** `tls.ca` replaces the system's authorities; `tls.cert` and `tls.key` are the client's own certificate. */
export function channelCredentials(target: Target, tls?: TlsOptions): ChannelCredentials {
  if (!target.secure) {
    if (tls === undefined) return credentials.createInsecure();
    throw badTls(`tls is set, but ${target.url} is not encrypted. Start the URL with grpcs://.`);
  }
  asConfig(() => checkOptions(tls ?? {}, "tls", ["ca", "cert", "key"], "tls."));
  if ((tls?.cert === undefined) !== (tls?.key === undefined)) {
    throw badTls("tls.cert and tls.key go together, but only one is set.");
  }
  const [ca, key, cert] = (["ca", "key", "cert"] as const).map((name) =>
    tls?.[name] === undefined ? null : checkPem(tls[name], `tls.${name}`),
  );
  try {
    return credentials.createSsl(ca, key, cert);
  } catch (error) {
    throw badTls(`tls cannot be used: ${messageOf(error)}`);
  }
}

function badTls(message: string): EvenkeelError {
  return new EvenkeelError("invalid_config", message, { field: "tls" });
}
