import { type Duration, EvenkeelError, type TlsOptions } from "@evenkeel/core";
import { asConfig, checkOptions, hasCode, isOutage, parseDuration, Retries } from "@evenkeel/core/kit";
import {
  type ChannelCredentials,
  Client,
  type ClientReadableStream,
  type Metadata,
  type MethodDefinition,
  type StatusObject,
  status,
} from "@grpc/grpc-js";
import { channelCredentials, channelOptions } from "../channel/settings.js";
import { fromStatus, isAnswer } from "../channel/status.js";
import { parseTarget, type Target } from "../channel/target.js";
import { tokenMetadata } from "../channel/token.js";
import { TrackedCredentials } from "../channel/tracked-credentials.js";
import { clientService, type RequestOf, type ResponseOf, type UnaryCall } from "./definition.js";

/** One channel to a dispatcher: deadlines, retries, and errors that say whether a change may have been made. */
export class Connection {
  readonly requestTimeoutMs: number;
  readonly retries: Retries;
  readonly #target: Target;
  readonly #credentials: ChannelCredentials;
  readonly #metadata: Metadata;
  /** The current one, and abandoned ones that still have calls. */
  readonly #channels = new Set<Channel>();
  #current: Channel | undefined;
  #isClosed = false;

  constructor(options: ConnectionOptions) {
    const known = ["url", "token", "tls", "requestTimeout", "retryFor"];
    asConfig(() => checkOptions(options, "the connection's options", known));
    const { requestTimeout = "15s" } = options;
    const bounds = { minMs: 1, maxMs: 86_400_000 };
    this.requestTimeoutMs = asConfig(() => parseDuration(requestTimeout, "requestTimeout", bounds));
    this.retries = new Retries(options.retryFor);
    this.#target = parseTarget(options.url);
    this.#credentials = channelCredentials(this.#target, options.tls);
    this.#metadata = tokenMetadata(options.token);
  }

  /** `extraMs` lengthens the deadline of a call that is slow by nature. */
  call<Call extends UnaryCall>(
    name: Call,
    request: RequestOf<Call>,
    kind: CallKind,
    { extraMs = 0, signal }: { extraMs?: number; signal?: AbortSignal } = {},
  ): Promise<ResponseOf<Call>> {
    const method = clientService[name] as unknown as MethodDefinition<RequestOf<Call>, ResponseOf<Call>>;
    const attempt = () =>
      new Promise<ResponseOf<Call>>((resolve, reject) => {
        signal?.throwIfAborted();
        const channel = this.#open();
        const call = channel.client.makeUnaryRequest(
          method.path,
          method.requestSerialize,
          method.responseDeserialize,
          request,
          this.#metadata.clone(),
          { deadline: Date.now() + this.requestTimeoutMs + extraMs },
          (failure, response) => {
            if (!failure) return resolve(response as ResponseOf<Call>);
            if (failure.code === status.DEADLINE_EXCEEDED && !isAnswer(failure)) this.abandon(channel);
            reject(this.errorOf(failure, kind));
          },
        );
        this.#track(channel, call, name === "awaitJob", signal);
      });
    return this.retries.run(attempt, (error) =>
      kind === "change" ? unsent.has(error) : isOutage(error) && !signal?.aborted,
    );
  }

  streamEvents(request: RequestOf<"streamEvents">): ClientReadableStream<ResponseOf<"streamEvents">> {
    const { path, requestSerialize, responseDeserialize } = clientService.streamEvents;
    const metadata = this.#metadata.clone();
    const channel = this.#open();
    const call = channel.client.makeServerStreamRequest(
      path,
      requestSerialize,
      responseDeserialize,
      request,
      metadata,
    );
    this.#track(channel, call, true);
    return call;
  }

  errorOf(failure: Partial<StatusObject>, kind: CallKind): EvenkeelError {
    const error = fromStatus(failure, this.#target.url);
    if (isAnswer(failure) || !hasCode(error, "unavailable", "timeout")) return error;
    const isUnsent = failure.code === status.UNIMPLEMENTED || neverLeft.test(failure.details ?? "");
    if (kind !== "read" && !isUnsent) {
      return new EvenkeelError(
        "outcome_unknown",
        `${error.message} The change may or may not have been made.`,
      );
    }
    // "timeout" is kept for a job that does not finish in time.
    const unavailable = new EvenkeelError("unavailable", error.message);
    if (isUnsent) unsent.add(unavailable);
    return unavailable;
  }

  /** Gives up a connection that may have gone deaf. Short calls finish on it; streams and waits move to the next. */
  abandon(channel = this.#current): void {
    if (!channel || channel !== this.#current) return;
    this.#current = undefined;
    for (const [call, isLong] of channel.calls) if (isLong) call.cancel();
    channel.client.close();
    this.#endIfUnused(channel);
  }

  close(): void {
    this.#isClosed = true;
    this.retries.stop();
    for (const { calls } of this.#channels) for (const call of calls.keys()) call.cancel();
    this.abandon();
  }

  #open(): Channel {
    if (this.#isClosed) throw new EvenkeelError("unavailable", "The client is closed.");
    if (!this.#current) {
      const credentials = new TrackedCredentials(this.#credentials);
      const client = new Client(this.#target.address, credentials, channelOptions);
      this.#current = { client, credentials, calls: new Map() };
      this.#channels.add(this.#current);
    }
    return this.#current;
  }

  #endIfUnused(channel: Channel): void {
    if (channel === this.#current || channel.calls.size > 0) return;
    this.#channels.delete(channel);
    // A turn later, so that a healthy connection can first say that it is closing.
    setImmediate(() => channel.credentials.endConnections());
  }

  #track(
    channel: Channel,
    call: Cancellable & NodeJS.EventEmitter,
    isLong: boolean,
    signal?: AbortSignal,
  ): void {
    const cancel = () => call.cancel();
    channel.calls.set(call, isLong);
    signal?.addEventListener("abort", cancel);
    call.once("status", () => {
      channel.calls.delete(call);
      signal?.removeEventListener("abort", cancel);
      this.#endIfUnused(channel);
    });
  }
}

type Cancellable = { cancel(): void };

interface Channel {
  client: Client;
  credentials: TrackedCredentials;
  /** Calls in flight, each with whether it is a stream or a wait. */
  calls: Map<Cancellable, boolean>;
}

export interface ConnectionOptions {
  /** `grpc://host:port`, or `grpcs://host:port` for TLS. */
  url: string;
  token?: string;
  tls?: TlsOptions;
  /** The deadline of each try of a call. Default: 15 s. */
  requestTimeout?: Duration;
  /** How long after its first failure a call is tried again, where that is safe. Default: 5 s. */
  retryFor?: Duration;
}

/** A "repeatable" change does no more the second time. Any other is tried again only if it never left. */
export type CallKind = "read" | "repeatable" | "change";

// gRPC says only in words that a call found no connection. Words that are not known here err towards "unknown".
const neverLeft =
  /No connection established|Name resolution failed|before call started|waiting for (LB pick|name resolution)/i;
const unsent = new WeakSet<EvenkeelError>();
