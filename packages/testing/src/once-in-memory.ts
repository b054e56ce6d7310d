import { setTimeout as sleep } from "node:timers/promises";
import type { OnceStore, Transaction } from "@evenkeel/core";

/**
 * `once` for a queue that is not in the application's database. It remembers which transaction took each mark, and
 * asks that database how it ended, so a rollback gives the mark back and nothing is written there.
 */
export function onceInMemory(): OnceStore {
  const takenBy = new Map<string, string>();
  return {
    async claim(jobId, name, tx) {
      const key = `${jobId} ${name}`;
      const own = await ask(tx, "select 'xid ' || pg_current_xact_id()::text");
      for (let xid = takenBy.get(key); xid !== undefined; xid = takenBy.get(key)) {
        // A mock that stands in for a transaction has no id, and counts as committed.
        if (xid === own || !/^xid \d+$/.test(xid)) return false;
        const status = await ask(tx, `select pg_xact_status('${xid.slice("xid ".length)}')`);
        if (status === "in progress") await sleep(10);
        else if (status !== "aborted") return false;
        else if (takenBy.get(key) === xid) break;
      }
      takenBy.set(key, own);
      return true;
    },
  };
}

async function ask(tx: Transaction, text: string): Promise<string> {
  return String(Object.values((await tx.query(text, []))?.rows?.[0] ?? {})[0]);
}
