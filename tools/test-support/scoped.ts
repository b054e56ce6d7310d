import { atTestEnd } from "./cleanup.js";
import * as servers from "./servers.js";

/** Runs a .ts file on the sources, and kills it when the test ends. */
export const spawnTs: typeof servers.spawnTs = (...args) => {
  const child = servers.spawnTs(...args);
  atTestEnd(() => child.stop());
  return child;
};

/** A TCP proxy to a loopback port, stopped when the test ends. */
export const startProxy: typeof servers.startProxy = async (port) => {
  const proxy = await servers.startProxy(port);
  atTestEnd(() => proxy.stop());
  return proxy;
};
