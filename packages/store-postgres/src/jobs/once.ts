import { EvenkeelError, type OnceStore } from "@evenkeel/core";
import { askIn, notATransaction } from "../database/callers-transaction.js";
import { statement } from "../database/database.js";
import type { Schema } from "../database/schema.js";
import { isJobId } from "./job-id.js";

export function createOnce(schema: Schema): OnceStore {
  return {
    async claim(jobId, name, tx) {
      if (!isJobId(jobId)) return null;
      // Only a second statement can tell whether the first was in a transaction that goes on.
      const xid = (await askIn(tx, schema, "once", identify, [])).slice("xid ".length);
      const answer = await askIn(tx, schema, "once", claim, [jobId, name, xid]);
      if (answer === "first" || answer === "repeat") return answer === "first";
      if (answer === "gone") return null;
      if (answer !== "outside") throw notATransaction(tx);
      const message = "tx is not in a transaction. Pass the connection that ran BEGIN, and not a pool.";
      throw new EvenkeelError("invalid_input", message, { field: "tx" });
    },
  };
}

const identify = statement("select 'xid ' || pg_current_xact_id()::text as answer");

const claim = statement("select evenkeel.claim_once($1::text::uuid, $2::text, $3::text::xid8) as answer");
