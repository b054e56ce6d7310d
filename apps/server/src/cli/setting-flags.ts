import type { Fields, Row, Setting, Table } from "@evenkeel/core/internal";
import { formatDuration, invalid } from "@evenkeel/core/kit";
import type { Option } from "commander";
import { parseExactJson } from "../json/exact-json.js";
import { choice, duration, flag, integer, list, number, type Parser } from "./flags.js";

/** The flags of a table's rows. */
export function settingFlags({ rows }: Table): Option[] {
  return rows.flatMap((row) => {
    if (!row.flag) return [];
    const name = `--${row.name.replaceAll(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    const { value, help } = row.flag;
    if (value === undefined) return flag(name, help);
    const parse = parserOf(row);
    // "none" stays text until `settingsOf`, because Commander turns a parsed null into "".
    return flag(`${name} <${value}>`, help, (text, source) =>
      isNone(row, text) ? text : parse(text, source),
    );
  });
}

/** The table's settings that the parsed `flags` give. */
export function settingsOf({ rows }: Table, flags: object): Fields {
  const settings: Fields = {};
  for (const row of rows) {
    const value = row.flag ? (flags as Fields)[row.name] : undefined;
    if (value !== undefined) settings[row.name] = isNone(row, value) ? null : value;
  }
  return settings;
}

/** The table's settings for a person to read, with times and rates written as their flags take them. */
export function settingTexts({ rows }: Table, settings: object): Fields {
  const texts: Fields = { ...settings };
  for (const row of rows) {
    const value = texts[row.name];
    if (row.type === "duration" && typeof value === "number") texts[row.name] = formatDuration(value);
    if (isRate(row) && value) texts[row.name] = formatRate(value as Rate);
  }
  return texts;
}

const isNone = (row: Row, value: unknown) => row.nullable && value === "none";

function parserOf(setting: Setting): Parser {
  switch (setting.type) {
    case "choice":
      return choice(setting.choices);
    case "integer":
      return integer(setting.min, setting.max);
    case "number":
      return number;
    case "duration":
      return duration;
    case "object":
      if (isRate(setting)) return parseRate;
      return setting.shorthand ? asText : parseExactJson;
    case "list":
      if (setting.of.type === "object") return parseExactJson;
      return (text, name) => list(text, name).map((item) => parserOf(setting.of)(item, name));
    default:
      return asText;
  }
}

const asText: Parser = (text) => text;

interface Rate {
  limit: number;
  per: number;
}

const isRate = (setting: Setting) => setting.flag?.value === "limit/period";

const formatRate = ({ limit, per }: Rate) => `${limit}/${formatDuration(per)}`;

const parseRate: Parser = (text, name) => {
  const [, limit, per] = /^(\d+)\/(.+)$/.exec(text) ?? [];
  if (limit === undefined || per === undefined)
    throw invalid(name, 'starts in a period, such as "100/1m"', text);
  return { limit: Number(limit), per: duration(per, name) };
};
