import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { atTestEnd, openStore, postgresUrl } from "@evenkeel/test-support";
import pg from "pg";
import { expect, it, vi } from "vitest";
import { createAuthority } from "../access/certificates.js";
import { openClient, openService, serve, work } from "./routes.js";

const tenant = "acme";
/** So long that a call which waits for it fails its test. */
const requestTimeout = "1h";

/** A firewall that can forget its open connections: nothing more passes on them, and new ones work. */
async function startFirewall(url) {
  const { port } = new URL(url);
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(Number(port), "127.0.0.1");
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atTestEnd(() => [server.close(), sockets.map((socket) => socket.destroy())]);
  return {
    url: url.replace(`:${port}`, `:${server.address().port}`),
    connections: () => sockets.length / 2,
    forget: () => sockets.map((socket) => socket.unpipe()),
  };
}

/** What a process sees of a freeze: the wall clock has moved on. */
function thaw() {
  const { now } = Date;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 30_000);
  atTestEnd(() => clock.mockRestore());
}

async function openBehindFirewall({ isSecure = false, changes = (_service) => ({}) } = {}) {
  const store = await openStore();
  const authority = isSecure ? createAuthority("ours") : undefined;
  const service = openService(store);
  const { url } = await serve({ ...service, ...changes(service) }, { tls: authority?.issue("localhost") });
  const firewall = await startFirewall(url.replace("127.0.0.1", "localhost"));
  const tls = authority && { ca: authority.ca };
  return { store, firewall, client: openClient({ url: firewall.url, tls, requestTimeout, retryFor: 0 }) };
}

it.each([false, true])(
  "a submit replaces a connection that was dropped in silence (TLS: %s)",
  async (isSecure) => {
    const { client, store, firewall } = await openBehindFirewall({ isSecure });
    await client.submit("first", null, { tenant });
    firewall.forget();

    expect(await client.submit("second", null, { tenant })).toMatchObject({ outcome: "created" });
    expect(await store.jobs.count({})).toBe(2);
  },
);

it("a call that cannot be repeated finds a working connection first, and a wait for a result moves too", async () => {
  const { client, store, firewall } = await openBehindFirewall();
  const { id } = await client.submit("job", null, { tenant });
  await client.cancel(id);
  firewall.forget();
  thaw();
  expect(await client.retry(id)).toMatchObject({ state: "ready" });

  const result = client.result(id);
  await client.status(id);
  firewall.forget();
  await work(store, { type: "succeeded", output: "7" });
  expect(await result).toBe(7);
});

it.each([false, true])("a slow call keeps its connection, and is sent once (TLS: %s)", async (isSecure) => {
  const submit = vi.fn();
  const { client, firewall } = await openBehindFirewall({
    isSecure,
    changes: (service) => ({
      submit: submit.mockImplementation((...args) => sleep(3_000).then(() => service.submit(...args))),
    }),
  });
  await client.submit("job", null, { tenant });

  expect([submit.mock.calls.length, firewall.connections()]).toEqual([1, 1]);
});

it.each(["its own pool", "the application's pool"])(
  "after a freeze, a store with %s sends no submit over a connection that was dropped",
  async (kind) => {
    const { schema } = await openStore();
    const firewall = await startFirewall(postgresUrl());
    const connectionString = firewall.url;
    const pool = kind === "its own pool" ? undefined : new pg.Pool({ connectionString });
    atTestEnd(() => pool?.end());
    const store = await openStore({ schema, connectionString, pool });
    // With no retry, a submit over a dropped connection would fail.
    const client = openClient({ store, retryFor: 0 });
    await Promise.all(Array.from({ length: 5 }, () => client.tiers.list()));
    expect(firewall.connections()).toBeGreaterThan(1);
    firewall.forget();
    thaw();

    expect(await client.submit("job", null, { tenant })).toMatchObject({ outcome: "created" });
    expect(await client.jobs.count({})).toBe(1);
  },
);
