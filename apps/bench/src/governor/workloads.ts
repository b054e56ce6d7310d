/// <reference lib="es2024.arraybuffer" />
import { pbkdf2 } from "node:crypto";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { handlers } from "./downstream.js";

export const MiB = 2 ** 20;
export const budgetBytes = 1_024 * MiB;
const taskBytes = 24 * MiB;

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
    title: `Memory-hungry: each task fills ${taskBytes / MiB} MiB and holds it for about 0.8 s`,
    sweep: [16, 32, 36, 38, 48],
    async run() {
      const buffer = new ArrayBuffer(taskBytes, { maxByteLength: taskBytes });
      new Uint8Array(buffer, 0, taskBytes).fill(1);
      await sleep(600 + Math.random() * 400);
      // Returns the pages now, as the end of a child process would, and not at some later collection.
      buffer.resize(0);
      return "done";
    },
  },
];
