import { randomInt } from "node:crypto";
import { createServer } from "node:net";

const given = new Set<number>();
// A port stays free for a while before it is bound, so test files that run together each draw from their own range.
const rangeSize = 2_500;
const firstPort = 12_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 8) * rangeSize;

/** A free loopback port below the ephemeral range, so no outgoing connection takes it during a restart. */
export async function freePort(): Promise<number> {
  for (let tries = 0; tries < 200; tries++) {
    const port = firstPort + randomInt(rangeSize);
    if (given.has(port)) continue;
    given.add(port);
    if (await isFree(port)) return port;
  }
  throw new Error("Found no free port on 127.0.0.1.");
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}
