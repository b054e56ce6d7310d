import { EvenkeelError } from "@evenkeel/core";
import type { StatusObject } from "@grpc/grpc-js";
import { isAnswer } from "../channel/status.js";

/** A little under the 1 MiB that nginx allows by default, as gRPC adds a few bytes to each message. */
const leastLimitBytes = 900_000;

/**
 * The error for a stream that looks cut by a limit on the size of a request. A dispatcher says why it ends a stream,
 * and a network that fails takes the whole connection with it, so a bare reset after many bytes points to a proxy.
 */
export function cutByProxy(ended: StatusObject, sentBytes: number, url: string): EvenkeelError | undefined {
  if (isAnswer(ended) || sentBytes < leastLimitBytes || !/RST_STREAM|\b413\b/.test(ended.details))
    return undefined;
  const size = `${(sentBytes / 1e6).toFixed(1)} MB`;
  return new EvenkeelError(
    "unavailable",
    `The stream to ${url} was reset after it had carried ${size} (${ended.details}). The likely cause is a proxy that limits the size of a request, since a worker's whole stream is one request. In nginx, set "client_max_body_size 0;".`,
  );
}
