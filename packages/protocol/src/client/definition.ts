import { onceEach } from "@evenkeel/core/internal";
import { ClientServiceService, type Event } from "../generated/evenkeel/v1/client.js";

const serialize = ClientServiceService.streamEvents.responseSerialize;
const bytesOf = onceEach((event: Event) => serialize({ events: [event], cursor: "" }));

/** What `Server.addService` takes. */
export const clientService: Calls = {
  ...ClientServiceService,
  streamEvents: {
    ...ClientServiceService.streamEvents,
    // Protobuf reads messages that are laid end to end as one, so streams can share the bytes of each event.
    responseSerialize: ({ events, cursor }) =>
      Buffer.concat([...events.map(bytesOf), serialize({ events: [], cursor })]),
  },
};

type Calls = typeof ClientServiceService;
export type StreamCall = "streamEvents" | "readJobs";
export type UnaryCall = Exclude<keyof Calls, StreamCall>;
export type RequestOf<Call extends keyof Calls> = ReturnType<Calls[Call]["requestDeserialize"]>;
export type ResponseOf<Call extends keyof Calls> = ReturnType<Calls[Call]["responseDeserialize"]>;
