import {
  type Duration,
  EvenkeelError,
  type Logger,
  type Service,
  type Store,
  type Tracing,
  type Transaction,
} from "@evenkeel/core";
import { asConfig, checkOptions, invalid, isOutage, newRequestId, Retries } from "@evenkeel/core/kit";
import { createService } from "@evenkeel/core/service";
import { type ConnectionOptions, createGrpcService } from "@evenkeel/protocol/client";

/** Opens the one route that the options name. Nothing connects before the first call. */
export function openRoute(options: ClientOptions): Route {
  asConfig(() => checkClientOptions(options));
  if (options.url !== undefined) {
    const { url, token, tls, requestTimeout, retryFor } = options;
    const service = createGrpcService({ url, token, tls, requestTimeout, retryFor });
    return { service, submit: service.submit, notify: service.notify, close: async () => service.close() };
  }
  const retries = new Retries(options.retryFor);
  if (options.service !== undefined) {
    return { service: options.service, ...repeatable(options.service, retries), close: async () => {} };
  }
  const service = createService(options.store, { logger: options.logger });
  return { service, ...repeatable(service, retries), close: service.close };
}

export interface Route {
  service: Service;
  /** Repeats a submit whose outcome is unknown, and never adds a job twice. */
  submit: Service["submit"];
  /** The same for a notification. */
  notify: Service["notify"];
  close(): Promise<void>;
}

export type ClientOptions = {
  /** Carries the caller's trace to the handler. */
  tracing?: Tracing;
  /** Hears of the outages that the client rides out. */
  logger?: Logger;
  /** How long after its first failure a call is tried again, where that is safe. Default: 5 s. */
  retryFor?: Duration;
} & (
  | (ConnectionOptions & { store?: undefined; service?: undefined })
  | { store: Store; url?: undefined; service?: undefined }
  | { service: Service; url?: undefined; store?: undefined }
);

const routes = ["url", "store", "service"] as const;
const grpcOptions = ["token", "tls", "requestTimeout"] as const;

function checkClientOptions(options: ClientOptions): void {
  const given = checkOptions(options, "the client's options", [
    ...routes,
    ...grpcOptions,
    "tracing",
    "logger",
    "retryFor",
  ]);
  const named = routes.filter((name) => given[name] !== undefined);
  if (named.length !== 1) {
    const message = `A client needs exactly one of url, store and service, but got ${named.join(" and ") || "none"}.`;
    throw new EvenkeelError("invalid_config", message, { field: named[1] ?? "url" });
  }
  const stray = grpcOptions.find((name) => given[name] !== undefined && given.url === undefined);
  if (stray) {
    throw new EvenkeelError("invalid_config", `${stray} works only with url. Leave it out.`, {
      field: stray,
    });
  }
  const { service, tracing } = options;
  if (service !== undefined && typeof service?.submit !== "function") {
    throw invalid("service", "an Evenkeel service, such as dispatcher.service", service);
  }
  if (tracing !== undefined && typeof tracing?.inject !== "function") {
    throw invalid("tracing", "an object with inject()", tracing);
  }
}

function repeatable(service: Service, retries: Retries): Pick<Route, "submit" | "notify"> {
  function repeat<Result>(tx: Transaction | undefined, call: (requestId?: string) => Promise<Result>) {
    // A broken transaction is the caller's to repeat, whole.
    if (tx !== undefined) return call();
    const requestId = newRequestId();
    let isInDoubt = false;
    return retries.run(
      () => call(requestId),
      (error) => {
        isInDoubt ||= error.code === "outcome_unknown";
        return isInDoubt && isOutage(error);
      },
    );
  }
  return {
    submit: (jobs, options) =>
      repeat(options?.tx, (requestId) => service.submit(jobs, requestId ? { requestId } : options)),
    notify: (id, name, payload, options) =>
      repeat(options?.tx, (requestId) => service.notify(id, name, payload, { ...options, requestId })),
  };
}
