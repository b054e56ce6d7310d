import { openStore } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { createHarness, failure, newJob } from "../../../contract-tests/src/store/harness.js";

async function open() {
  const store = await openStore();
  return { ...createHarness(store), overview: store.insight.overview };
}
const worker = {
  id: "worker",
  kind: "worker",
  host: "box",
  pid: 7,
  size: "lg",
  queues: ["default"],
  slots: 4,
};

test("a lane names its oldest job, also behind higher priorities, and what its workers do instead", async () => {
  const h = await open();
  const [oldest] = await h.addAll([{ priority: 5 }, { queue: "first" }, { queue: "odd", name: "unheard" }]);
  await h.intake();
  await h.store.advanceClock(70_000);
  await h.addMany(3, { priority: -1 });
  await h.store.processes.beat([{ ...worker, queues: ["first", "default"] }], 30_000);
  await h.finish(await h.start(1, { queues: ["odd"] }), { type: "unknown_handler" });
  await h.start(1, { queues: ["first"] });
  const [starved, busy, odd] = await h.overview.lanes();
  expect(starved).toMatchObject({
    oldest: { jobId: oldest, tenant: "acme" },
    sinceStartMs: null,
    workersRun: [{ queue: "first", running: 1 }],
  });
  expect(starved.oldest.waitMs).toBeGreaterThanOrEqual(70_000);
  expect([busy.oldest, busy.sinceStartMs < 60_000]).toEqual([null, true]);
  expect(odd.unhandled).toEqual([{ name: "unheard", jobs: 1 }]);
  expect((await h.overview.tenant("acme")).shares[0].oldestWaitMs).toBeGreaterThanOrEqual(70_000);
});

test("a worker is silent, then gone for an hour with what it ran, and a goodbye leaves no trace", async () => {
  const h = await open();
  const { processes, rounds, advanceClock } = h.store;
  const listed = async () => (await h.overview.processes({ offset: 0, limit: 9 })).workers;
  const id = await h.add();
  await h.start(1);
  await processes.beat([worker, { ...worker, id: "polite" }], 30_000);
  await processes.remove(["polite"]);
  const jobs = [{ id, name: "report", tenant: "acme" }];
  expect(await listed()).toMatchObject([{ health: "live", jobs }]);
  await advanceClock(8_000);
  expect(await listed()).toMatchObject([{ health: "silent", jobs }]);
  await advanceClock(25_000);
  expect([(await rounds.reap()).reaped, await processes.prune()]).toEqual([1, 1]);
  await advanceClock(3_500_000);
  await processes.prune();
  expect(await listed()).toMatchObject([{ health: "gone", running: 1, jobs }]);
  await processes.beat([worker], 30_000);
  expect(await listed()).toMatchObject([{ health: "live", jobs: [] }]);
  await advanceClock(3_700_000);
  expect([await processes.prune(), await listed()]).toEqual([1, []]);
});

test("failures are counted by name, with the last attempt's reason", async () => {
  const h = await open();
  await h.addMany(2, { name: "throws", maxAttempts: 1 });
  await h.add({ name: "gives up", backoff: { initialMs: 0, factor: 1, maxMs: 0 } });
  await h.finish(await h.start(), failure("first"));
  await h.finish(await h.start(), { type: "discarded", message: "second" });
  expect((await h.overview.failures(60_000)).types).toMatchObject([
    { name: "throws", failed: 2, tenants: 1, lastCause: "TypeError: first" },
    { name: "gives up", failed: 1, lastCause: "second" },
  ]);
  await h.store.advanceClock(60_000);
  expect((await h.overview.failures(60_000)).types).toEqual([]);
});

test("tenants are found by any word, whatever its case or accents, and sorted by backlog", async () => {
  const h = await open();
  const ids = ["Café Zürich AG", "cafe\u0301 two", "ООО Ромашка", "Łódź", "50%_(off)\\", "plain"];
  await h.addAll([...ids, "plain", "plain", "Łódź"].map((tenant) => ({ tenant })));
  await h.intake();
  const timing = { cron: "0 0 1 1 *", timeZone: "UTC", missed: "once", overlap: "allow" };
  await h.store.schedules.set({ ...timing, key: "k", job: newJob({ tenant: "only scheduled" }) });
  const found = async (text, rest = {}) =>
    (await h.overview.tenants({ text, order: "id", offset: 0, limit: 9, ...rest })).tenants.map(
      ({ id }) => id,
    );
  for (const text of ["zurich", "ZÜRICH ", "ag cafe", '"café zürich"'])
    expect(await found(text)).toEqual([ids[0]]);
  expect(await found("CAFÉ")).toEqual(ids.slice(0, 2));
  expect([await found("ромаш"), await found("lodz"), await found("pláin")]).toEqual([
    [ids[2]],
    [ids[3]],
    ["plain"],
  ]);
  for (const text of ["%", "_", "(", "\\"]) expect(await found(text)).toEqual([ids[4]]);
  expect([await found(".*"), await found("[é".repeat(80))]).toEqual([[], []]);
  expect(await found("scheduled")).toEqual(["only scheduled"]);
  expect(await found("", { order: "backlog", limit: 2 })).toEqual(["plain", "Łódź"]);
  expect(await found("", { ids: ["plain", "nobody"], order: "usage" })).toEqual(["plain"]);
  expect([(await h.overview.tenant("only scheduled")).tier, await h.overview.tenant("no")]).toEqual([
    "free",
    null,
  ]);
});

test("a schedule remembers why a tick gave no job, until it is deleted", async () => {
  const h = await open();
  const { schedules, tenants, advanceClock } = h.store;
  const timing = { cron: "* * * * *", timeZone: "UTC", missed: "once", overlap: "allow", key: "k" };
  const names = ["full", "slow"].map((tenant) => ({ tenant, key: "k" }));
  const setFull = () => schedules.set({ ...timing, job: newJob({ tenant: "full" }) });
  await tenants.set("full", { maxBacklog: 1 });
  await setFull();
  await schedules.set({ ...timing, overlap: "skip", job: newJob({ tenant: "slow" }) });
  for (const _ of [1, 2]) await advanceClock(60_000).then(schedules.fire);
  expect(await h.overview.scheduleOutcomes(names)).toMatchObject([
    { lastJobState: "ready", lastSkip: { cause: "backlog_full" } },
    { lastJobState: "ready", lastSkip: { cause: "overlap" } },
  ]);
  await schedules.delete("full", "k");
  await setFull();
  expect((await h.overview.scheduleOutcomes(names))[0]).toEqual({ lastJobState: null, lastSkip: null });
});
