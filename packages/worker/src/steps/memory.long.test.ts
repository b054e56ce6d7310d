import { leaseTimings, silentLogger } from "@evenkeel/core/kit";
import { expect, onTestFinished, test } from "vitest";
import { createWorker } from "../create-worker.js";

/** A dispatcher that keeps nothing: it assigns a job for each credit, and tells every step call to wait. */
function forgetfulDispatcher() {
  const leaseMs = 600_000;
  let [peer, frame, jobs] = [undefined, 0, 0];
  let finish: (outcome) => void;
  const tell = (...messages) => queueMicrotask(() => peer.send({ number: 1, messages }));
  return {
    run(name) {
      const job = {
        jobId: `job-${++jobs}`,
        attempt: 1,
        name,
        tenant: "acme",
        size: "sm",
        timeoutMs: leaseMs,
        scheduledForMs: 0,
      };
      tell({ type: "assign", frame, leaseMs, job });
      return new Promise((resolve) => (finish = resolve));
    },
    connect(end) {
      peer = end;
      return {
        send({ number, messages }) {
          frame = number;
          for (const { type, call, text, outcome } of messages) {
            if (type === "hello") tell({ type: "welcome", ...leaseTimings(leaseMs), keepsSteps: true });
            if (type === "finished") setImmediate(finish, outcome);
            if (type === "step")
              tell({ type: "step_answer", call, text: JSON.stringify({ wait: JSON.parse(text).step }) });
          }
          tell({ type: "ack", frame, leaseMs });
        },
        close() {},
      };
    },
  };
}

test.for(["none", "process"])(
  "with isolation %s, 100,000 waits leave nothing in memory",
  { timeout: 180_000 },
  async (isolation) => {
    const dispatcher = forgetfulDispatcher();
    const module = new URL("./fixtures/waiting-handlers.ts", import.meta.url);
    const worker = createWorker({ dispatcher, module, isolation, logger: silentLogger });
    onTestFinished(() => worker.stop({ grace: 0 }));
    await worker.start();
    const census = async () => JSON.parse((await dispatcher.run("census")).output);
    const wait = async (attempts) => {
      for (let count = 0; count < attempts; count++)
        expect((await dispatcher.run("wait")).waits).toHaveLength(100);
    };
    await wait(100);
    const before = await census();
    await wait(1_000);
    const after = await census();
    expect(after).toMatchObject({ pid: before.pid, attempts: 1_100, alive: 0, resumed: 0 });
    // Each wait that was kept would hold several hundred bytes.
    expect(after.heapBytes - before.heapBytes).toBeLessThan(5e6);
  },
);
