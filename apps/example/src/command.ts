import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const bin = fileURLToPath(new URL("bin/evenkeel.js", import.meta.resolve("@evenkeel/server/package.json")));
const exampleFolder = fileURLToPath(new URL("..", import.meta.url));

type LogLine = Record<string, string | undefined>;

/** Runs `evenkeel <args>`, and shows only its warnings, the one slow step and what handlers print. */
export function startCommand(args: string[], readyMessage: string) {
  // The level is fixed, as the line that says "ready" must come whatever EVENKEEL_LOG_LEVEL holds.
  // Detached, so that Ctrl-C reaches this process alone, which then stops the worker before the server.
  // The command stops by itself when the IPC channel closes, so it never outlives this process.
  const child = spawn(process.execPath, [bin, ...args, "--log-level", "info"], {
    cwd: exampleFolder,
    detached: process.platform !== "win32",
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const ready = new Promise<LogLine>((resolve) => {
    if (!child.stdout) return;
    createInterface(child.stdout).on("line", (line) => {
      const log = parseLog(line);
      if (log.msg === readyMessage) resolve(log);
      else if (String(log.msg).startsWith("creating ")) console.log(`The server is ${log.msg}.`);
      else if (log.level !== "info") console.log(line);
    });
  });
  return {
    /** The log line that said so. */
    ready,
    exited,
    async stop() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}

function parseLog(line: string): LogLine {
  try {
    return Object(JSON.parse(line));
  } catch {
    return {};
  }
}
