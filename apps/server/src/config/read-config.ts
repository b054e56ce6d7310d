import { readFileSync } from "node:fs";
import { EvenkeelError } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { decodeUtf8, fromUtf16, parseExactJson } from "../json/exact-json.js";
import { slipIn } from "../json/json-slips.js";
import { type Config, checkConfig } from "./check-config.js";

/** Reads the config file: JSON with comments and trailing commas. With no file, nothing is configured. */
export function readConfig(file: string | undefined, env: NodeJS.ProcessEnv): Config {
  if (file === undefined) return checkConfig({}, env);
  try {
    const bytes = readFileSync(file);
    return { ...checkConfig(parseJsonc(decodeUtf8(fromUtf16(bytes) ?? bytes, "The file")), env), file };
  } catch (error) {
    throw configError(file, error);
  }
}

export function configError(file: string | undefined, error: unknown): EvenkeelError {
  const field = error instanceof EvenkeelError ? error.field : undefined;
  return new EvenkeelError("invalid_config", `${file}: ${messageOf(error)}`, { field });
}

function parseJsonc(text: string): unknown {
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const errors: ParseError[] = [];
  parse(text, errors, options);
  const [error] = errors;
  if (error) {
    const lines = text.slice(0, error.offset).split(/\r\n?|\n/);
    const problem = printParseErrorCode(error.error).replace(
      /(?<=.)[A-Z]/g,
      (letter) => ` ${letter.toLowerCase()}`,
    );
    const slip = slipIn(text.slice(error.offset, error.offset + error.length));
    const where = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    throw new Error(`${problem} at ${where}. ${problem === "Invalid symbol" ? (slip ?? "") : ""}`.trimEnd());
  }

  // Written out again as plain JSON, token by token, so that repeated keys and rounded numbers are still seen.
  const tokens: string[] = [];
  const copy = (offset: number, length: number) => void tokens.push(text.slice(offset, offset + length));
  const close = (offset: number, length: number) => {
    if (tokens.at(-1) === ",") tokens.pop();
    copy(offset, length);
  };
  const copyAfter = (_value: unknown, offset: number, length: number) => copy(offset, length);
  const opens = { onObjectBegin: copy, onArrayBegin: copy, onObjectEnd: close, onArrayEnd: close };
  visit(
    text,
    { ...opens, onObjectProperty: copyAfter, onLiteralValue: copyAfter, onSeparator: copyAfter },
    options,
  );
  // A file that was cut short must not start a server with no tokens.
  if (tokens.length === 0) throw new Error("The file is empty. Write {} for no settings.");
  return parseExactJson(tokens.join(""), "The file");
}
