// The module that `evenkeel worker` runs. Its default export is the list of handlers.
import { createHash, pbkdf2Sync } from "node:crypto";
import { gzipSync } from "node:zlib";
import { handle } from "@evenkeel/worker";
import importHandlers from "./import-folder.js";
import { compressLog, hashText, summarize } from "./jobs.js";
import { callModel } from "./model.js";

// Each slot is a process of its own, so a handler may keep its CPU busy.
export default [
  handle(compressLog, async (job) => {
    const log = Buffer.from(accessLog(job.tenant, job.input.lines));
    job.progress({ step: "compressing" });
    const compressed = gzipSync(log, { level: 9 });
    const sha256 = createHash("sha256").update(compressed).digest("hex");
    return { bytes: log.length, compressedBytes: compressed.length, sha256 };
  }),

  handle(hashText, async (job) => {
    // Throwing retries with backoff. Discarding fails the job at once, which suits a fault that will not go away.
    if (job.input.text === "") return job.discard("There is no text to hash.");
    return { hash: pbkdf2Sync(job.input.text, job.tenant, job.input.rounds, 32, "sha256").toString("hex") };
  }),

  handle(summarize, async (job) => {
    const reply = await callModel(job.input.text);
    // This closes the key to every tenant's jobs for a while, and is no failure.
    if (reply.status === 429) return job.throttle("model-tokens", reply.retryAfterMs);
    job.spent("model-tokens", reply.tokens);
    return { summary: reply.summary };
  }),

  ...importHandlers,
];

function accessLog(tenant: string, lines: number): string {
  const line = (_: unknown, index: number) =>
    `${tenant} GET /orders/${(index * 7_919) % 100_003} 200 ${(index * 31) % 997}ms\n`;
  return Array.from({ length: lines }, line).join("");
}
