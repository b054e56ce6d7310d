import { once } from "node:events";
import { createDispatcher } from "@evenkeel/dispatcher";
import { createPostgresStore } from "@evenkeel/store-postgres";
import { createWorker } from "@evenkeel/worker";
import handlers from "../noop-handlers.js";
import { nextMessage, startChild } from "../processes.js";

interface Workers {
  /** Workers are dealt round these. */
  urls: string[];
  count: number;
  slots: number;
}

/** The other processes of a trial. Each answers once it is ready, and runs until the trial ends. */
export const remotes = {
  async workers({ urls, count, slots }: Workers) {
    const workers = Array.from({ length: count }, (_, index) =>
      createWorker({ url: urls[index % urls.length] ?? "", slots, handlers }),
    );
    await Promise.all(workers.map((worker) => worker.start()));
    return {};
  },
  async dispatcher(connectionString: string) {
    const dispatcher = createDispatcher({ store: createPostgresStore({ connectionString }) });
    void (async () => {
      for (;;) {
        await once(process, "message");
        process.send?.({ rssMb: process.memoryUsage.rss() / 1e6 });
      }
    })();
    return dispatcher.listen({ port: 0 });
  },
};

const self = process.argv[1] ?? "";

export async function startWorkers(argument: Workers): Promise<void> {
  await nextMessage(startChild(self, { name: "workers", argument }));
}

export async function startReplica(databaseUrl: string): Promise<{ url: string; rssMb(): Promise<number> }> {
  const child = startChild(self, { name: "dispatcher", argument: databaseUrl });
  const { url } = await nextMessage<{ url: string }>(child);
  return {
    url,
    async rssMb() {
      child.send("memory");
      return (await nextMessage<{ rssMb: number }>(child)).rssMb;
    },
  };
}
