import { afterAll, vi } from "vitest";
import { cleanUpFile } from "./cleanup.js";
import { closeSchemas } from "./open-store.js";
import { sourceFlags } from "./servers/spawn-ts.js";

// A worker that isolates its handlers passes these on to its children, which then start sooner than under tsx.
if (!sourceFlags.every((flag) => process.execArgv.includes(flag))) process.execArgv.push(...sourceFlags);

// The next file may run in this process.
afterAll(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  await cleanUpFile();
  await closeSchemas();
});
