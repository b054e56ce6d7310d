import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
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

/** An empty folder outside the checkout, removed when the test ends. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "evenkeel-"));
  atTestEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
