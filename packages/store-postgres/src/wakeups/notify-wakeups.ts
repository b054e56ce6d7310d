import { randomUUID } from "node:crypto";
import type { Logger, WakeTopic, Wakeups } from "@evenkeel/core";
import { messageOf, wakeTopics } from "@evenkeel/core/kit";
import type { Driver } from "../database/driver.js";
import { type Hearing, keepListening, notify } from "./listener.js";

// NOTIFY makes all commits of a database take turns, so it is rationed.
const gapMs: Record<WakeTopic, number> = { work: 5, cancel: 5, events: 25 };

/** Hints over LISTEN and NOTIFY. A payload is a topic and its sender. */
export function createNotifyWakeups(
  driver: Driver,
  channel: string,
  logger: Logger,
): Wakeups & { close(): Promise<void> } {
  const sender = randomUUID();
  const subscribers = new Set<{ topic: WakeTopic; listener: () => void }>();
  const sending = new Map<WakeTopic, { again: boolean; done: Promise<void>; hurry?: () => void }>();
  let hearing: Hearing | undefined;
  let stopped: Promise<unknown> = Promise.resolve();
  let closed = false;

  function tell(topic: string) {
    for (const subscriber of subscribers) {
      try {
        if (subscriber.topic === topic) subscriber.listener();
      } catch (error) {
        logger.error({ topic, error: messageOf(error) }, "A wake-up listener threw");
      }
    }
  }

  async function send(topic: WakeTopic) {
    for (;;) {
      await driver.query(notify, [channel, `${topic} ${sender}`]).catch(() => {});
      const state = sending.get(topic);
      if (!state) return;
      if (!closed) {
        await new Promise<void>((resolve) => {
          state.hurry = resolve;
          setTimeout(resolve, gapMs[topic]);
        });
      }
      if (!state.again) return void sending.delete(topic);
      state.again = false;
    }
  }

  function stopListening() {
    stopped = Promise.all([stopped, hearing?.stop()]).then(() => {});
    hearing = undefined;
  }

  return {
    publish(topic) {
      if (closed) return;
      tell(topic);
      const state = sending.get(topic);
      if (state) state.again = true;
      else sending.set(topic, { again: false, done: send(topic) });
    },
    subscribe(topic, listener) {
      if (closed) return () => {};
      const subscriber = { topic, listener };
      subscribers.add(subscriber);
      hearing ??= keepListening(driver, channel, logger, {
        hear(payload) {
          const [heard = "", from] = payload.split(" ");
          if (from !== sender) tell(heard);
        },
        // Whatever was said before now went unheard.
        begin: () => wakeTopics.forEach(tell),
      });
      return () => {
        if (subscribers.delete(subscriber) && subscribers.size === 0) stopListening();
      };
    },
    async close() {
      closed = true;
      subscribers.clear();
      stopListening();
      // A program that submits and closes at once must still wake the dispatchers.
      for (const state of sending.values()) state.hurry?.();
      await Promise.all([stopped, ...[...sending.values()].map(({ done }) => done)]);
    },
  };
}
