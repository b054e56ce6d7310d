export { decodeDownFrame, encodeDownFrame } from "./worker/down-codec.js";
export { createGrpcEndpoint, type GrpcEndpointOptions } from "./worker/endpoint.js";
export { workerService, workerWindowBytes } from "./worker/service.js";
export { decodeUpFrame, encodeUpFrame } from "./worker/up-codec.js";
