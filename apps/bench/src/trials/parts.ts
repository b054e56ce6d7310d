import { createRedisTransport } from "@evenkeel/transport-redis";
import { createWorker } from "@evenkeel/worker";
import type { Setting } from "../contenders/contender.js";
import { openEvenkeel } from "../contenders/evenkeel.js";
import { countdown, median, perSecond, pollUntil, timeMs } from "../timing.js";
import { drainJobs, scaled, submitAll, type Trial } from "./trial.js";

export const parts: Record<string, Trial> = {
  "transport/Evenkeel": transport,
  "isolation/none": (setting) => oneSlot(setting, "none"),
  "isolation/process": (setting) => oneSlot(setting, "process"),
};

async function transport(setting: Setting) {
  const jobs = scaled(setting, drainJobs);
  const redis = createRedisTransport({ url: setting.redisUrl });
  const submitMany = (bodies: object[]) => Promise.all(bodies.map((body) => redis.publish("noop", body)));
  const submitMs = await timeMs(() => submitAll({ submitMany }, jobs));
  const handled = countdown(jobs);
  const drainMs = await timeMs(async () => {
    const consumer = redis.consume("noop", handled.tick, { concurrency: 100 });
    await handled.done;
    // Stopping waits for the last acknowledgements.
    await consumer.stop();
  });
  return { drain: perSecond(jobs, drainMs), together: perSecond(jobs, submitMs + drainMs) };
}

/** The median time that a worker with one slot takes from a job's Assign to its Finished. */
async function oneSlot(setting: Setting, isolation: "none" | "process") {
  const jobs = scaled(setting, 1_000);
  const evenkeel = await openEvenkeel(setting);
  await submitAll(evenkeel, jobs);
  await evenkeel.start();
  const timesMs: number[] = [];
  let assignedAtMs = 0;
  const dispatcher: Pick<typeof evenkeel.dispatcher, "connect"> = {
    connect(peer) {
      const link = evenkeel.dispatcher.connect({
        close: (error) => peer.close(error),
        send(frame) {
          if (frame.messages.some(({ type }) => type === "assign")) assignedAtMs = performance.now();
          peer.send(frame);
        },
      });
      return {
        close: (error) => link.close(error),
        send(frame) {
          if (frame.messages.some(({ type }) => type === "finished"))
            timesMs.push(performance.now() - assignedAtMs);
          link.send(frame);
        },
      };
    },
  };
  await createWorker({
    dispatcher,
    slots: 1,
    isolation,
    module: new URL("./noop-handlers.js", import.meta.url),
  }).start();
  await pollUntil(() => evenkeel.ended.count >= jobs, 50);
  return { ms: median(timesMs) };
}
