import { EvenkeelError, type Logger } from "@evenkeel/core";
import { checkName, defaultLogger, invalid } from "@evenkeel/core/kit";
import { type Keys, keysUnder } from "../wire/keys.js";

export interface RedisOptions {
  /** `redis://[user:password@]host:port[/database]`, or `rediss://` for TLS. */
  url: string;
  /** Leads every key and channel. It is Kombu's `global_keyprefix`. Default: "evenkeel:". */
  prefix?: string;
}

export function readServer(given: { url?: unknown; prefix?: unknown }): { url: string; keys: Keys } {
  const prefix = given.prefix === "" ? "" : checkName(given.prefix ?? "evenkeel:", "prefix");
  return { url: readUrl(given.url), keys: keysUnder(prefix) };
}

function readUrl(value: unknown): string {
  const url = typeof value === "string" && URL.canParse(value) ? new URL(value) : undefined;
  if (url && /^rediss?:$/.test(url.protocol) && url.hostname && hasValidDatabase(url)) return url.href;
  // The value stays out of the message, as it may hold a password.
  const message = "url must look like redis://host:6379 or rediss://user:password@host:6379/0.";
  throw new EvenkeelError("invalid_input", message, { field: "url" });
}

// ioredis also reads `?db=`, and takes one that is no number for database 0.
function hasValidDatabase({ pathname, searchParams }: URL): boolean {
  return [pathname.slice(1), ...searchParams.getAll("db")].every((database) => /^\d*$/.test(database));
}

export function readLogger(value: unknown = defaultLogger): Logger {
  const logger = value as Logger | null;
  if (
    logger &&
    [logger.debug, logger.info, logger.warn, logger.error].every((f) => typeof f === "function")
  ) {
    return logger;
  }
  throw invalid("logger", "an object with debug, info, warn and error methods", value);
}
