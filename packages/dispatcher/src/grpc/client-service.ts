import type { Service } from "@evenkeel/core";
import { withDeadline } from "@evenkeel/core/kit";
import { toStatus } from "@evenkeel/protocol";
import { answerEvents, answers, clientService } from "@evenkeel/protocol/client";
import type { handleUnaryCall, Metadata, Server, ServerWritableStream } from "@grpc/grpc-js";

type ServiceFor = (metadata: Metadata) => Service;
type Answer = (service: Service, request: never, signal: () => AbortSignal) => Promise<unknown>;

/** Serves `evenkeel.v1.ClientService`. `serviceFor` gives what a caller may use, or throws to refuse the call. */
export function addClientService(server: Server, serviceFor: ServiceFor): void {
  const unary = Object.entries(answers).map(([name, answer]) => [name, unaryHandler(serviceFor, answer)]);
  server.addService(clientService, {
    ...Object.fromEntries(unary),
    streamEvents: (call: ServerWritableStream<never, unknown>) => streamEvents(serviceFor, call),
  });
}

function unaryHandler(serviceFor: ServiceFor, answer: Answer): handleUnaryCall<never, unknown> {
  return async (call, reply) => {
    try {
      reply(null, await answer(serviceFor(call.metadata), call.request, () => whenCancelled(call)));
    } catch (error) {
      reply(toStatus(error));
    }
  };
}

async function streamEvents(
  serviceFor: ServiceFor,
  call: ServerWritableStream<never, unknown>,
): Promise<void> {
  const signal = whenCancelled(call);
  try {
    for await (const batch of answerEvents(serviceFor(call.metadata), call.request, signal)) {
      // gRPC counts messages, not bytes. One at a time leaves the backlog in the service, which bounds it.
      await written(call, batch, signal);
    }
    call.end();
  } catch (error) {
    if (!signal.aborted) call.emit("error", toStatus(error));
  }
}

function written(
  call: ServerWritableStream<never, unknown>,
  message: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  return withDeadline({ signal }, () => new Promise((resolve) => call.write(message, resolve)));
}

function whenCancelled(call: { cancelled: boolean } & NodeJS.EventEmitter): AbortSignal {
  const controller = new AbortController();
  if (call.cancelled) controller.abort();
  else call.once("cancelled", () => controller.abort());
  return controller.signal;
}
