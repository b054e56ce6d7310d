import { type ChannelCredentials, Client, connectivityState } from "@grpc/grpc-js";
import { channelOptions } from "../channel/settings.js";
import { spreadAddress } from "../channel/spread.js";
import type { Target } from "../channel/target.js";
import { TrackedCredentials } from "../channel/tracked-credentials.js";

const tickMs = 250;
const restMs = 2_000;
/** The silence after which the dispatcher is asked for a sign of life, and after which it is given up. */
const patience = {
  calls: { probeMs: 500, deafMs: 1_750 },
  /** Streams and waits are silent by nature, and nobody is held up by one. */
  waits: { probeMs: 5_000, deafMs: 10_000 },
};

const unchanged = (bytes: Buffer) => bytes;

/** Any answer will do, and this call needs neither a token nor the database. */
export const probeMethod = {
  path: "/grpc.health.v1.Health/Check",
  requestSerialize: unchanged,
  responseDeserialize: unchanged,
};

export interface CallInFlight {
  /** A stream or a wait. */
  isLong: boolean;
  /** How much longer the dispatcher may be silent while this call's request travels. */
  uploadMs?: number;
  /** It is safe to send again, so it is cancelled when the connection goes deaf, and then `isMoved`. */
  isMovable?: boolean;
  isMoved?: boolean;
}

/**
 * A gRPC channel and its calls. A firewall drops the connection of a frozen process without a word, and a frozen
 * dispatcher says nothing either, so it watches whether any byte arrives while calls wait.
 */
export class Channel {
  readonly client: Client;
  readonly credentials: TrackedCredentials;
  readonly calls = new Map<{ cancel(): void }, CallInFlight>();
  #shortCalls = 0;
  #timer: NodeJS.Timeout | undefined;
  /** By the wall clock, which unlike the monotonic one also runs while a machine is suspended. */
  #usedAt = Date.now();
  #bytesRead = 0;
  /** Counted in ticks, so that a pause of this process does not pass for the dispatcher's silence. */
  #silentMs = 0;

  constructor(
    target: Target,
    credentials: ChannelCredentials,
    private readonly onDeaf: () => void,
  ) {
    this.credentials = new TrackedCredentials(credentials);
    this.client = new Client(spreadAddress(target), this.credentials, channelOptions);
  }

  /** Whether its connection has been unused for long enough to have been dropped. */
  get hasRested(): boolean {
    return Date.now() - this.#usedAt > restMs && this.#isConnected;
  }

  get #isConnected(): boolean {
    return this.client.getChannel().getConnectivityState(false) === connectivityState.READY;
  }

  add(call: { cancel(): void }, state: CallInFlight): void {
    if (!state.isLong && this.#shortCalls++ === 0) this.#silentMs = 0;
    this.calls.set(call, state);
    this.#timer ??= setInterval(() => this.#tick(), tickMs).unref();
  }

  remove(call: { cancel(): void }): void {
    if (this.calls.get(call)?.isLong === false && --this.#shortCalls === 0) this.#silentMs = 0;
    this.calls.delete(call);
    this.#usedAt = Date.now();
  }

  #tick(): void {
    const { bytesRead } = this.credentials;
    const isSilent = bytesRead === this.#bytesRead && this.calls.size > 0 && this.#isConnected;
    this.#bytesRead = bytesRead;
    this.#silentMs = isSilent ? this.#silentMs + tickMs : 0;
    if (this.calls.size === 0) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
    const { probeMs, deafMs } = this.#shortCalls > 0 ? patience.calls : patience.waits;
    if (this.#silentMs === probeMs) this.#probe(deafMs);
    if (this.#silentMs < deafMs) return;
    let uploadMs = 0;
    for (const call of this.calls.values()) uploadMs += call.uploadMs ?? 0;
    if (this.#silentMs >= deafMs + uploadMs) this.onDeaf();
  }

  #probe(timeoutMs: number): void {
    const options = { deadline: Date.now() + timeoutMs };
    this.client.makeUnaryRequest(probeMethod.path, unchanged, unchanged, Buffer.alloc(0), options, () => {});
  }
}
