import { expect } from "vitest";
import { only, type StoreTest } from "./harness.js";

const dayMs = 86_400_000;
const retention = { succeeded: dayMs, cancelled: dayMs, failed: dayMs, events: dayMs };

export function outboxCases(test: StoreTest): void {
  test("G7: pages of any size give the same events, with cursors that rise by one", async (h) => {
    const { outbox } = h.store;
    expect(await outbox.read("0", 5)).toEqual({ events: [], cursor: "0", more: false });
    await h.addMany(4);
    await h.finish(await h.start());
    const all = await h.events();
    expect(all.map(({ id }) => id)).toEqual(Array.from({ length: 12 }, (_, n) => String(n + 1)));
    expect(await outbox.bounds()).toEqual({ oldest: "0", latest: "12" });
    for (const limit of [1, 5, 8]) {
      for (let from = 0; from <= 12; from += limit) {
        const to = Math.min(from + limit, 12);
        expect(await outbox.read(String(from), limit)).toEqual({
          events: all.slice(from, to),
          cursor: String(to),
          more: to < 12,
        });
      }
    }
    for (const cursor of ["", "x", "-1", "1.5", "13", "9".repeat(30)]) {
      await expect(outbox.read(cursor, 1), cursor).rejects.toMatchObject({ code: "invalid_input" });
    }
  });

  test("one owner at a time serves a sink, and the next goes on from its position", async (h) => {
    const { sinks } = h.store;
    await h.addMany(3);
    await h.intake();
    expect(await sinks.claim("s", "a", 20_000)).toEqual({ cursor: "0", memo: null });
    expect(await sinks.claim("s", "b", 20_000)).toBeNull();
    expect(await sinks.save("s", "a", { cursor: "2", memo: "m", lastError: "refused" })).toBe(true);
    expect(await sinks.save("s", "a", { cursor: "1" })).toBe(true);
    expect(only(await sinks.list())).toMatchObject({
      name: "s",
      cursor: "1",
      owner: "a",
      lagEvents: 2,
      lastError: "refused",
    });

    await h.store.advanceClock(20_000);
    expect(only(await sinks.list()).lagMs).toBeGreaterThanOrEqual(20_000);
    expect(await sinks.claim("s", "b", 20_000)).toEqual({ cursor: "1", memo: "m" });
    expect(await sinks.save("s", "a", { cursor: "3" })).toBe(false);
    await sinks.release("s", "a");
    expect(await sinks.save("s", "b", { cursor: "3", lastError: null })).toBe(true);
    await sinks.release("s", "b");
    expect(only(await sinks.list())).toEqual({
      name: "s",
      cursor: "3",
      owner: null,
      lagEvents: 0,
      lagMs: 0,
      lastError: null,
    });
  });

  test("G7: old events stay while a sink in use needs them, and then their cursors expire", async (h) => {
    const { outbox, sinks, upkeep } = h.store;
    for (let round = 0; round < 3; round++) {
      await h.addMany(2);
      await h.intake();
    }
    expect(await upkeep.retain(retention)).toMatchObject({ events: 0 });
    await h.store.advanceClock(dayMs);
    await sinks.claim("slow", "a", 1_000);
    await sinks.save("slow", "a", { cursor: "3" });
    expect(await upkeep.retain(retention)).toMatchObject({ events: 2 });
    expect((await outbox.read("2", 9)).events).toHaveLength(4);
    await expect(outbox.read("1", 9)).rejects.toMatchObject({ code: "cursor_expired" });

    await h.store.advanceClock(dayMs);
    expect(await upkeep.retain(retention)).toMatchObject({ events: 4 });
    expect(await outbox.bounds()).toEqual({ oldest: "6", latest: "6" });
    expect(await sinks.claim("new", "a", 1_000)).toMatchObject({ cursor: "6" });
  });
}
