import { randomUUID } from "node:crypto";
import { getEventListeners } from "node:events";
import { atTestEnd, openStore, startProxy, until } from "@evenkeel/test-support";
import pg from "pg";
import { describe, expect, it, vi } from "vitest";
import { readBlocks, serveHttp } from "../../apps/server/src/fixtures/http.js";
import { Connection } from "../../packages/protocol/src/client/connection.js";
import { grpc } from "../access/served-rpcs.js";
import { errorOf, intake, openClient, openService, serve, take, work } from "./routes.js";

const job = { name: "x", tenant: "acme" };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const submit = async (service, count) => (await service.submit(Array(count).fill(job))).map(({ id }) => id);

/** A client of `service`, with the two calls that a crowd makes. */
async function reach(route, service, store) {
  if (route !== "HTTP")
    return openClient(route === "direct" ? { service } : { url: (await serve(service)).url });
  const { url, call } = await serveHttp({ service, insight: store.insight, isReady: () => true });
  return {
    async result(id) {
      const { json } = await call(`GET /v1/jobs/${id}/result?timeout=2m`);
      return json.output ?? json;
    },
    async *events({ after }) {
      for await (const { data } of readBlocks(await fetch(`${url}/v1/events?after=${after}`))) {
        if (data) yield JSON.parse(data);
      }
    },
  };
}

describe("a crowd of event streams", () => {
  it.each(["direct", "gRPC", "HTTP"])(
    "shares each page that is read, and each event's encoding (%s)",
    async (route) => {
      const real = await openStore();
      const seen = { events: 0, encodings: 0 };
      const counted = ({ name, ...event }) => ({
        ...event,
        get name() {
          seen.encodings++;
          return name;
        },
      });
      async function read(after, limit) {
        const page = await real.outbox.read(after, limit);
        seen.events += page.events.length;
        return { ...page, events: page.events.map(counted) };
      }
      const service = openService({ ...real, outbox: { ...real.outbox, read } });
      await submit(service, 1_010);
      await intake(real);
      const client = await reach(route, service, real);

      // They start at different events, and still come to ask for the same pages.
      const taken = await Promise.all(
        times(20, (index) => take(client.events({ after: `${490 + (index % 10)}` }), 500)),
      );

      for (const [index, events] of taken.entries()) {
        expect(events.map(({ id }) => Number(id))).toEqual(times(500, (at) => 491 + (index % 10) + at));
      }
      expect(seen.events).toBeLessThan(2_500);
      expect(seen.encodings).toBeLessThan(2_500);
    },
  );

  it("waits its turn, and another tenant's stream does not wait with it", async () => {
    const store = await openStore();
    const service = openService(store);
    const open = async (tenant) => (await service.events({ tenant }))[Symbol.asyncIterator]();
    const streams = await Promise.all([...times(400, () => open("acme")), open("other")]);
    const announce = () => service.submit([job, { ...job, tenant: "other" }]).then(() => intake(store));
    async function nextEvents(stream) {
      while ((await stream.next()).value.events.length === 0);
    }
    await Promise.all([announce(), ...streams.map(nextEvents)]);
    // With the clock stopped, no more turns are saved up however slowly this runs.
    const now = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 100);
    atTestEnd(() => now.mockRestore());

    const served = [];
    const reads = streams.map((stream, index) => nextEvents(stream).then(() => served.push(index)));
    const servedAtOnce = Promise.race(reads)
      .then(() => new Promise(setImmediate))
      .then(() => served.length);
    await service.submit([job]).then(() => intake(store));
    expect(await servedAtOnce).toBeLessThan(200);
    await announce();
    await Promise.all(reads);
  });
});

describe("a crowd of other calls", () => {
  it("shares turns at the scheduler lock, and each change has its own answer", async () => {
    const store = await openStore();
    const service = openService(store);
    const turns = vi.spyOn(store.changes, "cancel").mock.calls;
    const ids = await submit(service, 100);

    const cancelled = await Promise.all(ids.map((id) => service.cancel(id)));
    const retries = await Promise.allSettled([...ids, ...ids].map((id) => service.retry(id)));

    expect(cancelled).toMatchObject(ids.map((id) => ({ id, state: "cancelled" })));
    expect(turns.length).toBeLessThan(20);
    expect(retries.flatMap(({ value }) => value?.id ?? []).sort()).toEqual(ids.toSorted());
    expect(retries.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(100).fill("conflict"));
  });

  it.each(["list", "count"])("runs one %s of a tenant at a time, and others' meanwhile", async (method) => {
    const store = await openStore();
    const service = openService(store);
    let fail = (_error) => {};
    const searches = vi.spyOn(store.jobs, method).mockImplementationOnce(
      () =>
        new Promise((_, reject) => {
          fail = reject;
        }),
    );
    const first = errorOf(service.jobs[method]({ tenant: "acme" }));
    const behind = Promise.all(times(5, () => service.jobs[method]({ tenant: "acme" })));

    const empty = await service.jobs[method]({ tenant: "other" });
    expect(searches).toHaveBeenCalledTimes(2);

    fail(new Error("The search broke."));
    expect((await first).message).toBe("The search broke.");
    expect(await behind).toEqual(Array(5).fill(empty));
  });
});

