import { jobOptionTable } from "@evenkeel/core/internal";
import { defineChecks } from "./sql-checks.js";

/** What the checks in SQL read of a table's rows. */
const kept = [
  ...[
    "name",
    "storedName",
    "type",
    "required",
    "default",
    "nullable",
    "choices",
    "min",
    "max",
    "minMs",
    "maxMs",
  ],
  ...["keepsFraction", "fields", "rows", "shorthand", "of", "orOne", "hasDistinctKeys"],
];

const rows = jobOptionTable.rows.map((row) => JSON.stringify(row, kept));

/**
 * Gives `evenkeel.enqueue` the job options of this release, and their checks. A release that adds an option runs it in
 * a migration. It replaces what is there, so any number of migrations may run it, in any order.
 */
export const defineJobOptions = `
create or replace function evenkeel.job_options() returns jsonb language sql immutable as $$ select $json$[
  ${rows.join(",\n  ")}
]$json$::jsonb $$;
${defineChecks}`;
