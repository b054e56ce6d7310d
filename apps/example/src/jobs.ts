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
