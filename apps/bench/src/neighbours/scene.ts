import { getPriority, setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type BatchJob, type Client, createClient, defineJob } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { createPostgresStore } from "@evenkeel/store-postgres";
import { createWorker, handle, type Job } from "@evenkeel/worker";
import type { Setting } from "../contenders/contender.js";
import { nextMessage } from "../processes.js";
import { perSecond } from "../timing.js";
import { startRemote } from "../trials/remote.js";
import { startServer } from "../trials/server.js";
import type { Trial } from "../trials/trial.js";
import { keepBacklog } from "./backlog.js";
import type { Tally } from "./bystander.js";

export type Scene = Awaited<ReturnType<typeof openScene>>;
export type Route = "direct" | "gRPC" | "HTTP";

/** The job of the tenant that misbehaves. */
export const noisy = { job: "work", tenant: "noisy" } as const;

/** A trial in which this process is the noisy tenant: its application and its workers. */
export function inScene(play: (scene: Scene) => ReturnType<Trial>, serverFlags: string[] = []): Trial {
  return async (setting) => play(await openScene(setting, serverFlags));
}

async function openScene(setting: Setting, serverFlags: string[]) {
  const server = await startServer(setting, serverFlags);
  const client = createClient({ url: server.grpcUrl, logger: silentLogger });
  const direct = createClient({ store: createPostgresStore({ connectionString: setting.databaseUrl }) });

  async function work(
    slots: number,
    run: (job: Job) => unknown,
    { url = server.grpcUrl, queues = ["default"] } = {},
  ) {
    const worker = createWorker({
      url,
      queues,
      slots,
      logger: silentLogger,
      handlers: [handle(defineJob(noisy.job), run)],
    });
    await worker.start();
    return worker;
  }

  return {
    setting,
    server,
    client,
    direct,
    work,
    clientFor: (route: Route): Client => (route === "direct" ? direct : client),
    submit: (count: number, options: (index: number) => Partial<BatchJob<string>> = () => ({})) =>
      direct.submitMany(Array.from({ length: count }, (_, index) => ({ ...noisy, ...options(index) }))),
    /** Gives the noisy tenant an ordinary load, which is there before it misbehaves as well as after. */
    async keepBusy(slots: number, jobMs: number): Promise<void> {
      const taken = await keepBacklog(direct, noisy, 1_000);
      await work(slots, () => {
        taken();
        return sleep(jobMs);
      });
    },
    watchBystander: () => watchBystander(server.grpcUrl),
  };
}

/** Starts the bystander and takes its rate. The result tells what part of that it keeps until `during` ends. */
async function watchBystander(url: string): Promise<(during?: Promise<unknown>) => Promise<number>> {
  const { child } = await startRemote("bystander", url);
  // In life the noisy tenant has machines of its own, so its use of this one's cores must count for little.
  setPriority(Math.min(19, getPriority() + 5));
  function tally(): Promise<Tally> {
    child.send("tally");
    return nextMessage(child);
  }
  async function rate(during: Promise<unknown>): Promise<number> {
    const [before] = await Promise.all([tally(), during]);
    const after = await tally();
    return perSecond(after.handled - before.handled, after.atMs - before.atMs);
  }
  await sleep(1_500);
  const calm = await rate(sleep(1_500));
  return async (during = sleep(3_000)) => (await rate(during)) / calm;
}

/** So many callers, each of which calls again as soon as it has its answer, for `ms`. */
export async function repeatFor(ms: number, callers: number, call: (caller: number) => Promise<unknown>) {
  const endMs = performance.now() + ms;
  const repeat = async (_: unknown, caller: number) => {
    while (performance.now() < endMs) await call(caller);
  };
  await Promise.all(Array.from({ length: callers }, repeat));
}
