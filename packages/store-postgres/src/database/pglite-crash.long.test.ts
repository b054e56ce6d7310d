import { PGlite } from "@electric-sql/pglite";
import { atTestEnd, spawnTs, temporaryFolder } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { createHarness, idsOf, newJob } from "../fixtures/sessions.js";
import { createPostgresStore } from "../index.js";

it("G1: the embedded database survives kill -9 with every acknowledged job", {
  timeout: 120_000,
}, async () => {
  const folder = temporaryFolder();
  const child = spawnTs(new URL("../fixtures/submit-for-ever.ts", import.meta.url), [
    folder,
    JSON.stringify(newJob()),
  ]);
  await child.waitForOutput(/^(.{36}\n){200}/, 100_000);
  await child.stop();
  const acknowledged = child.stdoutText.match(/^.{36}$/gm);

  const pglite = new PGlite(folder);
  const h = createHarness(createPostgresStore({ pglite }));
  atTestEnd(() => h.store.close().then(() => pglite.close()));
  await h.store.check();
  expect(idsOf(await h.start(100_000))).toEqual(expect.arrayContaining(acknowledged));

  // PGlite's own transactions are a `tx` as they come.
  const [{ id }] = await pglite.transaction((tx) => h.store.submits.submit([newJob()], { tx }));
  expect(idsOf(await h.start())).toEqual([id]);
});
