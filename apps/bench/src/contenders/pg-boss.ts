import pg from "pg";
import { type Contender, importPeer, type Payload, type Setting } from "./contender.js";

interface Boss {
  start(): Promise<unknown>;
  createQueue(name: string, options: object): Promise<void>;
  send(name: string, data: Payload): Promise<unknown>;
  insert(name: string, jobs: { data: Payload }[]): Promise<unknown>;
  work(
    name: string,
    options: object,
    handler: (jobs: { data: Payload }[]) => Promise<void>,
  ): Promise<unknown>;
}

const workers = 4;

export async function openPgBoss(setting: Setting): Promise<Contender> {
  const { PgBoss } = await importPeer<{ PgBoss: new (options: object) => Boss }>(setting, "pg-boss");
  const connectionString = setting.databaseUrl;
  const boss = new PgBoss({ connectionString, useListenNotify: true });
  await boss.start();
  await boss.createQueue("noop", { notify: true });
  const sql = new pg.Pool({ connectionString, max: 1 });
  return {
    submit: (payload) => boss.send("noop", payload),
    submitMany: (payloads) =>
      boss.insert(
        "noop",
        payloads.map((data) => ({ data })),
      ),
    async work(slots, handler) {
      const options = {
        localConcurrency: workers,
        batchSize: Math.ceil(slots / workers),
        burstWhenBatchFull: true,
        pollingIntervalSeconds: 0.5,
        notifyPollingIntervalSeconds: 0.5,
      };
      await boss.work("noop", options, async (jobs) => {
        await Promise.all(jobs.map(({ data }) => handler(data)));
      });
    },
    isDrained: async () =>
      (await sql.query("select from pgboss.job where name = 'noop' and state < 'completed' limit 1"))
        .rowCount === 0,
  };
}
