import { openStore, until } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { schemaNamed } from "../database/schema.js";
import { newJob, session } from "../fixtures/sessions.js";

/** Resolves once the store listens, which it tells its subscribers. */
async function listen(store, topic) {
  const counter = { heard: 0 };
  store.wakeups.subscribe(topic, () => counter.heard++);
  await until(() => counter.heard > 0);
  counter.heard = 0;
  return counter;
}

async function overhear(store) {
  const payloads = [];
  const client = await session(`listen ${schemaNamed(store.schema).channel}`);
  client.on("notification", ({ payload }) => payloads.push(payload.split(" ")[0]));
  return payloads;
}

it("own subscribers hear each hint at once and never its echo, and a burst reaches others as two", async () => {
  const store = await openStore();
  const other = await openStore({ schema: store.schema });
  const own = await listen(store, "work");
  const sent = await overhear(store);
  for (let n = 0; n < 100; n++) store.wakeups.publish("work");
  expect(own.heard).toBe(100);
  await until(() => sent.filter((topic) => topic === "work").length === 2);

  // Notifications arrive in order, so any echo would come before this one.
  let marked = false;
  store.wakeups.subscribe("cancel", () => (marked = true));
  other.wakeups.publish("cancel");
  await until(() => marked);
  await store.close();
  expect(own.heard).toBe(100);
  expect(sent.filter((topic) => topic === "work")).toHaveLength(2);
});

it("a submit in a transaction wakes the dispatchers as it commits, and so does one followed by close", async () => {
  const store = await openStore();
  const work = await listen(store, "work");
  const tx = await session("begin");
  await store.submits.submit([newJob()], { tx });
  expect(work.heard).toBe(0);
  await tx.query("commit");
  await until(() => work.heard === 1);

  const brief = await openStore({ schema: store.schema });
  await brief.submits.submit([newJob()]);
  await brief.close();
  await until(() => work.heard === 2);
});

it("other wake-ups replace NOTIFY altogether, and another schema's hints are not heard", async () => {
  const published = [];
  const store = await openStore({
    wakeups: { publish: (topic) => published.push(topic), subscribe: () => () => {} },
  });
  const sent = await overhear(store);
  const tx = await session();
  await store.submits.submit([newJob()], { tx });
  await store.submits.submit([newJob()]);
  const stranger = await openStore();
  stranger.wakeups.publish("work");
  await stranger.close();
  await tx.query(`notify ${schemaNamed(store.schema).channel}, 'end'`);
  await until(() => sent.length > 0);
  expect([sent, published]).toEqual([["end"], ["work"]]);
});

it("the hint for a transaction's submit is sent after its commit by another session, even if the store closes at once", async () => {
  const store = await openStore();
  const senders = [];
  const listener = await session(`listen ${schemaNamed(store.schema).channel}`);
  listener.on("notification", ({ processId }) => senders.push(processId));
  const tx = await session("begin");
  await store.submits.submit([newJob()], { tx });
  await tx.query("commit");
  await store.close();
  await until(() => senders.length > 0);
  expect(senders).not.toContain(tx.processID);
});

it("a diagnosis shares the connection that listens, and leaves it listening", async () => {
  const store = await openStore({ poolSize: 3 });
  const work = await listen(store, "work");
  for (const findings of await Promise.all([store.insight.diagnose(), store.insight.diagnose()])) {
    expect(findings).toContainEqual(expect.objectContaining({ check: "listen", level: "ok" }));
  }
  (await openStore({ schema: store.schema })).wakeups.publish("work");
  await until(() => work.heard === 1);
});
