import type { MethodDefinition } from "@grpc/grpc-js";
import { WorkerServiceService } from "../generated/evenkeel/v1/worker.js";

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
