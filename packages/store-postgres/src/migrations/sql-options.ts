import { jobOptionTable } from "@evenkeel/core/internal";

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
  ...["keepsFraction", "fields", "rows", "shorthand", "of", "orOne"],
];

const rows = jobOptionTable.rows.map((row) => JSON.stringify(row, kept));

/** Gives `evenkeel.enqueue` the job options of this release. A release that adds an option runs it in a migration. */
export const defineJobOptions = `
create or replace function evenkeel.job_options() returns jsonb language sql immutable as $$ select $json$[
  ${rows.join(",\n  ")}
]$json$::jsonb $$;`;
