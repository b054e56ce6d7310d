import { createClient } from "@evenkeel/client";
import { defineJob } from "@evenkeel/core";
import { createDispatcher, type DispatcherOptions } from "@evenkeel/dispatcher";
import { createPostgresStore } from "@evenkeel/store-postgres";
import { createWorker, handle } from "@evenkeel/worker";
import pg from "pg";
import { pollUntil } from "../timing.js";
import type { Contender, Payload, Setting } from "./contender.js";

export const noop = defineJob("noop");

export type Evenkeel = Awaited<ReturnType<typeof openEvenkeel>>;

/** Store, dispatcher, client and worker in one process, with every default. */
export async function openEvenkeel({ databaseUrl }: Setting, options: Partial<DispatcherOptions> = {}) {
  const store = createPostgresStore({ connectionString: databaseUrl });
  await store.migrate();
  const ended = { count: 0, atMs: 0 };
  const dispatcher = createDispatcher({
    ...options,
    store,
    onRound({ result }) {
      if (result.ended.length === 0) return;
      ended.count += result.ended.length;
      ended.atMs = performance.now();
    },
  });
  await dispatcher.start();
  const client = createClient({ store });
  const sql = new pg.Pool({ connectionString: databaseUrl, max: 2 });
  const contender = {
    submit: (input) => client.submit(noop, input, { tenant: input.tenant }),
    submitMany: (inputs) =>
      client.submitMany(inputs.map((input) => ({ job: noop, input, tenant: input.tenant }))),
    takenIn: () =>
      pollUntil(async () => (await sql.query("select from evenkeel.arrivals limit 1")).rowCount === 0, 10),
    async work(slots, handler) {
      const handlers = [handle(noop, async (job) => void (await handler(job.input as Payload)))];
      await createWorker({ dispatcher, slots, handlers }).start();
    },
    isDrained: async () => (await client.queues.list()).every(({ ready, running }) => ready + running === 0),
  } satisfies Contender;
  return { ...contender, store, dispatcher, client, sql, ended };
}
