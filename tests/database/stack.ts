import { createClient } from "@evenkeel/client";
import { createDispatcher } from "@evenkeel/dispatcher";
import { atTestEnd, openStore } from "@evenkeel/test-support";
import { createWorker, defineJob, handle } from "@evenkeel/worker";
import pg from "pg";

/** A store, a dispatcher, and a worker and a client over gRPC, with all that they log. */
export async function startStack(storeOptions: Parameters<typeof openStore>[0] = {}) {
  const logged: string[] = [];
  const note = (_: object, message: string) => void logged.push(message);
  const logger = { debug() {}, info: note, warn: note, error: note };
  const store = await openStore({ logger, ...storeOptions });
  const dispatcher = createDispatcher({ store, logger });
  atTestEnd(() => dispatcher.stop());
  const { url } = await dispatcher.listen({ port: 0 });
  const client = createClient({ url, logger });
  atTestEnd(() => client.close());

  /** A job's id for each call of its handler. */
  const runs: string[] = [];
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const handlers = ["quick", "held"].map((name) =>
    handle(defineJob(name), async ({ id, input }) => {
      runs.push(id);
      if (name === "held") await released;
      return input;
    }),
  );
  const worker = createWorker({ url, slots: 8, handlers, logger });
  atTestEnd(() => worker.stop({ grace: 0 }));
  await worker.start();
  const loggedAtStart = logged.splice(0);

  /** Submits jobs, and waits for their outputs. */
  async function runJobs(count: number, options = {}) {
    const jobs = Array.from({ length: count }, (_, input) => ({
      job: "quick",
      tenant: "acme",
      input,
      ...options,
    }));
    const results = await client.submitMany(jobs);
    return Promise.all(results.map(({ id }) => client.result(id, { timeout: "50s" })));
  }
  return { store, dispatcher, client, runs, logged, loggedAtStart, release, runJobs };
}

/** A connection of the application's own. */
export async function openSession(connectionString: string) {
  const session = new pg.Client({ connectionString });
  await session.on("error", () => {}).connect();
  atTestEnd(() => session.end());
  return session;
}

export const range = (length: number) => Array.from({ length }, (_, index) => index);
