import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { httpUrl, listenOn } from "../serve/listen.js";

/** A worker's /healthz and /readyz. A dispatcher that is down fails only the second: a restart would not help. */
export async function serveProbes(host: string, port: number, worker: { isLive: boolean; isReady: boolean }) {
  const server = createServer(({ url = "" }, response) => {
    const [path] = url.split("?");
    let answer: [status: number, text: string] = [404, "not_found"];
    if (path === "/healthz") answer = verdict(worker.isLive);
    if (path === "/readyz") answer = verdict(worker.isReady);
    response
      .writeHead(answer[0], { "content-type": "application/json" })
      .end(JSON.stringify({ status: answer[1] }));
  });
  await listenOn(host, port, "--probe-port", () => once(server.listen(port, host), "listening"));
  return {
    url: httpUrl(host, (server.address() as AddressInfo).port, false),
    close: () => server.close().closeAllConnections(),
  };
}

const verdict = (isWell: boolean): [number, string] => (isWell ? [200, "ok"] : [503, "unavailable"]);
