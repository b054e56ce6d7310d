import type { MethodDefinition } from "@grpc/grpc-js";
import { WorkerServiceService } from "../generated/evenkeel/v1/worker.js";

/**
 * The HTTP/2 window at both ends of a worker's stream. A window is all that can be sent in one round trip, so the
 * default of 64 KiB would leave a worker that is 70 ms away with under 1 MB a second.
 */
export const workerWindowBytes = 1024 * 1024;

const unchanged = (bytes: Buffer) => bytes;

/** The worker service over plain bytes: one frame may be several gRPC messages, so its ends call the codecs. */
export const workerService: { readonly work: MethodDefinition<Buffer, Buffer> } = {
  work: {
    ...WorkerServiceService.work,
    requestSerialize: unchanged,
    requestDeserialize: unchanged,
    responseSerialize: unchanged,
    responseDeserialize: unchanged,
  },
};
