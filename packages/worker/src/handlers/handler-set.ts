import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { EvenkeelError, type Tracing } from "@evenkeel/core";
import { asConfig, invalid, show } from "@evenkeel/core/kit";
import { failureOf } from "./failure.js";
import type { Handler } from "./handle.js";
import { checkMiddleware, type Middleware } from "./middleware.js";

/** What one worker can run. */
export interface HandlerSet {
  byName: ReadonlyMap<string, Handler>;
  tracing?: Tracing;
  middleware: readonly Middleware[];
}

/** Imports a module whose default export is an array of handlers, and which may also export `tracing` and `middleware`. */
export async function loadHandlers(url: string): Promise<HandlerSet> {
  const path = fileURLToPath(url);
  let exports: { default?: unknown; tracing?: unknown; middleware?: unknown };
  try {
    exports = await import(url);
  } catch (cause) {
    if (!existsSync(path)) throw badModule(path, "does not exist. Check the path.");
    throw badModule(path, `failed to load: ${failureOf(cause).message}`, cause);
  }
  // A module that was compiled to CommonJS arrives whole as the default export.
  const inner = exports.default;
  if (typeof inner === "object" && inner !== null && "default" in inner) exports = inner;
  if (!Array.isArray(exports.default) || exports.default.length === 0) {
    throw badModule(path, 'exports no handlers. Write "export default [handle(myJob, async (job) => …)]".');
  }
  try {
    return {
      byName: indexHandlers(exports.default),
      tracing: checkTracing(exports.tracing),
      middleware: checkMiddleware(exports.middleware),
    };
  } catch (error) {
    throw badModule(path, `cannot be used: ${failureOf(error).message}`);
  }
}

export function badModule(path: string, fault: string, cause?: unknown): EvenkeelError {
  const details = cause === undefined ? { field: "module" } : { field: "module", cause };
  return new EvenkeelError("invalid_config", `The module ${path} ${fault}`, details);
}

export function indexHandlers(handlers: unknown): Map<string, Handler> {
  return asConfig(() => {
    if (!Array.isArray(handlers)) throw invalid("handlers", "an array of handlers", handlers);
    if (handlers.length === 0) {
      throw new EvenkeelError("invalid_config", "handlers is empty. Add handle(myJob, async (job) => …).", {
        field: "handlers",
      });
    }
    const byName = new Map<string, Handler>();
    for (const [index, handler] of handlers.entries()) {
      const field = `handlers[${index}]`;
      if (!isHandler(handler)) throw invalid(field, "what handle(job, function) returns", handler);
      const { name } = handler.definition;
      if (byName.has(name)) {
        const message = `${field} is a second handler for the job ${show(name)}. Keep one.`;
        throw new EvenkeelError("invalid_config", message, { field });
      }
      byName.set(name, handler);
    }
    return byName;
  });
}

export function checkTracing(value: unknown): Tracing | undefined {
  const tracing = value as Tracing | undefined;
  if (tracing === undefined || typeof tracing?.run === "function") return tracing;
  throw invalid("tracing", "an object with a run function", value);
}

// By shape, because the module may have its own copy of this package.
function isHandler(value: Partial<Handler> | null | undefined): value is Handler {
  return typeof value?.run === "function" && typeof value.definition?.name === "string";
}