describe("a crowd of waits", () => {
  /** Counts what the service asks of its store, and how often the store takes a connection. */
  async function openCounted() {
    const store = await openStore();
    const seen = { gets: vi.spyOn(store.jobs, "get").mock, bounds: vi.spyOn(store.outbox, "bounds").mock };
    const service = openService(store);
    const connect = vi.spyOn(pg.Pool.prototype, "connect");
    atTestEnd(() => connect.mockRestore());
    return { store, service, seen, connect };
  }

  it.each(["direct", "gRPC", "HTTP"])("shares its reads of the database (%s)", async (route) => {
    const { store, service, seen, connect } = await openCounted();
    const ids = await submit(service, 300);
    const client = await reach(route, service, store);
    const results = Promise.all(ids.map((id) => client.result(id)));
    await until(() => seen.gets.calls.length >= (route === "HTTP" ? 300 : 301));
    await Promise.all(ids.map((id) => store.jobs.get(id)));
    expect(seen.gets.calls.length).toBeLessThanOrEqual(601);
    connect.mockClear();

    await work(store, { type: "succeeded", output: "7" });

    expect(await results).toEqual(Array(300).fill(7));
    expect(connect.mock.calls.length).toSatisfy((count) => count > 0 && count < 60);
    expect(seen.bounds.calls).toHaveLength(1);
  });

  it("only glances at unfinished jobs once it is large, and each wait still ends in its own way", async () => {
    const { store, service, seen } = await openCounted();
    const [finished] = await submit(service, 1);
    await work(store, { type: "succeeded" });
    const [orphan] = await service.submit([{ ...job, tenant: "leaving", queue: "elsewhere" }]);
    await service.tenants.set("leaving", {});
    const ids = await submit(service, 1_000);
    const { signal } = new AbortController();
    const waits = Promise.all(ids.map((id) => service.settled(id, { signal })));
    const orphaned = errorOf(service.settled(orphan.id));

    expect(await service.settled(finished)).toMatchObject({ id: finished, state: "succeeded" });
    expect((await errorOf(service.settled(randomUUID()))).code).toBe("not_found");
    expect(seen.gets.calls.length).toBeLessThan(510);
    await store.tenants.delete("leaving");
    while ((await store.upkeep.purge()).more);
    expect((await orphaned).code).toBe("not_found");
    await work(store, { type: "succeeded" });
    expect(await waits).toMatchObject(ids.map((id) => ({ id, state: "succeeded" })));
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  it("shares its gRPC calls, and each wait still ends in its own way", async () => {
    const store = await openStore();
    const service = openService(store);
    const tokens = [{ token: "s3cret-acme", role: "client", tenants: ["acme"] }];
    const client = openClient({ url: (await serve(service, { tokens })).url, token: "s3cret-acme" });
    const [cancelled, impatient, ...ids] = await submit(service, 1_000);
    const [foreign] = await service.submit([{ ...job, tenant: "rival" }]);
    const calls = ["call", "stream"].map((method) => vi.spyOn(Connection.prototype, method));
    atTestEnd(() => vi.restoreAllMocks());

    const results = Promise.all([...ids, ids[0]].map((id) => client.result(id)));
    const ends = [cancelled, foreign.id, "no such id"].map((id) => errorOf(client.result(id)));
    expect((await errorOf(client.result(impatient, { timeout: 50 }))).code).toBe("timeout");
    await service.cancel(cancelled);
    await service.cancel(foreign.id);
    await work(store, { type: "succeeded", output: "{}" });

    const outputs = await results;
    expect(outputs).toEqual(Array(999).fill({}));
    expect(outputs[0]).not.toBe(outputs.at(-1));
    expect((await Promise.all(ends)).map(({ code }) => code)).toEqual([
      "job_cancelled",
      "not_found",
      "not_found",
    ]);
    expect(calls.flatMap(({ mock }) => mock.calls).length).toBeLessThan(50);
  });

  it("gets results that together are larger than one read or one message", async () => {
    const store = await openStore();
    const service = openService(store);
    const client = await reach("gRPC", service, store);
    const ids = await submit(service, 10);
    const output = "x".repeat(400_000);
    const results = Promise.all(ids.map(async (id) => (await client.result(id)) === output));
    await work(store, { type: "succeeded", output: JSON.stringify(output) });
    expect(await results).toEqual(Array(10).fill(true));
  });

  it("asks one by one at a dispatcher that cannot read many jobs at once", async () => {
    const store = await openStore();
    const service = openService(store);
    const { addService } = grpc.Server.prototype;
    const older = vi.spyOn(grpc.Server.prototype, "addService").mockImplementation(function (
      { readJobs, ...rest },
      handlers,
    ) {
      addService.call(this, rest, handlers);
    });
    const client = await reach("gRPC", service, store).finally(() => older.mockRestore());
    const results = Promise.all((await submit(service, 20)).map((id) => client.result(id)));
    await work(store, { type: "succeeded", output: "7" });
    expect(await results).toEqual(Array(20).fill(7));
  });

  it("outlasts a cut link", async () => {
    const { store, service, seen } = await openCounted();
    const { url, port } = await serve(service);
    const proxy = await startProxy(port);
    const client = openClient({ url: proxy.route(url) });
    const results = Promise.all((await submit(service, 20)).map((id) => client.result(id)));
    await until(() => seen.gets.calls.length >= 21);
    proxy.cut();
    await work(store, { type: "succeeded", output: "7" });
    proxy.heal();
    expect(await results).toEqual(Array(20).fill(7));
  });
});
