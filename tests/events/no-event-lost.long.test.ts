import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import {
  atTestEnd,
  freePort,
  openStore,
  postgresUrl,
  spawnTs,
  startRedis,
  until,
} from "@evenkeel/test-support";
import { createRedisTransport } from "@evenkeel/transport-redis";
import { expect, it } from "vitest";

const jobs = 20_000;
const timeoutMs = 120_000;

/** What one sink has been told. */
class Witness {
  readonly seqs = new Map<string, Set<number>>();
  readonly finals = new Map<string, number>();

  hear({ jobId, seq, state }) {
    this.seqs.set(jobId, (this.seqs.get(jobId) ?? new Set()).add(seq));
    if (state === "succeeded") this.finals.set(jobId, seq);
  }

  /** The jobs of which it lacks the success, or any event before that. */
  incomplete(ids: string[]) {
    return ids.filter((id) => !this.finals.has(id) || this.seqs.get(id).size !== this.finals.get(id));
  }
}

async function startWebhook(witness) {
  const webhook = { isFailing: false, refusals: 0, url: "" };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (webhook.isFailing || !body) {
      webhook.refusals += 1;
      return response.writeHead(503).end();
    }
    for (const event of JSON.parse(body).data) witness.hear(event);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atTestEnd(() => server.close().closeAllConnections());
  return Object.assign(webhook, { url: `http://127.0.0.1:${server.address().port}/` });
}

it("G7, G8: a killed relay, an emptied Redis and a failing webhook lose none of 20,000 jobs' events", async () => {
  const witnesses = { redis: new Witness(), webhook: new Witness(), stream: new Witness() };
  const [store, redis, webhook] = await Promise.all([
    openStore(),
    startRedis(),
    startWebhook(witnesses.webhook),
  ]);
  atTestEnd(() => redis.stop());
  const settings = {
    connectionString: postgresUrl(),
    schema: store.schema,
    redisUrl: redis.url,
    webhook: { url: webhook.url, secret: randomBytes(32).toString("base64") },
  };
  async function startReplica(port) {
    const replica = spawnTs(new URL("fixtures/replica.ts", import.meta.url), [
      JSON.stringify({ ...settings, port }),
    ]);
    await replica.waitForOutput("ready", timeoutMs);
    return replica;
  }
  const owners = async () => (await store.sinks.list()).map(({ owner }) => owner);
  const ports = [await freePort(), await freePort()];
  const relaying = await startReplica(ports[0]);
  const [firstOwner] = await until(() => owners().then((all) => all.filter(Boolean).length === 2 && all));
  await startReplica(ports[1]);

  const transport = createRedisTransport({ url: redis.url, logger: silentLogger });
  atTestEnd(() => transport.close());
  const consume = () =>
    transport.consume("events", ({ body }) => witnesses.redis.hear(body), { concurrency: 500 });
  const consumer = consume();

  // The stream is served by the replica that dies, and has to resume by itself on the one that takes its port.
  const listener = createClient({ url: `grpc://127.0.0.1:${ports[0]}` });
  const client = createClient({ url: `grpc://127.0.0.1:${ports[1]}` });
  const stop = new AbortController();
  atTestEnd(() => Promise.all([stop.abort(), listener.close(), client.close()]));
  const streaming = (async () => {
    for await (const event of listener.events({ after: "0", signal: stop.signal }))
      witnesses.stream.hear(event);
  })();
  streaming.catch(() => {});

  const ids = [];
  async function submitQuarter() {
    const batch = Array.from({ length: jobs / 4 }, (_, n) => ({
      job: "noop",
      input: n,
      tenant: `tenant-${n % 20}`,
    }));
    ids.push(...(await client.submitMany(batch)).map(({ id }) => id));
  }
  const hears = (name, count) =>
    until(() => witnesses[name].finals.size >= count, {
      timeoutMs,
      message: `${name} to hear of ${count} jobs`,
    });

  await submitQuarter();
  await Promise.all([hears("redis", 1_000), hears("webhook", 1_000), hears("stream", 1_000)]);
  await submitQuarter();
  expect(await owners()).toEqual([firstOwner, firstOwner]);
  await relaying.stop();
  await startReplica(ports[0]);
  await until(async () => (await owners()).every((owner) => owner && owner !== firstOwner));

  // While the webhook fails, Redis goes on filling with events that nobody has read, and then loses them.
  webhook.isFailing = true;
  await consumer.stop();
  await submitQuarter();
  await hears("stream", 12_000);
  const { latest } = await store.outbox.bounds();
  const statusOf = async (name) => (await store.sinks.list()).find((sink) => sink.name === name);
  await until(async () => Number((await statusOf("redis")).cursor) >= Number(latest), { timeoutMs });
  await redis.halt({ empty: true });

  // With both sinks dead, jobs still run.
  await submitQuarter();
  await hears("stream", jobs);
  expect(witnesses.redis.finals.size).toBeLessThanOrEqual(jobs / 2);
  expect(webhook.refusals).toBeGreaterThan(1);
  expect((await statusOf("webhook")).lagEvents).toBeGreaterThan(jobs / 2);

  await redis.start();
  webhook.isFailing = false;
  consume();
  for (const [name, witness] of Object.entries(witnesses)) {
    await hears(name, jobs);
    await until(() => witness.incomplete(ids).length === 0, {
      message: () => `${name} has gaps: ${witness.incomplete(ids).length}`,
    });
  }
  const stored = Number((await store.outbox.bounds()).latest);
  const heard = Object.values(witnesses).map(({ seqs }) =>
    [...seqs.values()].reduce((sum, { size }) => sum + size, 0),
  );
  expect([new Set(ids).size, ...heard]).toEqual([jobs, stored, stored, stored]);
  stop.abort();
  await streaming;
}, 300_000);
