import { pbkdf2 } from "node:crypto";
import { get } from "node:http";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { handlers } from "./downstream.js";

export const MiB = 2 ** 20;
export const budgetBytes = 512 * MiB;
const taskBytes = 12 * MiB;
/** Kept for the next task, as a reused child process keeps its heap. Memory once taken never comes back. */
const spareBuffers: Buffer[] = [];

export interface Workload {
  name: string;
  title: string;
  /** Fixed concurrencies on both sides of the best one. */
  sweep: number[];
  run(port: number): Promise<"done" | "refused">;
}

export const workloads: Workload[] = [
  {
    name: "io",
    title: `I/O-bound: requests to a service with ${handlers} handlers that answers 429 when full`,
    sweep: [20, 40, 48, 64, 200],
    async run(port) {
      const status = await new Promise((resolve, reject) => {
        get({ host: "127.0.0.1", port }, (response) => {
          response.resume().on("end", () => resolve(response.statusCode));
        }).on("error", reject);
      });
      if (status === 200) return "done";
      // A slot is tied up by the pause before a retry.
      return sleep(100, "refused");
    },
  },
  {
    name: "cpu",
    title: "CPU-bound: key derivation on the thread pool",
    sweep: [1, 2, 4, 16, 64],
    async run() {
      await promisify(pbkdf2)("password", "salt", 30_000, 32, "sha512");
      return "done";
    },
  },
  {
    name: "memory",
    title: `Memory-hungry: each task fills ${taskBytes / MiB} MiB and holds it for about 0.4 s`,
    sweep: [16, 31, 33, 35, 48],
    async run() {
      const buffer = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(taskBytes);
      // In pieces, as a download would: first touching a page can be slow enough to stall the event loop.
      for (let at = 0; at < taskBytes; at += MiB) await nextTurn(buffer.fill(1, at, at + MiB));
      await sleep(300 + Math.random() * 200);
      spareBuffers.push(buffer);
      return "done";
    },
  },
];
