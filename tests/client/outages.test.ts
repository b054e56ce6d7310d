import { createServer } from "node:http";
import { EvenkeelError } from "@evenkeel/client";
import { atTestEnd, freePort, openStore, postgresUrl, startProxy, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { errorOf, intake, openClient, openService, serve, take, work } from "./routes.js";

const tenant = "acme";

/** A client behind a proxy. `afterSubmit` runs between a submit's commit and its reply. */
async function openProxied(options = {}, afterSubmit = (_proxy, _count) => {}) {
  const store = await openStore();
  const service = openService(store);
  const seen = { submits: 0, waits: 0, streams: 0 };
  const { url, port } = await serve({
    ...service,
    async submit(...args) {
      const results = await service.submit(...args);
      afterSubmit(proxy, ++seen.submits);
      return results;
    },
    events(...args) {
      seen.streams++;
      return service.events(...args);
    },
    settled(...args) {
      seen.waits++;
      return service.settled(...args);
    },
  });
  const proxy = await startProxy(port);
  return { store, proxy, seen, client: openClient({ url: proxy.route(url), ...options }) };
}

it("G6: a submit whose reply is lost is repeated, and adds its jobs once", async () => {
  const { client, store, seen } = await openProxied({}, (proxy, count) => {
    if (count > 2) return;
    proxy.cut();
    proxy.heal();
  });
  const results = await client.submitMany([
    { job: "a", tenant },
    { job: "b", tenant, idempotencyKey: "k" },
  ]);
  expect(seen.submits).toBe(3);
  expect(results.map(({ outcome }) => outcome)).toEqual(["created", "created"]);
  expect((await store.jobs.ids({}, { limit: 10 })).ids).toEqual(results.map(({ id }) => id));
});

it("a submit that was sent and never answered is outcome_unknown, though its repeats find no dispatcher", async () => {
  const { client, store } = await openProxied({ retryFor: "300ms" }, (proxy) => proxy.cut());
  expect((await errorOf(client.submit("x", null, { tenant }))).code).toBe("outcome_unknown");
  expect(await store.jobs.count({})).toBe(1);
});

it("a call that never left is unavailable, and succeeds if the dispatcher comes up in time", async () => {
  const port = await freePort();
  const url = `grpc://127.0.0.1:${port}`;
  const hasty = openClient({ url, retryFor: "100ms" });
  for (const call of [
    hasty.submit("x", null, { tenant }),
    hasty.retry("id"),
    hasty.result("id"),
    hasty.events().next(),
  ].map(errorOf)) {
    expect(await call).toMatchObject({ code: "unavailable", message: expect.stringContaining(url) });
  }
  const patient = openClient({ url, retryFor: "30s" }).submit("x", null, { tenant });
  await serve(openService(await openStore()), { port });
  expect((await patient).outcome).toBe("created");
});

it("a URL that points at a web server is a plain error", async () => {
  const web = createServer((_, response) => response.end("hello"));
  await new Promise((resolve) => web.listen(0, "127.0.0.1", resolve));
  atTestEnd(() => web.close());
  const client = openClient({ url: `grpc://127.0.0.1:${web.address().port}`, retryFor: 0 });
  expect(await errorOf(client.submit("x", null, { tenant }))).toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("gRPC port"),
  });
});

it("on a silent link every call ends at its deadline and says whether it may have changed anything, and streams move", async () => {
  const { client, proxy, seen } = await openProxied({ requestTimeout: "1s", retryFor: 0 });
  // On a busy machine a healthy call can miss so short a deadline too.
  const eventually = (call) => until(() => call().catch(() => false));
  const { id } = await eventually(() => client.submit("x", null, { tenant }));
  const events = await eventually(() => {
    const opening = client.events();
    return opening.ready.then(() => opening);
  });
  events.next();
  const { streams } = seen;

  proxy.drop("down");
  const calls = [client.status(id), client.submit("x", null, { tenant }), client.retry(id)];
  const codes = (await Promise.all(calls.map(errorOf))).map(({ code }) => code);
  expect(codes).toEqual(["unavailable", "outcome_unknown", "outcome_unknown"]);
  proxy.heal();
  await until(() => seen.streams > streams);
  expect((await eventually(() => client.status(id))).state).toBe("ready");

  proxy.drop("down");
  expect((await errorOf(client.events().next())).code).toBe("unavailable");
  proxy.heal();
});

it("G7: a stream and a result outlast a cut link, and miss nothing that happened meanwhile", async () => {
  const { client, store, proxy, seen } = await openProxied({ retryFor: 0 });
  const events = client.events();
  const { id } = await client.submit("x", null, { tenant });
  const result = client.result(id);
  await intake(store);
  expect((await events.next()).value.seq).toBe(1);
  await until(() => seen.waits > 0);

  proxy.cut();
  const rest = take(events, 2);
  await work(store, { type: "succeeded", output: "7" });
  proxy.heal();
  expect((await rest).map(({ seq }) => seq)).toEqual([2, 3]);
  expect(await result).toBe(7);
});

it("G6: with a store, a commit of unknown outcome is repeated, but never inside the caller's transaction", async () => {
  const store = await openStore();
  const faults = [];
  async function submit(jobs, options) {
    const results = await store.submits.submit(jobs, { requestId: options.requestId });
    if (faults.length > 0) throw new EvenkeelError(faults.shift(), "The connection broke.");
    return results;
  }
  const client = openClient({ store: { ...store, submits: { submit } } });
  faults.push("outcome_unknown", "unavailable");
  const { id } = await client.submit("x", null, { tenant });
  expect((await client.jobs.list()).jobs).toMatchObject([{ id }]);

  faults.push("outcome_unknown", "backlog_full");
  expect((await errorOf(client.submit("x", null, { tenant }))).code).toBe("outcome_unknown");
  faults.push("outcome_unknown");
  expect((await errorOf(client.submit("x", null, { tenant, tx: { query() {} } }))).code).toBe(
    "outcome_unknown",
  );
});

it("a service's streams and waits outlast a database outage", async () => {
  const store = await openStore();
  const proxy = await startProxy(Number(new URL(postgresUrl()).port));
  const replica = await openStore({ connectionString: proxy.route(postgresUrl()), schema: store.schema });
  let failedReads = 0;
  const read = (...args) =>
    replica.outbox.read(...args).catch((error) => {
      failedReads++;
      throw error;
    });
  let looks = 0;
  const get = (id) => replica.jobs.get(id).finally(() => looks++);
  const service = openService({
    ...replica,
    jobs: { ...replica.jobs, get },
    outbox: { ...replica.outbox, read },
  });
  const [{ id }] = await service.submit([{ name: "x", tenant }]);
  const settled = service.settled(id);
  const [live, behind] = [await service.events(), await service.events()];
  const statesOf = async (stream) => {
    const states = [];
    for await (const { events } of stream)
      if (states.push(...events.map(({ state }) => state)) === 3) return states;
  };
  const fromLive = statesOf(live);
  await until(() => looks > 0);

  proxy.cut();
  const fromBehind = statesOf(behind);
  await work(store, { type: "succeeded" });
  await until(() => failedReads >= 4);
  proxy.heal();
  expect(await Promise.all([fromLive, fromBehind])).toEqual(Array(2).fill(["ready", "running", "succeeded"]));
  expect((await settled).state).toBe("succeeded");
});
