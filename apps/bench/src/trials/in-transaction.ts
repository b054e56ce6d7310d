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
  "transactions/busy": commitRates,
  "transactions/idle": commitToStart,
};

const connections = 64;

// The delay stands in for a slow disk or a synchronous standby, where commits must share their flushes.
const openPool = ({ databaseUrl }: Setting) =>
  new pg.Pool({ connectionString: databaseUrl, max: connections, options: "-c commit_delay=2000" });

/** An application with a store of its own, so that its hints go through the database. */
function openApplication({ databaseUrl }: Setting, pool: pg.Pool, wakeups?: Wakeups) {
  const client = createClient({ store: createPostgresStore({ connectionString: databaseUrl, wakeups }) });
  return async function commitOne(openMs = 0): Promise<void> {
    const tx = await pool.connect();
    await tx.query("begin");
    await client.submit(noop, null, { tenant: "acme", tx });
    if (openMs > 0) await sleep(openMs);
    await tx.query("commit");
    tx.release();
  };
}

/** The two take short turns, so that a slow moment on the machine falls on both alike. */
async function commitRates(setting: Setting) {
  const evenkeel = await openEvenkeel(setting);
  await evenkeel.start();
  const pool = openPool(setting);
  const waking = openApplication(setting, pool);
  const silent = openApplication(setting, pool, { publish() {}, subscribe: () => () => {} });
  const each = 15;
  async function turnMs(commitOne: () => Promise<void>): Promise<number> {
    const commitEach = async () => {
      for (let done = 0; done < each; done++) await commitOne();
    };
    const ms = await timeMs(() => Promise.all(Array.from({ length: connections }, commitEach)));
    await evenkeel.takenIn();
    return ms;
  }
  await turnMs(waking);
  const turns = scaled(setting, 12);
  let [wakingMs, silentMs] = [0, 0];
  for (let turn = 0; turn < turns; turn++) {
    wakingMs += await turnMs(waking);
    silentMs += await turnMs(silent);
  }
  const commits = turns * each * connections;
  return { waking: perSecond(commits, wakingMs), silent: perSecond(commits, silentMs) };
}

async function commitToStart(setting: Setting) {
  let started = countdown(1);
  await (await openEvenkeel(setting)).work(8, () => started.tick());
  const commitOne = openApplication(setting, openPool(setting));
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
