import type { ConsumeOptions, Message, MessageHandler, Transport } from "@evenkeel/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";

/** What every transport must do. `open` gives one whose queues are all empty; the suite closes it. */
export function transportContract(open: () => Transport | Promise<Transport>): void {
  async function start() {
    const transport = await open();
    onTestFinished(() => transport.close());
    const read = (queue: string, handler?: MessageHandler, options?: ConsumeOptions) => {
      const seen: Message[] = [];
      const record = (message: Message) => {
        seen.push(message);
        return handler?.(message);
      };
      const consumer = transport.consume(queue, record, options);
      /** The bodies so far, once there are at least `count`. */
      const bodies = async (count: number) => {
        await vi.waitUntil(() => seen.length >= count, { timeout: 30_000, interval: 5 });
        return seen.map(({ body }) => body);
      };
      return { seen, bodies, consumer };
    };
    const fill = (queue: string, bodies: unknown[]) =>
      Promise.all(bodies.map((body) => transport.publish(queue, body)));
    return { transport, read, fill };
  }
  const range = (length: number) => Array.from({ length }, (_, index) => index);

  describe("the transport contract", () => {
    it("delivers bodies and headers exactly as they were published", async () => {
      const { transport, read, fill } = await start();
      const bodies = [null, false, "", 2 ** 53 - 1, [], {}, { text: 'é\0"\\\n🙂\ud800', list: [0.1, [{}]] }];
      const headers = { trace: "a\r\nb", empty: [], redelivered: false };
      await fill("q", bodies);
      await transport.publish("q", "last", { headers });
      const reader = read("q");
      expect(await reader.bodies(8)).toEqual([...bodies, "last"]);
      expect(reader.seen[0]).toMatchObject({ redelivered: false, deliveries: 1, signal: { aborted: false } });
      expect([reader.seen[0]?.headers, reader.seen[7]?.headers]).toEqual([{}, headers]);
    });

    it("delivers a lower priority number first, and equal ones in order", async () => {
      const { transport, read } = await start();
      for (const [index, priority] of [9, 3, 0, 6, 3, 0].entries())
        await transport.publish("q", index, { priority });
      expect(await read("q").bodies(6)).toEqual([2, 5, 1, 4, 3, 0]);
    });

    it("keeps queues apart", async () => {
      const { read, fill } = await start();
      await Promise.all([fill("a", ["a"]), fill("ab", ["ab"])]);
      expect([await read("a").bodies(1), await read("ab").bodies(1)]).toEqual([["a"], ["ab"]]);
    });

    it("reaches a consumer that was already waiting, at every priority", async () => {
      const { transport, read } = await start();
      const reader = read("q");
      for (const priority of range(10)) {
        await transport.publish("q", priority, { priority });
        expect(await reader.bodies(priority + 1)).toEqual(range(priority + 1));
      }
    });

    it("never delivers an acknowledged message again", async () => {
      const { read, fill } = await start();
      await fill("q", ["done"]);
      const first = read("q");
      await first.bodies(1);
      await first.consumer.stop();
      await fill("q", ["next"]);
      expect(await read("q").bodies(1)).toEqual(["next"]);
    });

    it("requeues a message whose handler throws, unchanged, and counts its deliveries", async () => {
      const { transport, read } = await start();
      const sent = { body: { list: [], big: 1234567890123456 }, headers: { list: [], redelivered: false } };
      await transport.publish("q", sent.body, { headers: sent.headers });
      const reader = read("q", ({ deliveries }) => {
        if (deliveries === 1) throw undefined;
        return deliveries === 2 ? Promise.reject(new Error("not yet")) : undefined;
      });
      await reader.bodies(3);
      expect(reader.seen.map(({ signal: _, ...rest }) => rest)).toEqual(
        [1, 2, 3].map((deliveries) => ({ ...sent, deliveries, redelivered: deliveries > 1 })),
      );
    });

    it("takes no more messages than its concurrency, and leaves the rest to others", async () => {
      const { read, fill } = await start();
      await fill("q", range(10));
      const releases: (() => void)[] = [];
      const slow = read("q", () => new Promise<void>((resolve) => releases.push(resolve)), {
        concurrency: 3,
      });
      await slow.bodies(3);
      expect(await read("q").bodies(7)).toEqual(range(10).slice(3));
      expect(await slow.bodies(3)).toEqual([0, 1, 2]);
      for (const release of releases) release();
    });

    it("gives each message to one of several consumers", async () => {
      const { read, fill } = await start();
      const all: number[] = [];
      const readers = [1, 7, 50].map((concurrency) =>
        read("q", ({ body }) => all.push(body as number), { concurrency }),
      );
      await fill("q", range(2_500));
      await vi.waitUntil(() => all.length >= 2_500, { timeout: 30_000 });
      await Promise.all(readers.map(({ consumer }) => consumer.stop()));
      expect(all.sort((a, b) => a - b)).toEqual(range(2_500));
    });

    it("on a stop, aborts unfinished handlers and puts their messages back in order", async () => {
      const { read, fill } = await start();
      await fill("q", range(6));
      const untilAborted = ({ signal }: Message) =>
        new Promise((resolve) => signal.addEventListener("abort", resolve));
      const first = read("q", untilAborted, { concurrency: 4 });
      await first.bodies(4);
      await first.consumer.stop();
      expect(first.seen.map(({ signal }) => signal.aborted)).toEqual([true, true, true, true]);
      const second = read("q");
      expect(await second.bodies(6)).toEqual(range(6));
      expect(second.seen.map(({ redelivered }) => redelivered)).toEqual([
        true,
        true,
        true,
        true,
        false,
        false,
      ]);
    });

    it("refuses bad arguments, naming the field", async () => {
      const { transport } = await start();
      const refusal = (field: string) => expect.objectContaining({ code: "invalid_input", field });
      await expect(transport.publish("", 1)).rejects.toEqual(refusal("queue"));
      await expect(transport.publish("q", 1n)).rejects.toEqual(refusal("body"));
      await expect(transport.publish("q", 1, { priority: 10 })).rejects.toEqual(refusal("priority"));
      expect(() => transport.consume("q", () => {}, { concurrency: 0 })).toThrow(refusal("concurrency"));
    });

    it("can be stopped and closed twice, and then refuses to publish", async () => {
      const { transport, read } = await start();
      const { consumer } = read("q");
      await Promise.all([consumer.stop(), consumer.stop(), transport.close(), transport.close()]);
      await expect(transport.publish("q", 1)).rejects.toMatchObject({ code: "unavailable" });
    });
  });
}
