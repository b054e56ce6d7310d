import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** `up` is from the client to the server. */
type Way = "up" | "down";
type Direction = Way | "both";

export interface TcpProxy {
  port: number;
  /** The same URL, through the proxy. */
  route(url: string): string;
  /** Closes every connection, and new ones as they come, until `heal`. */
  cut(): void;
  /** Silence: connections stay open and nothing arrives, not even a close. As in TCP, `heal` delivers it late. */
  drop(direction?: Direction): void;
  delay(ms: number, direction?: Direction): void;
  /** Each connection carries no more than this in each direction, and queues the rest. */
  throttle(bytesPerSecond: number): void;
  /** Passes on the next client chunk that matches, then cuts that connection in place of the reply. Settles then. */
  dropReplyTo(pattern: RegExp | string): Promise<void>;
  heal(): void;
  /** Sends new connections to another port, as the address of a managed database does after a failover. */
  retarget(port: number): void;
  connections(): number;
  stop(): Promise<void>;
}

/** A TCP proxy to a loopback port, for breaking a link. */
export async function startProxy(targetPort: number): Promise<TcpProxy> {
  const faults = { up: { silent: false, delayMs: 0 }, down: { silent: false, delayMs: 0 } };
  const links = new Set<{ close(): void; flush(): void }>();
  const traps: Array<{ pattern: RegExp | string; sprung(): void }> = [];
  let isCut = false;
  let bytesPerMs = Infinity;
  let currentPort = targetPort;

  /** Moves chunks in order, with `null` for the close. Returns the function that sends what is due. */
  function forward(from: Socket, to: Socket, way: Way, passes: (chunk: Buffer) => boolean) {
    const waiting: Array<{ chunk: Buffer | null; atMs: number }> = [];
    let timer: NodeJS.Timeout | undefined;
    let busyUntilMs = 0;
    const flush = () => {
      clearTimeout(timer);
      for (let next = waiting[0]; next && !faults[way].silent; next = waiting[0]) {
        const leftMs = next.atMs + faults[way].delayMs - performance.now();
        if (leftMs > 0) {
          timer = setTimeout(flush, leftMs).unref();
          return;
        }
        waiting.shift();
        if (next.chunk) to.write(next.chunk);
        else to.destroySoon();
      }
    };
    const push = (chunk: Buffer | null) => {
      busyUntilMs = Math.max(busyUntilMs, performance.now()) + (chunk?.length ?? 0) / bytesPerMs;
      waiting.push({ chunk, atMs: busyUntilMs });
      flush();
    };
    from.on("data", (chunk: Buffer) => passes(chunk) && push(chunk));
    from.on("error", () => {}).on("close", () => push(null));
    return flush;
  }

  const server = createServer({ noDelay: true }, (client) => {
    if (isCut) return void client.destroy();
    const target = connect({ port: currentPort, host: "127.0.0.1", noDelay: true });
    let trap: (typeof traps)[number] | undefined;
    const close = () => {
      client.destroy();
      target.destroy();
    };
    const flushUp = forward(client, target, "up", (chunk) => {
      const index = trap ? -1 : traps.findIndex(({ pattern }) => matches(chunk, pattern));
      if (index >= 0) [trap] = traps.splice(index, 1);
      return true;
    });
    const flushDown = forward(target, client, "down", () => {
      if (!trap) return true;
      close();
      trap.sprung();
      trap = undefined;
      return false;
    });
    // Its sender gave up before the reply, so the trap waits for another.
    target.on("close", () => trap && traps.push(trap));
    const flush = () => {
      flushUp();
      flushDown();
    };
    const link = { close, flush };
    links.add(link);
    for (const socket of [client, target]) {
      socket.on("close", () => client.destroyed && target.destroyed && links.delete(link));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  const change = (direction: Direction, fault: Partial<typeof faults.up>) => {
    for (const way of direction === "both" ? (["up", "down"] as const) : [direction]) {
      Object.assign(faults[way], fault);
    }
    for (const link of links) link.flush();
  };
  const cut = () => {
    isCut = true;
    for (const link of links) link.close();
  };
  return {
    port,
    route: (url) => url.replace(`:${targetPort}`, `:${port}`),
    cut,
    drop: (direction = "both") => change(direction, { silent: true }),
    delay: (delayMs, direction = "both") => change(direction, { delayMs }),
    throttle(bytesPerSecond) {
      bytesPerMs = bytesPerSecond / 1_000;
    },
    dropReplyTo: (pattern) => new Promise((sprung) => traps.push({ pattern, sprung })),
    heal() {
      isCut = false;
      bytesPerMs = Infinity;
      traps.length = 0;
      change("both", { silent: false, delayMs: 0 });
    },
    retarget(port) {
      currentPort = port;
    },
    connections: () => links.size,
    async stop() {
      cut();
      await new Promise((closed) => server.close(closed));
    },
  };
}

function matches(chunk: Buffer, pattern: RegExp | string): boolean {
  return typeof pattern === "string"
    ? chunk.includes(pattern)
    : chunk.toString("latin1").search(pattern) >= 0;
}
