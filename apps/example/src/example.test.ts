import { pbkdf2Sync } from "node:crypto";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@evenkeel/client";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, openStore, until } from "@evenkeel/test-support";
import { createWorker } from "@evenkeel/worker";
import { expect, test } from "vitest";
import handlers from "./handlers.js";
import { compressLog, hashText, importFolder, summarize } from "./jobs.js";
import { backlog, busyTenants, topUp } from "./traffic.js";

async function startExample() {
  const store = await openStore();
  const dispatcher = createDispatcher({ store });
  const worker = createWorker({ dispatcher, handlers });
  const client = createClient({ store });
  atTestEnd(() => Promise.all([worker.stop(), client.close()]).then(() => dispatcher.stop()));
  await dispatcher.start();
  await worker.start();
  return client;
}

test("the example's jobs compress, hash and summarize", async () => {
  const client = await startExample();
  const log = await client.result(
    (await client.submit(compressLog, { lines: 1_000 }, { tenant: "acme" })).id,
  );
  expect(log.compressedBytes).toBeLessThan(log.bytes / 2);
  const { id } = await client.submit(hashText, { text: "hello", rounds: 2 }, { tenant: "acme" });
  expect(await client.result(id)).toEqual({
    hash: pbkdf2Sync("hello", "acme", 2, 32, "sha256").toString("hex"),
  });
  const text = "one two three four five six seven";
  const summary = await client.result((await client.submit(summarize, { text }, { tenant: "acme" })).id);
  expect(summary).toEqual({ summary: "one two three four five" });
  expect((await client.keys.get("model-tokens")).used).toBeGreaterThanOrEqual(12);
});

test("the example imports a folder, and ends once that is approved", async () => {
  const folder = await mkdtemp(join(tmpdir(), "evenkeel-import-"));
  atTestEnd(() => rm(folder, { recursive: true }));
  await mkdir(join(folder, "more"));
  const files = {
    "a.txt": "Tenants, tenants and queues",
    "more/b.txt": "tenants",
    "c.bin": "\0",
    "d.txt": "",
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  const client = await startExample();
  const { id } = await client.submit(importFolder, { folder }, { tenant: "acme" });
  await until(async () => (await client.status(id)).reason?.key === "review");
  await client.notify(id, "review", { approved: true });
  const index = { tenants: ["a.txt", join("more", "b.txt")] };
  expect(await client.result(id)).toEqual({ imported: 3, failed: 1, index });
});

test("the example's backlog stays bounded while nothing runs it", async () => {
  const client = createClient({ store: await openStore() });
  await topUp(client);
  await topUp(client);
  expect(await client.jobs.count()).toBe(2 * backlog * Object.keys(busyTenants).length);
});
