import type { JobRecord } from "@evenkeel/core/scheduling";

/** Larger inputs are read only for the jobs that start. */
export const smallInputBytes = 2_000;

/**
 * What the two reads that every job passes through, intake and heads, have in common. They send their numbers
 * in one field, because the driver's cost is by the field.
 */
export interface SubmittedColumns {
  id: string;
  name: string;
  rules: string | null;
  input: string | null;
}

export type SubmittedNumbers = [
  priority: number,
  createdAtMs: number,
  runAtMs: number,
  maxAttempts: number,
  timeoutMs: number,
  inputBytes: number,
];

/** The job as it is before intake. */
export function submittedRecord(
  { id, name, rules }: SubmittedColumns,
  numbers: readonly [...SubmittedNumbers, ...unknown[]],
): JobRecord {
  return {
    id,
    name,
    priority: numbers[0],
    createdAtMs: numbers[1],
    scheduledForMs: numbers[2],
    maxAttempts: numbers[3],
    timeoutMs: numbers[4],
    rules: rules === null ? null : JSON.parse(rules),
    inputBytes: numbers[5],
    state: null,
    intakeSeq: 0,
    enqueueSeq: 0,
    eventSeq: 0,
    attempt: 0,
    failures: 0,
    runAtMs: numbers[2],
    startedAtMs: null,
    finishedAtMs: null,
    lease: null,
    cancelRequested: false,
    holdsKey: false,
    unknownSinceMs: null,
    waitKey: null,
    cause: null,
    costMs: 0,
    cpuMs: 0,
  };
}
