import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { libraryEnv } from "./fetch.js";
import { findOrFetch, type Tool } from "./find-or-fetch.js";
import { freePort } from "./free-port.js";
import { createThrowaway } from "./throwaway.js";

export interface RedisOptions {
  settings?: Record<string, string | number>;
  build?: "redis" | "valkey";
}

/** Data survives by default. `empty` loses all of it, and `immediate` is SIGKILL, with no snapshot. */
type Halt = (options?: { empty?: boolean; immediate?: boolean }) => Promise<void>;

export interface RedisServer {
  url: string;
  port: number;
  /** Takes the server down until `start`. */
  halt: Halt;
  start(): Promise<void>;
  restart: Halt;
  /** Ends the server and removes its data. */
  stop(): Promise<void>;
}

/** A private Redis server on a free loopback port. */
export async function startRedis({ build = "redis", settings }: RedisOptions = {}): Promise<RedisServer> {
  const binary = `${build}-server`;
  const tool: Tool = { name: build, binaries: [binary], conda: binary };
  const bin = await findOrFetch(build === "redis" ? { ...tool, debian: [binary, "redis-tools"] } : tool);
  const port = await freePort();
  const throwaway = createThrowaway(build, "SIGKILL");
  // A save point makes SIGTERM write a snapshot. This one is too far off to fire by itself.
  const args = Object.entries({ port, bind: "127.0.0.1", save: "86400 1", ...settings }).flatMap(
    ([name, value]) => [`--${name}`, ...String(value).split(" ")],
  );
  const env = { LC_ALL: "C", ...libraryEnv(bin) };
  const start = () => throwaway.start(join(bin, binary), args, { env }, () => answers(port));
  const halt: Halt = async ({ empty, immediate } = {}) => {
    await throwaway.halt(empty || immediate ? "SIGKILL" : "SIGTERM");
    for (const file of empty ? ["dump.rdb", "appendonlydir"] : []) {
      rmSync(join(throwaway.folder, file), { recursive: true, force: true });
    }
  };
  await start().catch(async (error) => {
    await throwaway.remove();
    throw error;
  });
  const url = `redis://127.0.0.1:${port}`;
  return { url, port, start, halt, restart: (how) => halt(how).then(start), stop: throwaway.remove };
}

async function answers(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  try {
    socket.write("PING\r\n");
    const [reply] = await once(socket, "data", { signal: AbortSignal.timeout(5000) });
    return /^(\+PONG|-NOAUTH)/.test(String(reply));
  } finally {
    socket.destroy();
  }
}
