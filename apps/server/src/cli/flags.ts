import { readFileSync } from "node:fs";
import { type Duration, EvenkeelError } from "@evenkeel/core";
import { checkChoice, checkInteger, invalid, messageOf, parseDuration } from "@evenkeel/core/kit";
import { type Command, Option } from "commander";

/** Turns a flag's text into its value. `name` is the flag or the variable that gave the text. */
export type Parser<T = unknown> = (text: string, name: string) => T;

const parsers = new WeakMap<Option, Parser>();

export function flag(flags: string, description: string, parse?: Parser): Option {
  const option = new Option(flags, description);
  if (!parse) return option;
  parsers.set(option, parse);
  return option.argParser((text) => parse(text, option.long ?? flags));
}

export function withFlags(command: Command, options: Option[], examples: string[] = []): Command {
  for (const option of options) command.addOption(option);
  if (examples.length === 0) return command;
  return command.addHelpText(
    "after",
    `\nExamples:\n${examples.map((line) => `  evenkeel ${line}`).join("\n")}`,
  );
}

/**
 * Fills the flags that were not given from EVENKEEL_* variables. Commander's own support would read
 * EVENKEEL_ALLOW_UNAUTHENTICATED=false as true, and an empty variable as a value.
 */
export function readVariables(command: Command, env: NodeJS.ProcessEnv): void {
  for (const option of command.options) {
    const key = option.attributeName();
    if (command.getOptionValueSource(key) === "cli") continue;
    const name = `EVENKEEL_${option.name().toUpperCase().replaceAll("-", "_")}`;
    const positiveName = name.replace("_NO_", "_");
    const [text, positiveText] = [env[name]?.trim(), env[positiveName]?.trim()];
    let value: unknown;
    if (text && option.required) value = parsers.has(option) ? parsers.get(option)?.(text, name) : text;
    else if (text) value = boolean(text, name) !== option.negate;
    else if (positiveText && option.negate) value = boolean(positiveText, positiveName);
    if (value !== undefined) command.setOptionValueWithSource(key, value, "env");
  }
}

const boolean: Parser<boolean> = (text, name) => {
  if (/^(true|1|yes|on)$/i.test(text)) return true;
  if (/^(false|0|no|off)$/i.test(text)) return false;
  throw invalid(name, "true or false", text);
};

export const number: Parser<number> = (text, name) => {
  if (/^-?(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw invalid(name, "a number", text);
};

export const integer =
  (min: number, max?: number): Parser<number> =>
  (text, name) =>
    checkInteger(/^-?\d+(\.0*)?$/.test(text) ? Number(text) : text, name, min, max);

export const port = integer(0, 65_535);

export const duration: Parser<Duration> = (text, name) =>
  parseDuration(/^\d+$/.test(text) ? Number(text) : text, name);

export const choice =
  <T extends string>(choices: readonly T[]): Parser<T> =>
  (text, name) =>
    checkChoice(text, name, choices);

export const list: Parser<string[]> = (text) => text.split(",").map((item) => item.trim());

export const fileContent: Parser<Buffer> = (path, name) => {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new EvenkeelError("invalid_config", `Cannot read the file of ${name}: ${messageOf(error)}`);
  }
};

const unitBytes: Record<string, number> = { m: 2 ** 20, g: 2 ** 30 };

export const bytes: Parser<number> = (text, name) => {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([mg])i?b?$/i.exec(text) ?? [];
  const value = Math.round(Number(amount) * (unitBytes[unit.toLowerCase()] ?? 0));
  if (value > 0) return value;
  throw invalid(name, 'an amount of memory such as "512MB" or "3GB"', text);
};

export const jsonFlag = () => flag("--json", "print JSON, for scripts");
