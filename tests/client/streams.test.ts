import { limits } from "@evenkeel/core";
import { openStore, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { errorOf, intake, openClient, openService, take, work } from "./routes.js";

const job = { name: "x", tenant: "acme" };

/** A real store that counts what is asked of it. */
async function openWatched() {
  const real = await openStore();
  const seen = { gets: 0, reads: 0, subscribers: 0 };
  const store = {
    ...real,
    jobs: { ...real.jobs, get: (id) => real.jobs.get(id).finally(() => seen.gets++) },
    outbox: {
      ...real.outbox,
      async read(after, limit) {
        return real.outbox.read(after, limit).finally(() => seen.reads++);
      },
    },
    wakeups: {
      publish: (topic) => real.wakeups.publish(topic),
      subscribe(topic, listener) {
        const unsubscribe = real.wakeups.subscribe(topic, listener);
        seen.subscribers++;
        return () => {
          seen.subscribers--;
          unsubscribe();
        };
      },
    },
  };
  return { store, seen, service: openService(store) };
}

it("waits share one tail, never poll their jobs, and leave nothing running", async () => {
  const { store, service, seen } = await openWatched();
  const ids = (await service.submit(Array(200).fill(job))).map(({ id }) => id);
  expect(seen.subscribers).toBe(0);
  const waits = Promise.all(ids.map((id) => service.settled(id)));
  await until(() => seen.gets === 200);
  const { reads } = seen;
  await until(() => seen.reads >= reads + 2);
  expect(seen).toMatchObject({ gets: 200, subscribers: 1 });

  await work(store, { type: "succeeded" });
  expect((await waits).map(({ state }) => state)).toEqual(Array(200).fill("succeeded"));
  expect(seen.gets).toBe(400);
  await until(() => seen.subscribers === 0);
  expect(seen.reads).toBeLessThan(100);
});

it("a wait cannot miss a finish that comes just after it has read the job", async () => {
  const store = await openStore();
  async function get(id) {
    const status = await store.jobs.get(id);
    await work(store, { type: "succeeded" });
    return status;
  }
  const service = openService({ ...store, jobs: { ...store.jobs, get } });
  const [{ id }] = await service.submit([job]);
  expect((await service.settled(id, { timeout: "20s" })).state).toBe("succeeded");
});

it("with every wake-up lost, polling alone ends a wait", async () => {
  const { store, seen } = await openWatched();
  const service = openService({ ...store, wakeups: { publish() {}, subscribe: () => () => {} } });
  const [{ id }] = await service.submit([job]);
  const wait = service.settled(id);
  await until(() => seen.gets > 0 && seen.reads > 0);
  await work(store, { type: "succeeded" });
  expect((await wait).state).toBe("succeeded");
});

it.each([true, false])("a wait ends when its tenant is deleted (taken in: %s)", async (isTakenIn) => {
  const { store, service, seen } = await openWatched();
  await service.tenants.set("acme", {});
  const [{ id }] = await service.submit([job]);
  if (isTakenIn) await intake(store);
  const wait = errorOf(service.settled(id, { timeout: "20s" }));
  await until(() => seen.gets > 0);
  await store.tenants.delete("acme");
  while ((await store.upkeep.purge()).more);
  expect((await wait).code).toBe("not_found");
});

it("a stalled reader is dropped at the buffer's limit and told where to resume, which a client does itself", async () => {
  const { store, service, seen } = await openWatched();
  const long = { name: "n".repeat(255), tenant: "t".repeat(255), queue: "q".repeat(255) };
  const count = Math.ceil(limits.eventBufferBytes / 900);
  const stalled = (await service.events())[Symbol.asyncIterator]();
  const resuming = openClient({ service }).events();
  await resuming.ready;
  await service.submit([job]);
  await intake(store);
  const { cursor } = (await stalled.next()).value;
  await resuming.next();
  expect(seen.subscribers).toBe(1);

  await service.submit(Array(count).fill(long));
  await intake(store);
  await until(() => seen.subscribers === 0);
  expect(await errorOf(stalled.next())).toMatchObject({
    code: "unavailable",
    message: expect.stringContaining(`after: "${cursor}"`),
  });
  const ids = (await take(resuming, count)).map(({ id }) => Number(id));
  expect(ids).toEqual(Array.from({ length: count }, (_, index) => Number(cursor) + 1 + index));
});

it("a stream that matches nothing still moves its cursor, and ends when the service closes", async () => {
  const { store, service, seen } = await openWatched();
  const quiet = (await service.events({ tenant: "quiet" }))[Symbol.asyncIterator]();
  const batch = quiet.next();
  await until(() => seen.subscribers === 1);
  await service.submit([job]);
  await intake(store);
  expect((await batch).value).toEqual({ events: [], cursor: "1" });
  const last = errorOf(quiet.next());
  await service.close();
  expect((await last).code).toBe("unavailable");
  expect(seen.subscribers).toBe(0);
});
