import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export const handlers = 40;
const backlog = 8;
const serviceMs = 100;

/** A loopback service with a fixed pool of handlers and a short queue, past which it answers 429. */
export async function serveDownstream(): Promise<number> {
  const waiting: ServerResponse[] = [];
  let busy = 0;

  function serveNext(): void {
    const response = busy < handlers ? waiting.shift() : undefined;
    if (!response) return;
    busy += 1;
    const finish = () => {
      busy -= 1;
      response.end("ok");
      serveNext();
    };
    setTimeout(finish, serviceMs * (0.5 + Math.random()));
  }

  const server = createServer((_, response) => {
    if (waiting.length >= backlog) response.writeHead(429).end();
    else waiting.push(response);
    serveNext();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}
