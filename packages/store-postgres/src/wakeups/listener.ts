import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { statement } from "../database/database.js";
import type { Driver } from "../database/driver.js";
import { Deaf } from "../database/pg-sessions.js";

export interface Hearing {
  stop(): Promise<void>;
}

const probeEveryMs = 10_000;
const echoMs = 3_000;

/** Listens until stopped, through lost connections, and notices a LISTEN that succeeds but hears nothing. */
export function keepListening(
  driver: Driver,
  channel: string,
  logger: Logger,
  on: { hear(payload: string): void; begin(): void },
): Hearing {
  const stopping = new AbortController();
  let failures = 0;

  async function listenOnce(): Promise<void> {
    const line = await openLine(driver, channel, on.hear, stopping.signal);
    if (!line) return stopping.abort();
    try {
      on.begin();
      while (!stopping.signal.aborted) {
        await line.probe();
        if (failures > 0) logger.info({}, "Wake-ups are heard again");
        failures = 0;
        await line.wait(probeEveryMs);
      }
    } finally {
      await line.stop();
    }
  }

  const done = (async () => {
    while (!stopping.signal.aborted) {
      try {
        await listenOnce();
      } catch (error) {
        if (stopping.signal.aborted) return;
        if (failures++ === 0)
          logger.warn({ error: messageOf(error) }, "Wake-ups are not heard, so polling takes over");
        const backoffMs = Math.min(100 * 2 ** failures, error instanceof Deaf ? 60_000 : 2_000);
        const options = { signal: stopping.signal, ref: false };
        await sleep(backoffMs * (0.5 + Math.random() / 2), undefined, options).catch(() => {});
      }
    }
  })();

  return {
    stop() {
      stopping.abort();
      return done;
    },
  };
}

/** One LISTEN. Its waits reject as soon as the connection is lost or `signal` aborts. */
export async function openLine(
  driver: Driver,
  channel: string,
  hear: (payload: string) => void,
  signal: AbortSignal,
) {
  const token = `probe ${randomUUID()}`;
  let interrupt: ((error?: unknown) => void) | undefined;
  let lost: unknown;
  let echoed = false;
  const lose = (error: unknown) => {
    lost ??= error;
    interrupt?.(error);
  };
  const listening = await driver.listen(channel, {
    hear(payload) {
      if (payload !== token) return hear(payload);
      echoed = true;
      interrupt?.();
    },
    lose,
  });
  if (!listening) return null;
  const abort = () => lose(signal.reason);
  signal.addEventListener("abort", abort);
  if (signal.aborted) abort();

  const wait = (ms: number) =>
    new Promise<void>((resolve, reject) => {
      if (lost) return reject(lost);
      const timer = setTimeout(resolve, ms).unref();
      interrupt = (error) => {
        clearTimeout(timer);
        if (error) reject(error);
        else resolve();
      };
    });

  return {
    wait,
    /** The probe goes over another connection: behind a pooler, only a session's own notifications come back. */
    async probe(): Promise<void> {
      echoed = false;
      if (!lost) await driver.query(notify, [channel, token]);
      // In steps, so that a stall of this process does not pass for silence.
      for (let step = 0; step < 6 && !echoed; step++) await wait(echoMs / 6);
      if (!echoed) throw new Deaf();
    },
    stop() {
      signal.removeEventListener("abort", abort);
      return listening.stop();
    },
  };
}

export const notify = statement("select pg_notify($1::text, $2::text)");
