import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@evenkeel/client";
import type { Wakeups } from "@evenkeel/core";
import { createPostgresStore } from "@evenkeel/store-postgres";
import pg from "pg";
import type { Setting } from "../contenders/contender.js";
import { noop, openEvenkeel } from "../contenders/evenkeel.js";
import { countdown, median, perSecond, timeMs } from "../timing.js";
import { scaled, type Trial } from "./trial.js";

export const inTransaction: Record<string, Trial> = {
  "transactions/wake-ups": (setting) => commitRate(setting),
  "transactions/no wake-ups": (setting) => commitRate(setting, { publish() {}, subscribe: () => () => {} }),
  "transactions/idle": commitToStart,
};

const connections = 64;

/** An application with a store of its own, so that its hints go through the database. */
function openApplication({ databaseUrl }: Setting, wakeups?: Wakeups) {
  const client = createClient({ store: createPostgresStore({ connectionString: databaseUrl, wakeups }) });
  // The delay stands in for a slow disk or a synchronous standby, where commits must share their flushes.
  const pool = new pg.Pool({
    connectionString: databaseUrl,
    max: connections,
    options: "-c commit_delay=2000",
  });
  return async function commitOne(openMs = 0): Promise<void> {
    const tx = await pool.connect();
    await tx.query("begin");
    await client.submit(noop, null, { tenant: "acme", tx });
    if (openMs > 0) await sleep(openMs);
    await tx.query("commit");
    tx.release();
  };
}

async function commitRate(setting: Setting, wakeups?: Wakeups) {
  await (await openEvenkeel(setting)).start();
  const commitOne = openApplication(setting, wakeups);
  const commitEach = (count: number) =>
    Promise.all(
      Array.from({ length: connections }, async () => {
        for (let done = 0; done < count; done++) await commitOne();
      }),
    );
  await commitEach(10);
  const each = scaled(setting, 200);
  return { commits: perSecond(each * connections, await timeMs(() => commitEach(each))) };
}

async function commitToStart(setting: Setting) {
  let started = countdown(1);
  await (await openEvenkeel(setting)).work(8, () => started.tick());
  const commitOne = openApplication(setting);
  const waitsMs: number[] = [];
  for (let job = 0; job < scaled(setting, 100); job++) {
    started = countdown(1);
    // Commits fall at every point between two of the store's looks.
    await commitOne(job % 40);
    waitsMs.push(await timeMs(() => started.done));
    await sleep(20);
  }
  return { ms: median(waitsMs), mostMs: Math.max(...waitsMs.slice(waitsMs.length / 10)) };
}
