import type { Logger } from "@evenkeel/core";
import { escapeInvisible, failureLines } from "@evenkeel/core/internal";
import { choice, flag } from "./flags.js";

const levels = ["debug", "info", "warn", "error", "silent"] as const;

export interface LogFlags {
  logLevel: (typeof levels)[number];
  logFormat?: "json" | "text";
}

export const logFlags = () => [
  flag("--log-level <level>", "debug, info, warn, error or silent", choice(levels)).default("info"),
  flag(
    "--log-format <format>",
    "json, or text with handlers' errors in full (default: text on a terminal)",
    choice(["json", "text"]),
  ),
];

/** Logs to standard output: text for a person at a terminal, and otherwise one JSON object a line. */
export async function createLogger({ logLevel, logFormat }: LogFlags): Promise<Logger> {
  if (logFormat ? logFormat === "text" : process.stdout.isTTY) return textLogger(logLevel);
  const { pino } = await import("pino");
  const formatters = { level: (label: string) => ({ level: label }) };
  const write = (line: string) => process.stdout.write(`${escapeInvisible(line.trimEnd())}\n`);
  return pino<never>({ level: logLevel, formatters, timestamp: pino.stdTimeFunctions.isoTime }, { write });
}

function textLogger(least: LogFlags["logLevel"]): Logger {
  const at = (level: keyof Logger) => (fields: object, message: string) => {
    if (levels.indexOf(level) < levels.indexOf(least)) return;
    const pairs = Object.entries(fields).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}=${valueText(value)}`,
    );
    const line = [new Date().toTimeString().slice(0, 8), level.padEnd(5), message, ...pairs].join(" ");
    process.stdout.write(`${[escapeInvisible(line), ...failureLines(fields)].join("\n")}\n`);
  };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

function valueText(value: unknown): string {
  return typeof value === "string" && /^[\w.:/@-]+$/.test(value) ? value : JSON.stringify(value);
}
