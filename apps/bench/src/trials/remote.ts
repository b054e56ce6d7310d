import { createDispatcher } from "@evenkeel/dispatcher";
import { createPostgresStore } from "@evenkeel/store-postgres";
import { createWorker, handle } from "@evenkeel/worker";
import { noop } from "../contenders/evenkeel.js";
import { startDelayingProxy } from "../delaying-proxy.js";
import { bystander } from "../neighbours/bystander.js";
import { nextMessage, startChild } from "../processes.js";
import { countdown } from "../timing.js";

interface Workers {
  /** Workers are dealt round these. */
  urls: string[];
  count: number;
  slots: number;
  /** The process says when its handlers have been called so many times. */
  jobs?: number;
}

/** The other processes of a trial. Each answers once it is ready, and runs until the trial ends. */
export const remotes = {
  async workers({ urls, count, slots, jobs = Number.POSITIVE_INFINITY }: Workers) {
    const handled = countdown(jobs);
    void handled.done.then(() => process.send?.({}));
    const handlers = [handle(noop, handled.tick)];
    const workers = Array.from({ length: count }, (_, index) =>
      createWorker({ url: urls[index % urls.length] ?? "", slots, handlers }),
    );
    await Promise.all(workers.map((worker) => worker.start()));
    return {};
  },
  async dispatcher(connectionString: string) {
    const dispatcher = createDispatcher({ store: createPostgresStore({ connectionString }) });
    reportMemory();
    return dispatcher.listen({ port: 0 });
  },
  bystander,
  proxy: startDelayingProxy,
};

export interface Memory {
  rssMb: number;
  peakMb: number;
}

/** Answers each message from the parent with this process's memory. */
function reportMemory(): void {
  let peakMb = 0;
  const sample = (): Memory => {
    const rssMb = process.memoryUsage.rss() / 1e6;
    peakMb = Math.max(peakMb, rssMb);
    return { rssMb, peakMb };
  };
  setInterval(sample, 100);
  process.on("message", () => process.send?.(sample()));
}

export async function startRemote<Name extends keyof typeof remotes>(
  name: Name,
  argument: Parameters<(typeof remotes)[Name]>[0],
) {
  const child = startChild(process.argv[1] ?? "", { name, argument });
  return { child, ready: await nextMessage<Awaited<ReturnType<(typeof remotes)[Name]>>>(child) };
}

export async function startWorkers(argument: Workers): Promise<{ allHandled(): Promise<unknown> }> {
  const { child } = await startRemote("workers", argument);
  return { allHandled: () => nextMessage(child) };
}

export async function startReplica(databaseUrl: string): Promise<{ url: string; memory(): Promise<Memory> }> {
  const { child, ready } = await startRemote("dispatcher", databaseUrl);
  return {
    url: ready.url,
    memory() {
      child.send("memory");
      return nextMessage(child);
    },
  };
}

/** The same loopback URL, by way of a proxy that adds `roundTripMs`. */
export async function farAway(url: string, roundTripMs: number): Promise<string> {
  const far = new URL(url);
  const { ready } = await startRemote("proxy", { port: Number(far.port), roundTripMs });
  far.port = String(ready.port);
  return far.href;
}
