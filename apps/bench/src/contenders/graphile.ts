import pg from "pg";
import { type Contender, importPeer, type Payload, type Setting } from "./contender.js";

interface Graphile {
  Logger: new (factory: () => () => void) => object;
  run(options: object): Promise<unknown>;
  makeWorkerUtils(options: object): Promise<{
    migrate(): Promise<void>;
    addJob(name: string, payload: Payload): Promise<unknown>;
    addJobs(jobs: { identifier: string; payload: Payload }[]): Promise<unknown>;
  }>;
}

export async function openGraphile(setting: Setting, batched: boolean): Promise<Contender> {
  const graphile = await importPeer<Graphile>(setting, "graphile-worker");
  const connectionString = setting.databaseUrl;
  const shared = { connectionString, logger: new graphile.Logger(() => () => {}) };
  const utils = await graphile.makeWorkerUtils(shared);
  await utils.migrate();
  const sql = new pg.Pool({ connectionString, max: 1 });
  const worker = batched ? { localQueue: { size: 500 }, completeJobBatchDelay: 0, failJobBatchDelay: 0 } : {};
  return {
    submit: (payload) => utils.addJob("noop", payload),
    submitMany: (payloads) => utils.addJobs(payloads.map((payload) => ({ identifier: "noop", payload }))),
    async work(concurrency, noop) {
      await graphile.run({
        ...shared,
        concurrency,
        // Its docs advise two more than the concurrency, and its own benchmark stops at 25.
        maxPoolSize: Math.min(concurrency + 2, 25),
        noHandleSignals: true,
        taskList: { noop },
        preset: { worker },
      });
    },
    isDrained: async () =>
      (await sql.query("select from graphile_worker._private_jobs limit 1")).rowCount === 0,
  };
}
