import type { JobLog, LogLevel } from "@evenkeel/core";
import type * as wire from "../generated/evenkeel/v1/client.js";
import { required } from "./fields.js";

export function encodeLog(log: JobLog): wire.JobLog {
  return { ...log, lines: log.lines.map((line) => ({ ...line, fieldsJson: JSON.stringify(line.fields) })) };
}

export function decodeLog(log: wire.JobLog): JobLog {
  const lines = log.lines.map(({ fieldsJson, ...line }) => ({
    ...line,
    at: required(line.at, "at"),
    level: line.level as LogLevel,
    fields: JSON.parse(fieldsJson),
  }));
  return { ...log, lines };
}
