import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@evenkeel/client";
import { compressLog, hashText, summarize } from "./jobs.js";

/** These always have work waiting, so their shares follow their tiers' weights. */
export const busyTenants = {
  acme: "diamond",
  borealis: "gold",
  cobalt: "silver",
  dune: "bronze",
  ember: "free",
};

/** How many jobs of each kind each busy tenant keeps waiting. */
export const backlog = 100;

/** Submits example jobs until the signal aborts. */
export async function runTraffic(client: Client, signal: AbortSignal): Promise<void> {
  for (const [tenant, tier] of Object.entries(busyTenants)) await client.tenants.set(tenant, { tier });
  for (let second = 0; !signal.aborted; second++) {
    await topUp(client);
    // A quiet free tenant: its rare job starts at once, whatever the others have queued.
    if (second % 5 === 4) {
      await client.submit(hashText, { text: `note ${second}` }, { tenant: "fjord", queueingLock: "note" });
    }
    await sleep(1_000, null, { signal }).catch(() => {});
  }
}

export async function topUp(client: Client): Promise<void> {
  for (const tenant of Object.keys(busyTenants)) {
    const missing = async ({ name }: { name: string }) => {
      const waiting = await client.jobs.count({ tenant, name, state: ["scheduled", "ready", "blocked"] });
      return { length: Math.max(0, backlog - waiting) };
    };
    const texts = Array.from(await missing(summarize), () => ({
      job: summarize,
      input: { text: "All is well at sea. ".repeat(10 + Math.floor(Math.random() * 20)) },
      tenant,
    }));
    await client.submitMany(texts);
    const jobs = Array.from(await missing(compressLog), () => ({
      job: compressLog,
      input: { lines: 20_000 + Math.floor(Math.random() * 40_000) },
      tenant,
      // Below the default, so that a job of your own goes first.
      priority: 1,
    }));
    await client.submitMany(jobs);
  }
}
