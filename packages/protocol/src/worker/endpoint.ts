import {
  type DownFrame,
  EvenkeelError,
  type StreamEnd,
  type TlsOptions,
  type UpFrame,
  type WorkerEndpoint,
} from "@evenkeel/core";
import { asConfig, checkOptions, messageOf } from "@evenkeel/core/kit";
import { Client, type Metadata, type StatusObject, status } from "@grpc/grpc-js";
import { channelCredentials, channelOptions } from "../channel/settings.js";
import { spreadAddress } from "../channel/spread.js";
import { fromStatus } from "../channel/status.js";
import { parseTarget, type Target } from "../channel/target.js";
import { tokenMetadata } from "../channel/token.js";
import { TrackedCredentials } from "../channel/tracked-credentials.js";
import { cutByProxy } from "./cut-by-proxy.js";
import { decodeDownFrame } from "./down-codec.js";
import { workerService, workerWindowBytes } from "./service.js";
import { encodeGoodbye, encodeUpFrame } from "./up-codec.js";

export interface GrpcEndpointOptions {
  /** `grpc://host:port`, or `grpcs://host:port` for TLS. */
  url: string;
  token?: string;
  tls?: TlsOptions;
}

/** How long a stream that was closed cleanly may take to deliver its last frames. */
const goodbyeMs = 1_000;

const workerChannelOptions = { ...channelOptions, "grpc-node.flow_control_window": workerWindowBytes };

/** A dispatcher over gRPC. Each stream gets a new connection, so a deaf one is never used twice. */
export function createGrpcEndpoint(options: GrpcEndpointOptions): WorkerEndpoint & { close(): void } {
  asConfig(() => checkOptions(options, "the endpoint's options", ["url", "token", "tls"]));
  const target = parseTarget(options.url);
  const credentials = channelCredentials(target, options.tls);
  const metadata = tokenMetadata(options.token);
  const streams = new Set<Stream>();

  return {
    connect(peer) {
      const stream = openStream(target, new TrackedCredentials(credentials), metadata.clone(), peer, () =>
        streams.delete(stream),
      );
      streams.add(stream);
      return stream;
    },
    close() {
      for (const stream of streams) stream.fail(new EvenkeelError("unavailable", "The endpoint was closed."));
    },
  };
}

interface Stream extends StreamEnd<UpFrame> {
  /** Ends the stream, and tells the peer why. */
  fail(error: unknown): void;
}

function openStream(
  target: Target,
  credentials: TrackedCredentials,
  metadata: Metadata,
  peer: StreamEnd<DownFrame>,
  onClose: () => void,
): Stream {
  const { url } = target;
  const client = new Client(spreadAddress(target), credentials, workerChannelOptions);
  const { path, requestSerialize, responseDeserialize } = workerService.work;
  const call = client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, metadata);
  let isOpen = true;
  let sentBytes = 0;
  let goodbyeTimer: NodeJS.Timeout | undefined;

  function close(error?: EvenkeelError): void {
    if (!isOpen) return;
    isOpen = false;
    onClose();
    if (error) {
      call.cancel();
    } else {
      call.end(encodeGoodbye());
      goodbyeTimer = setTimeout(() => call.cancel(), goodbyeMs).unref();
    }
  }

  function fail(cause: unknown): void {
    if (!isOpen) return;
    const error =
      cause instanceof EvenkeelError
        ? cause
        : new EvenkeelError("unavailable", `The stream to ${url} failed: ${messageOf(cause)}`, { cause });
    close(error);
    peer.close(error);
  }

  call.on("data", (bytes: Buffer) => {
    if (!isOpen) return;
    let frame: DownFrame;
    try {
      frame = decodeDownFrame(bytes);
    } catch (error) {
      return fail(new EvenkeelError("unavailable", `${url} broke the worker protocol. ${messageOf(error)}`));
    }
    peer.send(frame);
  });
  // The "status" event says the same, and comes for a clean end too.
  call.on("error", () => {});
  call.on("status", (ended: StatusObject) => {
    clearTimeout(goodbyeTimer);
    client.close();
    setImmediate(() => credentials.endConnections());
    const error =
      ended.code === status.OK
        ? new EvenkeelError("unavailable", `The dispatcher at ${url} ended the stream.`)
        : (cutByProxy(ended, sentBytes, url) ?? fromStatus(ended, url));
    // Frames that came before the status, such as a Reject, may still wait in the call's buffer.
    setImmediate(fail, error);
  });

  return {
    send(frame) {
      if (!isOpen) return;
      try {
        for (const bytes of encodeUpFrame(frame)) {
          sentBytes += bytes.length;
          call.write(bytes);
        }
      } catch (error) {
        queueMicrotask(() => fail(error));
      }
    },
    close,
    fail,
  };
}
