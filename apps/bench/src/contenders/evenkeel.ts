import { createClient } from "@evenkeel/client";
import { defineJob } from "@evenkeel/core";
import { createDispatcher, type DispatcherOptions } from "@evenkeel/dispatcher";
import { createPostgresStore } from "@evenkeel/store-postgres";
import { createWorker, handle } from "@evenkeel/worker";
import pg from "pg";
import { pollUntil } from "../timing.js";
import type { Contender, Payload, Setting } from "./contender.js";

export const noop = defineJob("noop");

interface Options extends Pick<DispatcherOptions, "sinks"> {
  prefetch?: number;
  /** How many lines each job logs. */
  logLines?: number;
}

export type Evenkeel = Awaited<ReturnType<typeof openEvenkeel>>;

/** Store, dispatcher, client and worker in one process, with every default. The dispatcher is not started yet. */
export async function openEvenkeel(
  { databaseUrl }: Setting,
  { sinks, prefetch, logLines = 0 }: Options = {},
) {
  const store = createPostgresStore({ connectionString: databaseUrl });
  await store.migrate();
  const ended = { count: 0, atMs: 0 };
  const dispatcher = createDispatcher({
    sinks,
    store,
    onRound({ result }) {
      if (result.ended.length === 0) return;
      ended.count += result.ended.length;
      ended.atMs = performance.now();
    },
  });
  const client = createClient({ store });
  const sql = new pg.Pool({ connectionString: databaseUrl, max: 2 });
  let handled = 0;
  const contender = {
    submit: (input) => client.submit(noop, input, { tenant: input.tenant }),
    submitMany: (inputs) => client.submitMany(inputs.map(toRequest)),
    start: () => dispatcher.start(),
    async work(slots, handler) {
      const counted = handle(noop, async (job) => {
        handled++;
        for (let line = 0; line < logLines; line++) job.log.info("read a page", { line });
        await handler(job.input as Payload);
      });
      await dispatcher.start();
      await createWorker({ dispatcher, slots, handlers: [counted], ...(prefetch && { prefetch }) }).start();
    },
    isDrained: async () => ended.count >= handled,
  } satisfies Contender;

  const takenIn = () =>
    pollUntil(async () => (await sql.query("select from evenkeel.arrivals limit 1")).rowCount === 0, 10);

  /** Takes in what has been submitted, with a dispatcher that is gone before the trial submits its own jobs. */
  async function takeIn(): Promise<void> {
    const temporary = createDispatcher({ store });
    await temporary.start();
    await takenIn();
    await temporary.stop();
  }
  return { ...contender, takenIn, takeIn, store, dispatcher, client, sql, ended };
}

export const toRequest = (input: Payload) => ({ job: noop, input, tenant: input.tenant });
