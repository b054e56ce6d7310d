import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { EvenkeelError, type Logger } from "@evenkeel/core";
import { rest } from "@evenkeel/core/kit";
import { isTypeScript, tsconfigFor } from "../modules/typescript.js";
import { stampOf } from "./file-stamp.js";

// The build bundles this file into dist/, and keeps the recorder in its folder.
const recorder = new URL(
  import.meta.url.endsWith(".ts") ? "./record-imports.ts" : "./worker/record-imports.js",
  import.meta.url,
);

/** The Node.js flag that records this process's imports, when it is a worker that `watchWorker` started. */
export const recorderFlag = process.execArgv.find((flag) => flag.startsWith(`--import=${recorder}`));

/**
 * Runs this same command in a child process, and starts it again when a file that it has loaded changes. Only a new
 * process will do, because Node.js cannot unload a module.
 */
export async function watchWorker(module: string, logger: Logger, signal: AbortSignal): Promise<void> {
  if (!existsSync(module))
    throw new EvenkeelError("invalid_config", `The module ${module} does not exist. Check the path.`);
  const folder = mkdtempSync(join(tmpdir(), "evenkeel-watch-"));
  try {
    while (!signal.aborted) await runUntilChange(module, join(folder, "imports"), logger, signal);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function runUntilChange(
  module: string,
  list: string,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  const files = new LoadedFiles(list);
  const tsconfig = isTypeScript(module) ? tsconfigFor(module) : undefined;
  if (tsconfig) files.add(tsconfig.path);
  const [program = "", ...args] = process.argv.slice(1);
  const execArgv = [...process.execArgv, `--import=${recorder}?${new URLSearchParams({ list })}`];
  const worker = fork(program, args, { execArgv });
  let isWanted = true;
  const exited = once(worker, "exit").then(() => {
    if (!isWanted || signal.aborted) return;
    // It may have failed for want of a file, whose creation changes only its folder.
    files.addFolders();
    logger.warn({}, "the worker has stopped, and starts again when a file changes");
  });

  const file = await files.nextChange(signal);
  isWanted = false;
  if (file !== undefined) logger.info({ file }, "restarting");
  // The worker takes this as a request to stop, and lets its jobs finish within its grace.
  if (worker.connected) worker.disconnect();
  await exited;
}

/** The files on a recorder's list, each with its stamp as of its loading. */
class LoadedFiles {
  readonly #list: string;
  readonly #stamps = new Map<string, string>();
  #readLength = 0;

  constructor(list: string) {
    this.#list = list;
    writeFileSync(list, "");
  }

  add(path: string, stamp = stampOf(path)): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stamp);
  }

  addFolders(): void {
    this.#readList();
    for (const path of [...this.#stamps.keys()])
      if (!path.includes(`${sep}node_modules${sep}`)) this.add(dirname(path));
  }

  /** It polls, since file events are lost on container mounts and when a build replaces a whole folder. */
  async nextChange(signal: AbortSignal): Promise<string | undefined> {
    while (!signal.aborted) {
      const startedAt = performance.now();
      this.#readList();
      for (const [path, stamp] of this.#stamps) if (stampOf(path) !== stamp) return path;
      // A project of many files is looked at less often, so that watching takes a twentieth of a core at most.
      await rest(Math.max(200, 20 * (performance.now() - startedAt)), signal);
    }
    return undefined;
  }

  #readList(): void {
    const text = readFileSync(this.#list, "utf8");
    // The last line may be half written.
    const end = text.lastIndexOf("\n") + 1;
    for (const line of text.slice(this.#readLength, end).split("\n").filter(Boolean)) {
      const [path, stamp]: [string, string] = JSON.parse(line);
      this.add(path, stamp);
    }
    this.#readLength = end;
  }
}
