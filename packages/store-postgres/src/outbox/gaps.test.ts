import { expect, it } from "vitest";
import { only, openHarness, session } from "../fixtures/sessions.js";

/** A store with the events "1" and "2", on a database that has just been recovered. */
async function openRecovered() {
  const h = await openHarness();
  await h.addMany(2);
  await h.intake();
  await h.store.sinks.claim("sink", "me", 60_000);
  const admin = await session(`delete from "${h.schema}".continuity`);
  return { h, admin, outbox: h.store.outbox };
}

it("G7: a reader that is ahead of a recovered database goes on with its next event", async () => {
  const { h, outbox } = await openRecovered();
  const { events, cursor } = await outbox.read("9", 5);
  expect(events).toEqual([]);
  const jobId = await h.add();
  await h.intake();
  const event = only((await outbox.read(cursor, 5)).events);
  expect(event).toMatchObject({ jobId, lastGap: { after: "2", before: event.id } });
  await expect(outbox.read(`${BigInt(event.id) + 1n}`, 5)).rejects.toMatchObject({ code: "invalid_input" });
});

it("a gap is no lag, and the events on both sides of it are read, blanked and removed", async () => {
  const { h, admin, outbox } = await openRecovered();
  await h.addAll([{}, { tenant: "other" }]);
  await h.intake();
  expect((await h.events()).map(({ lastGap }) => lastGap?.after)).toEqual([undefined, undefined, "2", "2"]);
  expect(await h.store.sinks.list()).toMatchObject([{ cursor: "0", lagEvents: 4 }]);
  expect(await h.store.sinks.claim("new", "me", 1)).toMatchObject({ cursor: "0" });
  // Code of format 1 reads this, and must be told that its cursor has expired instead of paging through the gap.
  const { rows } = await admin.query(`select removed_through > 1e9 as past from "${h.schema}".outbox_mark`);
  expect(rows).toEqual([{ past: true }]);

  await h.store.tenants.delete("acme");
  while ((await h.store.upkeep.purge()).more);
  expect((await h.events()).map(({ tenant }) => tenant)).toEqual(["other"]);

  await h.store.advanceClock(120_000);
  const { latest } = await outbox.bounds();
  await h.store.upkeep.retain({ succeeded: 1, cancelled: 1, failed: 1, events: 1 });
  expect(await outbox.bounds()).toEqual({ oldest: latest, latest });
});
