import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { openStore, until } from "@evenkeel/test-support";
import { createWorker } from "@evenkeel/worker";
import { onTestFinished } from "vitest";

/** Replicas on one schema, each with a worker over gRPC that takes nothing before `work`. */
export async function startReplicas(count: number, workerOptions) {
  const stores = [await openStore()];
  while (stores.length < count) stores.push(await openStore({ schema: stores[0].schema }));
  const dispatchers = stores.map((store) => createDispatcher({ store, logger: silentLogger }));
  const urls = await Promise.all(dispatchers.map(async (each) => (await each.listen({ port: 0 })).url));
  const client = createClient({ url: urls[0] });
  const workers = urls.map((url) => createWorker({ url, logger: silentLogger, ...workerOptions }));
  onTestFinished(async () => {
    await Promise.all(workers.map((worker) => worker.stop({ grace: 0 })));
    await Promise.all([client.close(), ...dispatchers.map((dispatcher) => dispatcher.stop())]);
  });
  return {
    client,
    /** Starts the workers once every job has been taken in, so that no tenant has a head start. */
    async work() {
      const submitted = await client.jobs.count();
      const takenIn = async () =>
        (await client.queues.list()).reduce((sum, q) => sum + q.ready + q.blocked, 0);
      await until(async () => (await takenIn()) === submitted, { timeoutMs: 60_000 });
      await Promise.all(workers.map((worker) => worker.start()));
    },
  };
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
