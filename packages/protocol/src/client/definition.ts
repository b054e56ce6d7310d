import { ClientServiceService } from "../generated/evenkeel/v1/client.js";

/** What `Server.addService` takes. */
export const clientService = ClientServiceService;

type Calls = typeof ClientServiceService;
export type UnaryCall = Exclude<keyof Calls, "streamEvents">;
export type RequestOf<Call extends keyof Calls> = ReturnType<Calls[Call]["requestDeserialize"]>;
export type ResponseOf<Call extends keyof Calls> = ReturnType<Calls[Call]["responseDeserialize"]>;
