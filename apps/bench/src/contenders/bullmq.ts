import { type Contender, importPeer, type Payload, type Setting } from "./contender.js";

interface BullMq {
  createPostgresBackend: unknown;
  Queue: new (
    name: string,
    options: object,
    backend: unknown,
  ) => {
    waitUntilReady(): Promise<unknown>;
    add(name: string, data: Payload): Promise<unknown>;
    addBulk(jobs: { name: string; data: Payload }[]): Promise<unknown>;
    getJobCountByTypes(...states: string[]): Promise<number>;
  };
  Worker: new (
    name: string,
    processor: (job: { data: Payload }) => Promise<void>,
    options: object,
    backend: unknown,
  ) => {
    waitUntilReady(): Promise<unknown>;
  };
}

export async function openBullMq(setting: Setting, on: "redis" | "postgres"): Promise<Contender> {
  const { Queue, Worker, createPostgresBackend } = await importPeer<BullMq>(setting, "bullmq");
  const { connection, backend } = connectionOf(setting, on, createPostgresBackend);
  const queue = new Queue("noop", { connection }, backend);
  await queue.waitUntilReady();
  return {
    submit: (payload) => queue.add("noop", payload),
    submitMany: (payloads) => queue.addBulk(payloads.map((data) => ({ name: "noop", data }))),
    async work(concurrency, handler) {
      const processor = async ({ data }: { data: Payload }) => void (await handler(data));
      await new Worker("noop", processor, { connection, concurrency }, backend).waitUntilReady();
    },
    isDrained: async () => (await queue.getJobCountByTypes("waiting", "active")) === 0,
  };
}

export function connectionOf(setting: Setting, on: "redis" | "postgres", postgresBackend: unknown) {
  const redis = new URL(setting.redisUrl);
  return on === "redis"
    ? { connection: { host: redis.hostname, port: Number(redis.port) }, backend: undefined }
    : { connection: { connectionString: setting.databaseUrl, migrate: true }, backend: postgresBackend };
}
