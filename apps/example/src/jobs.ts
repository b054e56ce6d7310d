// The kinds of job. The application and the worker both import this file.
// To add your own: define it here, handle it in handlers.ts, and start again.
import { defineJob } from "@evenkeel/core";
import { z } from "zod";

export const compressLog = defineJob("log.compress", {
  input: z.object({ lines: z.int().min(1).max(1_000_000) }),
  output: z.object({ bytes: z.int(), compressedBytes: z.int(), sha256: z.string() }),
});

export const hashText = defineJob("text.hash", {
  input: z.object({ text: z.string(), rounds: z.int().min(1).max(10_000_000).default(100_000) }),
  output: z.object({ hash: z.string() }),
  maxAttempts: 3,
});

export const importFolder = defineJob("folder.import", {
  input: z.object({ folder: z.string() }),
  maxAttempts: 3,
});

export const importFile = defineJob("file.import", {
  input: z.object({ folder: z.string(), file: z.string() }),
  output: z.object({ file: z.string(), keyword: z.string().nullable() }),
  maxAttempts: 3,
});

export const buildIndex = defineJob("index.build", {
  input: z.object({ keywords: z.array(z.tuple([z.string(), z.string()])) }),
  output: z.record(z.string(), z.array(z.string())),
});

// All tenants share one account with a model's provider, and so its quota. Each gets tokens by its tier's weight.
export const summarize = defineJob("text.summarize", {
  input: z.object({ text: z.string().max(4_000) }),
  rateLimits: [
    { key: "model-requests", limit: 50, per: "10s", scope: "global" },
    { key: "model-tokens", limit: 3_000, per: "10s", scope: "global", units: ({ text }) => text.length / 4 },
  ],
});
