import type { Logger } from "@evenkeel/core";
import { choice, flag } from "./flags.js";

export const logLevelFlag = () =>
  flag(
    "--log-level <level>",
    "debug, info, warn, error or silent",
    choice(["debug", "info", "warn", "error", "silent"]),
  ).default("info");

/** One JSON object a line, on standard output. */
export async function createLogger(level: string): Promise<Logger> {
  const { pino } = await import("pino");
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino<never>({ level, formatters, timestamp: pino.stdTimeFunctions.isoTime }, process.stdout);
}
