import { isIP } from "node:net";
import { Redis } from "ioredis";
import { failureOf, NotSelected } from "./failure.js";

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
    const { protocol, host, hostname } = new URL(url);
    this.#host = host;
    // Node.js sends no server name unless it is given one, and hosted servers route by it. An address is no name.
    const servername = hostname.startsWith("[") || isIP(hostname) ? undefined : hostname.replace(/\.$/, "");
    this.redis = new Redis(url, {
      ...(protocol === "rediss:" && { tls: { servername } }),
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
    this.redis.on("error", (error: Error & { command?: { name: string } }) => {
      // When its SELECT fails, ioredis only emits this event, and goes on in database 0. A throw from here fails
      // the handshake as a wrong password does: nothing is sent, waiting commands reject, and it connects again.
      if (error.command?.name === "select") throw new NotSelected(this.redis.options.db, error.message);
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
      throw failureOf(this.#host, broken ? (this.#lastError ?? "the connection closed") : error);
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
