import type { EvenkeelError, Service } from "@evenkeel/core";
import { withDeadline } from "@evenkeel/core/kit";
import { toStatus } from "@evenkeel/protocol";
import { answerEvents, answerReadJobs, answers, clientService } from "@evenkeel/protocol/client";
import type { handleUnaryCall, Metadata, Server, ServerWritableStream } from "@grpc/grpc-js";

type ServiceFor = (metadata: Metadata) => Service;
type Waits = Set<AbortController>;
type Answer = (service: Service, request: never, signal: () => AbortSignal) => Promise<unknown>;

/** Serves `evenkeel.v1.ClientService`. `serviceFor` gives what a caller may use, or throws to refuse the call. */
export function addClientService(server: Server, serviceFor: ServiceFor) {
  const waits: Waits = new Set();
  const unary = Object.entries(answers).map(([name, answer]) => [
    name,
    unaryHandler(serviceFor, answer, waits),
  ]);
  server.addService(clientService, {
    ...Object.fromEntries(unary),
    streamEvents: (call: ServerWritableStream<never, unknown>) =>
      stream(serviceFor, answerEvents, call, waits),
    readJobs: (call: ServerWritableStream<never, unknown>) => stream(serviceFor, answerReadJobs, call, waits),
  });
  return {
    /** Fails the event streams and the waits for a job, which would otherwise sit out an outage here. */
    endWaits(reason: EvenkeelError): void {
      for (const wait of waits) wait.abort(reason);
    },
  };
}

function unaryHandler(serviceFor: ServiceFor, answer: Answer, waits: Waits): handleUnaryCall<never, unknown> {
  return async (call, reply) => {
    try {
      reply(null, await answer(serviceFor(call.metadata), call.request, () => whenEnded(call, waits)));
    } catch (error) {
      reply(toStatus(error));
    }
  };
}

async function stream(
  serviceFor: ServiceFor,
  answer: (service: Service, request: never, signal: AbortSignal) => AsyncIterable<unknown>,
  call: ServerWritableStream<never, unknown>,
  waits: Waits,
): Promise<void> {
  const signal = whenEnded(call, waits);
  try {
    for await (const batch of answer(serviceFor(call.metadata), call.request, signal)) {
      // gRPC counts messages, not bytes. One at a time leaves the backlog in the service, which bounds it.
      await written(call, batch, signal);
    }
    signal.throwIfAborted();
    call.end();
  } catch (error) {
    if (!call.cancelled) call.emit("error", toStatus(error));
  }
}

function written(
  call: ServerWritableStream<never, unknown>,
  message: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  return withDeadline({ signal }, () => new Promise((resolve) => call.write(message, resolve)));
}

function whenEnded(call: { cancelled: boolean } & NodeJS.EventEmitter, waits: Waits): AbortSignal {
  if (call.cancelled) return AbortSignal.abort();
  const wait = new AbortController();
  waits.add(wait);
  // gRPC emits this however the call ends.
  call.once("cancelled", () => {
    waits.delete(wait);
    wait.abort();
  });
  return wait.signal;
}
