import { pbkdf2Sync } from "node:crypto";
import { createClient } from "@evenkeel/client";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, openStore } from "@evenkeel/test-support";
import { createWorker } from "@evenkeel/worker";
import { expect, test } from "vitest";
import handlers from "./handlers.js";
import { compressLog, hashText } from "./jobs.js";
import { backlog, busyTenants, topUp } from "./traffic.js";

test("the example's jobs compress and hash", async () => {
  const store = await openStore();
  const dispatcher = createDispatcher({ store });
  const worker = createWorker({ dispatcher, handlers });
  const client = createClient({ store });
  atTestEnd(() => Promise.all([worker.stop(), client.close()]).then(() => dispatcher.stop()));
  await dispatcher.start();
  await worker.start();

  const log = await client.result(
    (await client.submit(compressLog, { lines: 1_000 }, { tenant: "acme" })).id,
  );
  expect(log.compressedBytes).toBeLessThan(log.bytes / 2);
  const { id } = await client.submit(hashText, { text: "hello", rounds: 2 }, { tenant: "acme" });
  expect(await client.result(id)).toEqual({
    hash: pbkdf2Sync("hello", "acme", 2, 32, "sha256").toString("hex"),
  });
});

test("the example's backlog stays bounded while nothing runs it", async () => {
  const client = createClient({ store: await openStore() });
  await topUp(client);
  await topUp(client);
  expect(await client.jobs.count()).toBe(backlog * Object.keys(busyTenants).length);
});
