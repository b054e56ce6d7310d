import type { Database } from "../../database/database.js";
import { audit, runningCountsAgree } from "./audit.js";
import type { Healer } from "./healer.js";

const leastRestMs = 60_000;
/** An audit walks the backlog, so a large one is audited more rarely. */
const restPerAuditMs = 200;

/** Finds the drift that no round would stumble on, such as that of a running job's deletion. Call it every few seconds. */
export function createWatch(database: Database, healer: Healer): (isSuspicious: boolean) => Promise<void> {
  let auditAt = performance.now() + leastRestMs;
  return async (isSuspicious) => {
    const startedAt = performance.now();
    if (!isSuspicious && startedAt < auditAt && (await runningCountsAgree(database))) return;
    const found = await audit(database);
    auditAt = performance.now() + Math.max(leastRestMs, restPerAuditMs * (performance.now() - startedAt));
    await healer.recount(found, { reserved: true });
  };
}
