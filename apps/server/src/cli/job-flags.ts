import type { ScheduleJobOptions } from "@evenkeel/core";
import { sizes } from "@evenkeel/core/kit";
import { parseExactJson } from "../json/exact-json.js";
import { choice, duration, flag, integer, number } from "./flags.js";
import { pick } from "./with-client.js";

export interface JobFlags extends ScheduleJobOptions {
  /** JSON text. Commander would turn a parsed null into "". */
  input?: string;
}

/** The options that a job and a schedule share. */
export const jobFlags = () => [
  flag("--input <json>", "the job's input"),
  flag("--queue <name>", 'default: "default"'),
  flag("--size <size>", "sm, md or lg (default: sm)", choice(sizes)),
  flag("--priority <number>", "a lower number runs first, within the tenant (default: 0)", number),
  flag("--est-cost <duration>", "the expected running time", duration),
  flag("--max-attempts <count>", "default: 5", integer(1)),
  flag("--timeout <duration>", "for each attempt (default: 1h)", duration),
  flag("--lock <key>", "run one job with this key at a time"),
  flag("--queueing-lock <key>", "let one job with this key wait at a time"),
];

export function jobOptionsOf(flags: JobFlags): ScheduleJobOptions & { input?: unknown } {
  return {
    ...pick(flags, "queue", "size", "priority", "estCost", "maxAttempts", "timeout", "lock", "queueingLock"),
    ...(flags.input !== undefined && { input: parseExactJson(flags.input, "--input") }),
  };
}
