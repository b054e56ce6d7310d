import { countdown, timeMs } from "../timing.js";
import { connectionOf } from "./bullmq.js";
import { importPeer, type Setting } from "./contender.js";

interface Job {
  id: string;
  name: string;
  queueQualifiedName: string;
  data: { hasSpawned?: boolean };
  updateData(data: object): Promise<void>;
  moveToWaitingChildren(token: string): Promise<boolean>;
}

type Opened<Methods> = Methods & { waitUntilReady(): Promise<unknown> };

interface BullMq {
  createPostgresBackend: unknown;
  WaitingChildrenError: new () => Error;
  FlowProducer: new (options: object, backend: unknown) => Opened<{ add(flow: object): Promise<unknown> }>;
  Queue: new (
    name: string,
    options: object,
    backend: unknown,
  ) => Opened<{ addBulk(jobs: object[]): Promise<unknown> }>;
  Worker: new (
    name: string,
    processor: (job: Job, token: string) => Promise<void>,
    options: object,
    backend: unknown,
  ) => Opened<{ on(event: "completed", listener: (job: Job) => void): unknown }>;
}

interface Flow {
  on: "redis" | "postgres";
  /** "whole" adds the tree with one call of a FlowProducer. With "parts" the parent adds its children while they run. */
  how: "whole" | "parts";
  children: number;
  slots: number;
  /** Called once the first children are in. */
  onAdded?(): Promise<void>;
}

/** Small parts let the first children run early, and never keep Redis from the worker for long. */
const partSize = 1_000;

/** The time from the submit of a parent to its committed result, in both ways that BullMQ has for that. */
export async function bullMqFanOutMs(
  setting: Setting,
  { on, how, children, slots, onAdded }: Flow,
): Promise<number> {
  const bullMq = await importPeer<BullMq>(setting, "bullmq");
  const { connection, backend } = connectionOf(setting, on, bullMq.createPostgresBackend);
  const queue = new bullMq.Queue("tree", { connection }, backend);
  await queue.waitUntilReady();
  const flows = new bullMq.FlowProducer({ connection }, backend);
  await flows.waitUntilReady();
  const childrenFrom = (from: number, count: number, fields: object) =>
    Array.from({ length: count }, (_, at) => ({ name: "child", data: { index: from + at }, ...fields }));

  let handled = 0;
  async function processor(job: Job, token: string): Promise<void> {
    if (job.name === "child") handled++;
    if (job.name === "child" || job.data.hasSpawned) return;
    const opts = { parent: { id: job.id, queue: job.queueQualifiedName } };
    for (let from = 0; from < children; from += partSize) {
      await queue.addBulk(childrenFrom(from, Math.min(partSize, children - from), { opts }));
      if (from === 0) await onAdded?.();
    }
    await job.updateData({ hasSpawned: true });
    if (await job.moveToWaitingChildren(token)) throw new bullMq.WaitingChildrenError();
  }
  const worker = new bullMq.Worker("tree", processor, { connection, concurrency: slots }, backend);
  const joined = countdown(1);
  worker.on("completed", ({ name }) => name === "parent" && joined.tick());
  await worker.waitUntilReady();

  const ms = await timeMs(async () => {
    const [queueName, data] = ["tree", { hasSpawned: how === "whole" }];
    if (how === "parts") await queue.addBulk([{ name: "parent", data }]);
    else
      await flows.add({
        name: "parent",
        queueName,
        data,
        children: childrenFrom(0, children, { queueName }),
      });
    if (how === "whole") await onAdded?.();
    await joined.done;
  });
  if (handled !== children) throw new Error(`The parent ended after ${handled} of ${children} children.`);
  return ms;
}
