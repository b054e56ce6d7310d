import { atTestEnd, startPostgres, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { idsOf, newJob, only, openHarness, session } from "../fixtures/sessions.js";

it("a transaction with a submit can be prepared, and wakes the dispatchers when another session commits it", async () => {
  const server = await startPostgres({ settings: { max_prepared_transactions: 1 } });
  atTestEnd(() => server.stop());
  const h = await openHarness({ connectionString: server.url });
  const dispatcher = await openHarness({ connectionString: server.url, schema: h.schema });
  let heard = 0;
  dispatcher.store.wakeups.subscribe("work", () => heard++);
  await until(() => heard === 1);

  const tx = await session("begin", server.url);
  const { id } = only(await h.store.submits.submit([newJob({ idempotencyKey: "k" })], { tx }));
  await tx.query("prepare transaction 'order'");
  expect([await dispatcher.start(), heard]).toEqual([[], 1]);
  await session("commit prepared 'order'", server.url);
  await until(() => heard === 2);
  expect(idsOf(await dispatcher.start())).toEqual([id]);
});
