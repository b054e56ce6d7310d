import { EvenkeelError } from "@evenkeel/core";

/** Counts and rows disagree, as they do after a row was deleted by hand. The transaction is given up, to mend them first. */
export class Drift extends EvenkeelError {
  constructor(
    problem: string,
    readonly tenants: readonly string[] = [],
  ) {
    super("unavailable", `${problem} Run "evenkeel doctor --repair".`);
  }
}

// `instanceof` is true of every EvenkeelError, so that two copies of that class can meet.
export function isDrift(error: unknown): error is Drift {
  return error instanceof Error && error.constructor === Drift;
}
