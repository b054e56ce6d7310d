import type { JobOptions } from "@evenkeel/core";
import type { Table } from "@evenkeel/core/internal";
import { parseExactJson } from "../json/exact-json.js";
import { flag } from "./flags.js";
import { settingFlags, settingsOf } from "./setting-flags.js";

export interface JobFlags {
  /** JSON text. Commander would turn a parsed null into "". */
  input?: string;
}

/** A job's input, and the options of `table`: a job's or a schedule's. */
export const jobFlags = (table: Table) => [flag("--input <json>", "the job's input"), ...settingFlags(table)];

export function jobOptionsOf(table: Table, flags: JobFlags): JobOptions & { input?: unknown } {
  return {
    ...settingsOf(table, flags),
    ...(flags.input !== undefined && { input: parseExactJson(flags.input, "--input") }),
  };
}
