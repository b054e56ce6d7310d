import { EvenkeelError, type StepStore, type Wakeups } from "@evenkeel/core";
import { noSuchJob } from "@evenkeel/core/internal";
import { show } from "@evenkeel/core/kit";
import { askIn, notATransaction } from "../database/callers-transaction.js";
import { type Database, statement, writingCall } from "../database/database.js";
import { only, write } from "../database/indexed.js";
import type { Schema } from "../database/schema.js";
import { isJobId } from "../jobs/job-id.js";
import type { CommitHints } from "../submit/submits.js";

// Some adapters can pass only text, so an empty text stands for no payload and for no key.
const notify = writingCall<{ answer: string }>(`
  select 'xid ' || pg_current_xact_id()::text || ' '
    || evenkeel.notify($1::text::uuid, $2::text, nullif($3::text, ''), nullif($4::text, ''), $5::text) as answer`);

// An open transaction may hold the same key.
const boundWait = statement("select set_config('lock_timeout', '5s', true)");

export function createNotify(
  database: Database,
  schema: Schema,
  wakeups: Wakeups,
  hints: CommitHints,
): StepStore["notify"] {
  return async ({ jobId, name, payload = "", idempotencyKey }, { tx, requestId } = {}) => {
    if (!isJobId(jobId)) throw noSuchJob(jobId);
    const key = idempotencyKey === undefined ? requestId && `request ${requestId}` : `key ${idempotencyKey}`;
    const values = [jobId, name, payload, key ?? "", tx ? hints.channel : ""];
    const text = tx
      ? await askIn(tx, schema, "The notification", notify, values)
      : only(await write(database, notify, values, boundWait)).answer;
    const [, xid, outcome] = /^xid (\d+) (\w+)$/.exec(text) ?? [];
    if (!xid) throw notATransaction(tx);
    if (outcome === "duplicate") return { outcome };
    if (outcome === "gone") throw noSuchJob(jobId);
    if (outcome !== "created") {
      const message = `Job ${show(jobId)} is in state ${outcome}, so nothing would read the notification ${show(name)}.`;
      throw new EvenkeelError("conflict", message, { field: "id" });
    }
    if (tx) hints.watch(xid);
    else wakeups.publish("work");
    return { outcome };
  };
}
