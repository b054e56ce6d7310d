import { EvenkeelError } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { Redis } from "ioredis";

export interface Script {
  name: string;
  lua: string;
}

/** A server that owes a reply and stays silent this long counts as gone. */
export const silenceMs = 10_000;

/**
 * Connects at its first command and reconnects for ever. A command is sent at most once, and fails with the next
 * attempt to connect, so nothing piles up in an outage and no script runs twice behind its caller's back.
 */
export class Connection {
  readonly redis: Redis;
  readonly #host: string;
  #lastError: unknown;

  constructor(url: string) {
    this.#host = new URL(url).host;
    this.redis = new Redis(url, {
      lazyConnect: true,
      protocol: 2,
      enableReadyCheck: false,
      disableClientInfo: true,
      maxRetriesPerRequest: 0,
      autoResendUnfulfilledCommands: false,
      autoResubscribe: false,
      connectTimeout: 5_000,
      disconnectTimeout: 100,
      socketTimeout: silenceMs,
      retryStrategy: (attempts) => Math.min(25 * 2 ** attempts, 1_000) * (1 - Math.random() / 2),
      // After a failover the old primary stays up as a replica, and its name leads elsewhere.
      reconnectOnError: (error) => error.message.includes("READONLY"),
    });
    this.redis.on("error", (error) => {
      this.#lastError = error;
    });
    this.redis.on("ready", () => {
      this.#lastError = undefined;
    });
  }

  /** Rejects with an `EvenkeelError` that holds neither the URL's password nor the command's arguments. */
  async run<T>(command: (redis: Redis) => Promise<T>): Promise<T> {
    try {
      return await command(this.redis);
    } catch (error) {
      const broken = error instanceof Error && error.name === "MaxRetriesPerRequestError";
      const cause = messageOf(broken ? (this.#lastError ?? "the connection closed") : error);
      if (/^(WRONGPASS|NOAUTH)/.test(cause)) {
        const message = `Redis at ${this.#host} refused the login. Check the user and password in url.`;
        throw new EvenkeelError("unauthenticated", message, { field: "url" });
      }
      throw new EvenkeelError("unavailable", `Redis at ${this.#host} failed: ${cause}`);
    }
  }

  script<T>({ name, lua }: Script, keys: readonly string[], args: readonly (string | number)[]): Promise<T> {
    const commands = this.redis as unknown as Record<string, (...args: unknown[]) => Promise<T>>;
    if (!(name in commands)) this.redis.defineCommand(name, { lua });
    return this.run(async () => (await commands[name]?.(keys.length, keys, args)) as T);
  }

  close(): void {
    this.redis.disconnect();
  }
}
