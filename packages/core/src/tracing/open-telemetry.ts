import { asConfig, invalid } from "../checks/values.js";
import { messageOf } from "../errors.js";
import type { Assignment, Outcome } from "../jobs/attempt.js";
import type { TraceContext } from "../jobs/new-job.js";
import type { Tracing } from "../ports/tracing.js";

/**
 * Tracing through the application's own copy of `@opentelemetry/api`. Each attempt is a consumer span, and a child
 * of the span that was active at submit.
 */
export function openTelemetry<Context>(api: OpenTelemetryApi<Context>): Tracing {
  asConfig(() => {
    if (typeof api?.trace?.getTracer === "function" && api.context && api.propagation) return;
    throw invalid("api", 'the whole module, from import * as api from "@opentelemetry/api"', api);
  });
  const { trace, context, propagation, SpanKind, SpanStatusCode } = api;

  return {
    inject() {
      const headers: TraceContext = {};
      propagation.inject(context.active(), headers);
      return headers;
    },
    run(job, handler) {
      // From the root: the worker's own context is that of whichever code started it.
      const parent = propagation.extract(api.ROOT_CONTEXT, job.trace ?? {});
      const options = { kind: SpanKind.CONSUMER, attributes: attributesOf(job) };
      return trace
        .getTracer("evenkeel")
        .startActiveSpan(`process ${job.name}`, options, parent, async (span) => {
          const fail = (type: string, message: string) => {
            span.setAttribute("error.type", type);
            span.setStatus({ code: SpanStatusCode.ERROR, message });
          };
          try {
            const result = await handler();
            // A worker's handler resolves to its outcome, and a discard fails without a throw.
            const outcome = result as Outcome | undefined;
            if (outcome?.type === "discarded") fail("discarded", outcome.message);
            if (outcome?.type === "failed") fail(outcome.name, outcome.message);
            return result;
          } catch (error) {
            span.recordException(error instanceof Error ? error : messageOf(error));
            fail(typeOf(error), messageOf(error));
            throw error;
          } finally {
            span.end();
          }
        });
    },
  };
}

function typeOf(thrown: unknown): string {
  // OpenTelemetry's word for a failure that has no type.
  if (!(thrown instanceof Error)) return "_OTHER";
  // A subclass that sets no name inherits "Error", which would tell it from nothing else.
  return thrown.name && thrown.name !== "Error" ? String(thrown.name) : thrown.constructor.name || "Error";
}

function attributesOf(job: Assignment): Attributes {
  return {
    "messaging.system": "evenkeel",
    "messaging.operation.name": "process",
    "messaging.operation.type": "process",
    "messaging.destination.name": job.queue,
    "messaging.message.id": job.jobId,
    "evenkeel.job.name": job.name,
    "evenkeel.job.attempt": job.attempt,
    "evenkeel.tenant": job.tenant,
  };
}

/** The part of `@opentelemetry/api` 1.x that is used, so that it need not be a dependency. */
interface OpenTelemetryApi<Context> {
  ROOT_CONTEXT: Context;
  SpanKind: { CONSUMER: number };
  SpanStatusCode: { ERROR: number };
  context: { active(): Context };
  propagation: {
    inject(context: Context, carrier: TraceContext): void;
    extract(context: Context, carrier: TraceContext): Context;
  };
  trace: { getTracer(name: string): Tracer<NoInfer<Context>> };
}

interface Tracer<Context> {
  startActiveSpan<Result>(
    name: string,
    options: { kind: number; attributes: Attributes },
    parent: Context,
    run: (span: Span) => Result,
  ): Result;
}

interface Span {
  recordException(exception: Error | string): void;
  setAttribute(key: string, value: string): unknown;
  setStatus(status: { code: number; message: string }): unknown;
  end(): void;
}

type Attributes = Record<string, string | number>;
