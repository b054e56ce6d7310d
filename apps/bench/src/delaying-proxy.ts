import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/**
 * Puts a loopback port so far away, half in each direction. It needs a process of its own: Node's timers count
 * whole milliseconds and often run one late, so it blocks its thread for short moments instead.
 */
export async function startDelayingProxy(target: {
  port: number;
  roundTripMs: number;
}): Promise<{ port: number }> {
  // Every chunk waits equally long, so one line for all connections is in the order in which they are due.
  const line: { dueMs: number; pass(): void }[] = [];
  const neverNotified = new Int32Array(new SharedArrayBuffer(4));

  function passWhatIsDue(): void {
    const leftMs = (line[0]?.dueMs ?? 0) - performance.now();
    if (leftMs > 0) Atomics.wait(neverNotified, 0, 0, Math.min(leftMs, longestBlockMs));
    while (line[0] && line[0].dueMs <= performance.now()) line.shift()?.pass();
    if (line.length > 0) setImmediate(passWhatIsDue);
  }

  function forward(from: Socket, to: Socket): void {
    const later = (pass: () => void) => {
      if (line.push({ dueMs: performance.now() + target.roundTripMs / 2, pass }) === 1)
        setImmediate(passWhatIsDue);
    };
    from.on("data", (chunk) => later(() => to.write(chunk)));
    from.on("error", () => {}).on("close", () => later(() => to.end()));
  }

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: "127.0.0.1", port: target.port, noDelay: true });
    forward(client, upstream);
    forward(upstream, client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: (server.address() as AddressInfo).port };
}

/** A chunk that comes while the thread is blocked is noticed this much late, at most. */
const longestBlockMs = 0.2;
