import { randomUUID } from "node:crypto";
import type { Connection } from "../redis/connection.js";
import type { Keys } from "../wire/keys.js";
import { beginSweep, endSweep, restoreDue } from "./scripts.js";

export interface RestoreResult {
  /** "throttled": the last sweep was a moment ago. "locked": one runs elsewhere. "empty": nothing was due. */
  outcome: "restored" | "empty" | "locked" | "throttled";
  restored: number;
}

/** Order is exact within one script, so this is as large as Redis can be kept waiting for. */
const tagsPerScript = 20_000;
const scriptsPerSweep = 50;

/** Returns the sweep that puts expired deliveries back in their queues. */
export function createSweep(
  connection: Connection,
  keys: Keys,
  timeoutMs: number,
): () => Promise<RestoreResult> {
  const throttleMs = Math.min(timeoutMs / 10, 1_000);
  // The mutex only saves work: each restore is atomic, so a sweep that outlives it does no harm.
  const mutexMs = Math.min(Math.max(timeoutMs, 1_000), 30_000);
  const sweepKeys = [keys.unacked, keys.unackedIndex, keys.restoreMutex];
  let lastMs = Number.NEGATIVE_INFINITY;

  return async () => {
    if (performance.now() - lastMs < throttleMs) return { outcome: "throttled", restored: 0 };
    lastMs = performance.now();
    const owner = randomUUID();
    const cutoff = await connection.script<string | null>(beginSweep, sweepKeys, [timeoutMs, owner, mutexMs]);
    if (cutoff === null) return { outcome: "locked", restored: 0 };

    let restored = 0;
    try {
      for (let step = 0, passed = 0; step < scriptsPerSweep; step++) {
        const args = [cutoff, passed, tagsPerScript];
        const [seen, moved] = await connection.script<[number, number]>(restoreDue, sweepKeys, args);
        restored += moved;
        passed += seen - moved;
        if (seen < tagsPerScript) break;
      }
    } finally {
      // If this fails, the mutex expires.
      await connection.script(endSweep, sweepKeys, [owner]).catch(() => {});
    }
    return { outcome: restored > 0 ? "restored" : "empty", restored };
  };
}
