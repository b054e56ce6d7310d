import { once } from "node:events";
import { Agent, createServer, get } from "node:http";
import { onTestFinished } from "vitest";
import { sum } from "./replicas.js";

/** Somebody else's API. It allows so many requests and tokens in any `perMs`, by its own clock, and else answers 429. */
export async function startApi(quota: { requests: number; tokens: number; perMs: number }) {
  const served = [];
  const refused = [];
  const server = createServer((request, response) => {
    const query = Object.fromEntries(new URL(request.url, "http://api").searchParams);
    const call = { ...query, tokens: Number(query.tokens), atMs: performance.now() };
    const window = served.slice(served.findLastIndex(({ atMs }) => atMs <= call.atMs - quota.perMs) + 1);
    const hasRoom =
      window.length < quota.requests && sum(window.map(({ tokens }) => tokens)) + call.tokens <= quota.tokens;
    (hasRoom ? served : refused).push(call);
    if (!hasRoom)
      response.writeHead(429, { "retry-after-ms": Math.ceil(window[0].atMs + quota.perMs - call.atMs) });
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const agent = new Agent({ keepAlive: true });
  onTestFinished(() => {
    agent.destroy();
    server.close();
  });

  async function call(query) {
    const url = `http://127.0.0.1:${server.address().port}/?${new URLSearchParams(query)}`;
    const [response] = await once(get(url, { agent }), "response");
    response.resume();
    return { status: response.statusCode, retryAfterMs: Number(response.headers["retry-after-ms"]) };
  }
  return { served, refused, call };
}
