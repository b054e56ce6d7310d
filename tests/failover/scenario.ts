import { createClient } from "@evenkeel/client";
import { silentLogger as logger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, openStore, redisUrl, uniqueName, until } from "@evenkeel/test-support";
import { createRedisSink, createRedisTransport } from "@evenkeel/transport-redis";
import { createWorker, defineJob, handle } from "@evenkeel/worker";
import { expect } from "vitest";
import { range } from "../database/stack.js";

/** Runs 5 jobs, then `lost` that the standby never hears of, and 20 after the failover. Judges every reader. */
export async function expectEveryEventAfterFailover(pair, connectionString: string, lost: number) {
  const heard = { sink: [], redis: [], remote: [], direct: [] };
  const store = await openStore({ connectionString, logger });
  const redis = { url: redisUrl(), prefix: `${uniqueName("failover")}:` };
  const redisSink = createRedisSink(redis);
  const transport = createRedisTransport({ ...redis, logger });
  atTestEnd(() => Promise.all([transport.close(), redisSink.close()]));
  transport.consume("events", ({ body }) => void heard.redis.push(body));
  const sinks = [redisSink, { name: "own", deliver: async (events) => void heard.sink.push(...events) }];
  const dispatcher = createDispatcher({ store, sinks, logger });
  atTestEnd(() => dispatcher.stop());
  const { url } = await dispatcher.listen({ port: 0 });
  const worker = createWorker({ url, slots: 8, handlers: [handle(defineJob("quick"), () => {})], logger });
  atTestEnd(() => worker.stop({ grace: 0 }));
  await worker.start();

  const clients = { remote: createClient({ url, logger }), direct: createClient({ store, logger }) };
  const client = clients.remote;
  const stopping = new AbortController();
  const { signal } = stopping;
  const failures = [];
  async function collect(stream, into) {
    for await (const event of stream) into.push(event);
  }
  const follow = (stream, into) => void collect(stream, into).catch((error) => failures.push(error));
  atTestEnd(() => {
    stopping.abort();
    return Promise.all([clients.remote.close(), clients.direct.close()]);
  });
  for (const route of ["remote", "direct"])
    follow(clients[route].events({ after: "0", signal }), heard[route]);

  const eventsOf = (events, ids) =>
    new Map(events.filter(({ jobId }) => ids.includes(jobId)).map((event) => [event.id, event]));
  const hears = (events, ids) =>
    until(() => failures.length > 0 || eventsOf(events, ids).size === 3 * ids.length, { timeoutMs: 30_000 });
  async function run(count: number) {
    const results = await client.submitMany(
      range(count).map(() => ({ job: "quick", tenant: "acme", input: null })),
    );
    const ids = results.map(({ id }) => id);
    await Promise.all(ids.map((id) => client.result(id, { timeout: "30s" })));
    for (const events of Object.values(heard)) await hears(events, ids);
    expect(failures).toEqual([]);
    return ids;
  }

  await run(5);
  let waiter: Promise<unknown> | undefined;
  if (lost > 0) {
    await pair.fallBehind();
    const [undone] = await run(lost);
    const { id } = await client.submit("quick", null, { tenant: "acme", delay: "1h" });
    waiter = clients.direct.result(id, { timeout: "30s" }).catch((error) => error);
    // A wait outlasts an outage once its first read has been answered, and waits that begin together share that read.
    await clients.direct.result(undone);
    await until(() => heard.direct.some(({ jobId }) => jobId === id));
  } else await pair.catchUp();
  const checkpoint = heard.direct.at(-1).id;

  await pair.failOver();
  await until(() => client.jobs.count({}).catch(() => false), { timeoutMs: 30_000 });
  const after = await until(() => run(20).catch(retryOutage), { timeoutMs: 60_000 });
  const late = [];
  follow(client.events({ after: checkpoint, signal }), late);
  await hears(late, after);

  expect(failures).toEqual([]);
  const [{ id: firstNew }] = late;
  expect(BigInt(firstNew)).toBeGreaterThan(BigInt(checkpoint));
  for (const events of [...Object.values(heard), late]) {
    const gaps = [...eventsOf(events, after).values()].map(({ lastGap }) => lastGap);
    expect(gaps).toEqual(range(60).map(() => ({ after: "15", before: firstNew })));
  }
  // Which is how a reader tells whether it has seen events that were undone.
  expect(Number(checkpoint) > 15).toBe(lost > 0);
  if (waiter) expect(await waiter).toMatchObject({ code: "not_found" });
  await until(async () => (await client.sinks.list()).every(({ lagEvents }) => lagEvents === 0));
}

// A pooled connection to the old primary may still be found dead.
function retryOutage(error) {
  if (error.code !== "unavailable" && error.code !== "outcome_unknown") throw error;
}
