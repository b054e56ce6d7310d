import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { repositoryRoot } from "./repository.js";
import { until } from "./until.js";

export interface TsProcess extends ChildProcess {
  /** Both streams so far, in order of arrival. */
  output: string;
  stdoutText: string;
  stderrText: string;
  /** Settles once the process has ended and its output is read. */
  exited: Promise<{ code: number | null; signal: NodeJS.Signals | null }>;
  waitForOutput(pattern: RegExp | string, timeoutMs?: number): Promise<RegExpMatchArray>;
  /** SIGKILL, and waits for the end. */
  stop(): Promise<void>;
}

interface TsOptions extends Omit<SpawnOptions, "stdio"> {
  /** Another Node binary. */
  execPath?: string;
  execArgv?: string[];
}

/** Without it, V8 spends seconds on optimizing PGlite's WebAssembly, which a test is too short to win back. */
export const quickWasmFlag = "--liftoff-only";

/** The flags that let Node run the sources. */
export const sourceFlags = ["--import", new URL("../sources/instead-of-tsx.js", import.meta.url).href];

/** Runs a .ts file on the sources, with IPC. `env` is added to ours; a relative path starts at the repository's root. */
export function spawnTs(
  file: string | URL,
  args: readonly string[] = [],
  options: TsOptions = {},
): TsProcess {
  const { execPath = process.execPath, execArgv = [], env, ...rest } = options;
  const path = fileURLToPath(
    file instanceof URL || file.startsWith("file:") ? file : pathToFileURL(resolve(repositoryRoot, file)),
  );
  const child = spawn(execPath, [...execArgv, quickWasmFlag, ...sourceFlags, path, ...args], {
    ...rest,
    // `evenkeel worker` loads TypeScript handlers with tsx, which needs the map of paths.
    env: { ...process.env, TSX_TSCONFIG_PATH: join(repositoryRoot, "tsconfig.json"), ...env },
    stdio: ["pipe", "pipe", "pipe", "ipc"],
  });
  const exited: TsProcess["exited"] = new Promise((done) => {
    child.once("close", (code, signal) => done({ code, signal }));
    // A grandchild can keep the pipes open for ever.
    child.once("exit", (code, signal) => setTimeout(() => done({ code, signal }), 1000).unref());
  });
  const self: TsProcess = Object.assign(child, {
    output: "",
    stdoutText: "",
    stderrText: "",
    exited,
    waitForOutput(pattern: RegExp | string, timeoutMs?: number) {
      const regExp = typeof pattern === "string" ? pattern.replace(/[^\w\s]/g, "\\$&") : pattern;
      const message = () => `${path} did not print ${pattern}. It printed:\n${self.output}`;
      return until(() => self.output.match(regExp), { timeoutMs, message });
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  });
  child.stdout?.setEncoding("utf8").on("data", (text: string) => {
    self.output += text;
    self.stdoutText += text;
  });
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    self.output += text;
    self.stderrText += text;
  });
  return self;
}
