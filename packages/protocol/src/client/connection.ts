import { type Duration, EvenkeelError, type TlsOptions } from "@evenkeel/core";
import { onAbort } from "@evenkeel/core/internal";
import { asConfig, checkOptions, hasCode, isOutage, parseDuration, Retries } from "@evenkeel/core/kit";
import {
  type ChannelCredentials,
  type ClientReadableStream,
  type Metadata,
  type MethodDefinition,
  type StatusObject,
  status,
} from "@grpc/grpc-js";
import { channelCredentials } from "../channel/settings.js";
import { fromStatus, isAnswer } from "../channel/status.js";
import { parseTarget, type Target } from "../channel/target.js";
import { tokenMetadata } from "../channel/token.js";
import { type CallInFlight, Channel, probeMethod } from "./channel.js";
import {
  clientService,
  type RequestOf,
  type ResponseOf,
  type StreamCall,
  type UnaryCall,
} from "./definition.js";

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
    const method = clientService[name] as unknown as Method<RequestOf<Call>, ResponseOf<Call>>;
    const attempt = async () => {
      const limits = { deadline: Date.now() + this.requestTimeoutMs + extraMs, signal };
      if (name === "awaitJob") return this.#send(method, request, kind, limits, { isLong: true });
      if (kind !== "change") return this.#sendMovable(method, request, kind, limits, extraMs);
      // This one cannot be sent twice, so a call that can finds out first whether the connection still works.
      if (this.#current?.hasRested) {
        await this.#sendMovable(probeMethod, Buffer.alloc(0), "read", limits, 0).catch(() => {});
      }
      return this.#send(method, request, kind, limits, { isLong: false });
    };
    return this.retries.run(attempt, (error) =>
      kind === "change" ? unsent.has(error) : isOutage(error) && !signal?.aborted,
    );
  }

  /** With `extraMs` the stream has a deadline, as a call does, and with 0 it is expected to end as soon. */
  stream<Call extends StreamCall>(
    name: Call,
    request: RequestOf<Call>,
    { extraMs, signal }: { extraMs?: number; signal?: AbortSignal } = {},
  ): ClientReadableStream<ResponseOf<Call>> {
    const method = clientService[name] as unknown as Method<RequestOf<Call>, ResponseOf<Call>>;
    const channel = this.#open();
    const call = channel.client.makeServerStreamRequest(
      method.path,
      method.requestSerialize,
      method.responseDeserialize,
      request,
      this.#metadata.clone(),
      extraMs === undefined ? {} : { deadline: Date.now() + this.requestTimeoutMs + extraMs },
    );
    // Whoever reads the stream is told of a failure when it next asks, which may be much later.
    call.on("error", (failure: StatusObject) => this.#abandonIfDeaf(channel, failure));
    this.#track(channel, call, extraMs === 0 ? { isLong: false, isMovable: true } : { isLong: true }, signal);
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
    for (const [call, { isLong }] of channel.calls) if (isLong) call.cancel();
    channel.client.close();
    this.#endIfUnused(channel);
  }

  close(): void {
    this.#isClosed = true;
    this.retries.stop();
    for (const { calls } of this.#channels) for (const call of calls.keys()) call.cancel();
    this.abandon();
  }

  /** Sends the call once more if its connection goes deaf. That is part of one try, as the dispatcher may only be slow. */
  async #sendMovable<Request, Response>(
    method: Method<Request, Response>,
    request: Request,
    kind: CallKind,
    limits: CallLimits,
    uploadMs: number,
  ): Promise<Response> {
    const first: CallInFlight = { isLong: false, uploadMs, isMovable: true };
    try {
      return await this.#send(method, request, kind, limits, first);
    } catch (error) {
      if (!first.isMoved) throw error;
      return this.#send(method, request, kind, limits, { isLong: false, uploadMs }).catch((second) => {
        // The first may have made its change, whatever became of the second.
        throw kind === "read" ? second : error;
      });
    }
  }

  #send<Request, Response>(
    { path, requestSerialize, responseDeserialize }: Method<Request, Response>,
    request: Request,
    kind: CallKind,
    { deadline, signal }: CallLimits,
    state: CallInFlight,
  ): Promise<Response> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const channel = this.#open();
      const call = channel.client.makeUnaryRequest(
        path,
        requestSerialize,
        responseDeserialize,
        request,
        this.#metadata.clone(),
        { deadline },
        (failure, response) => {
          if (!failure) return resolve(response as Response);
          this.#abandonIfDeaf(channel, failure);
          reject(this.errorOf(state.isMoved ? { details: "its connection went silent" } : failure, kind));
        },
      );
      this.#track(channel, call, state, signal);
    });
  }

  #abandonIfDeaf(channel: Channel, failure: StatusObject): void {
    if (failure.code === status.DEADLINE_EXCEEDED && !isAnswer(failure)) this.abandon(channel);
  }

  #leaveDeaf(channel: Channel): void {
    this.abandon(channel);
    for (const [call, state] of channel.calls) {
      if (!state.isMovable) continue;
      state.isMoved = true;
      call.cancel();
    }
  }

  #open(): Channel {
    if (this.#isClosed) throw new EvenkeelError("unavailable", "The client is closed.");
    if (!this.#current) {
      const channel = new Channel(this.#target, this.#credentials, () => this.#leaveDeaf(channel));
      this.#current = channel;
      this.#channels.add(channel);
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
    call: { cancel(): void } & NodeJS.EventEmitter,
    state: CallInFlight,
    signal?: AbortSignal,
  ): void {
    const cancel = () => call.cancel();
    channel.add(call, state);
    const stopListening = onAbort(signal, cancel);
    call.once("status", () => {
      channel.remove(call);
      stopListening();
      this.#endIfUnused(channel);
    });
  }
}

type Method<Request, Response> = Pick<
  MethodDefinition<Request, Response>,
  "path" | "requestSerialize" | "responseDeserialize"
>;

interface CallLimits {
  deadline: number;
  signal: AbortSignal | undefined;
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
