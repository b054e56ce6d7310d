import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "./until.js";

// Reads the server's id from its input. The input ends when we do, even by SIGKILL, which no handler of ours sees.
const guardScript = `
while read -r line; do pid=$line; done
if [ -n "$pid" ]; then
  kill -s "$2" "$pid"; kill -s CONT "$pid"
  for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 "$pid" || break; sleep 0.2; done
fi
rm -rf "$1"`;

/** A temporary folder and one server in it. Both go on `remove`, or when this process ends in any way. */
export function createThrowaway(name: string, killSignal: "SIGQUIT" | "SIGKILL") {
  const folder = mkdtempSync(join(tmpdir(), `evenkeel-${name}-`));
  const log = join(folder, "server.log");
  const guard = spawn("/bin/sh", ["-c", guardScript, "guard", folder, killSignal.slice(3)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  guard.unref();
  (guard.stdin as Socket).unref().on("error", () => {});
  let server: ChildProcess | undefined;

  async function halt(signal: NodeJS.Signals = killSignal): Promise<void> {
    const child = server;
    if (!child) return;
    child.kill(signal);
    child.kill("SIGCONT");
    await ended(child);
  }

  return {
    folder,
    halt,
    pid: () => server?.pid,
    async start(command: string, args: string[], options: SpawnOptions, isReady: () => Promise<boolean>) {
      if (server) return;
      const fd = openSync(log, "a");
      const child = spawn(command, args, {
        ...options,
        cwd: folder,
        detached: true,
        stdio: ["ignore", fd, fd],
      });
      closeSync(fd);
      await once(child, "spawn");
      child.unref();
      server = child;
      guard.stdin.write(`${child.pid}\n`);
      child.once("exit", () => {
        server = undefined;
        guard.stdin.write("\n");
      });
      const message = () => `${name} did not start:\n${readFileSync(log, "utf8")}`;
      await until(() => !server || isReady(), { timeoutMs: 60_000, message });
      if (!server) throw new Error(message());
    },
    async remove() {
      await halt();
      guard.stdin.end();
      await ended(guard);
    },
  };
}

async function ended(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.ref();
  await once(child, "exit");
}
