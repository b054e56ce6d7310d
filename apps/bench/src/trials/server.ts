import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Setting } from "../contenders/contender.js";
import type { Memory } from "./remote.js";

/** The real `evenkeel serve`, so that both of its ports can be tried. It ends when this process does. */
export async function startServer({ databaseUrl, serverCommand }: Setting, flags: readonly string[]) {
  const args = ["serve", "--database-url", databaseUrl, "--grpc-port", "0", "--http-port", "0", ...flags];
  const child = spawn(process.execPath, [serverCommand, ...args], { stdio: ["ignore", "pipe", "inherit"] });
  process.once("exit", () => child.kill("SIGKILL"));
  const urls = await new Promise<{ grpcUrl: string; httpUrl: string }>((resolve, reject) => {
    child.once("exit", () => reject(new Error("The server ended before it listened.")));
    createInterface(child.stdout).on("line", (line) => {
      if (line.includes('"grpcUrl"')) resolve(JSON.parse(line));
    });
  });
  return {
    grpcUrl: urls.grpcUrl,
    httpUrl: urls.httpUrl,
    /** Its resident size, and the most that it has held since its start. Only Linux tells. */
    memory(): Memory {
      const status = process.platform === "linux" ? readFileSync(`/proc/${child.pid}/status`, "utf8") : "";
      const mb = (field: string) =>
        (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 1_024) / 1e6;
      return { rssMb: mb("VmRSS"), peakMb: mb("VmHWM") };
    },
  };
}
