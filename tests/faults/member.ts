import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { spawnTs, until } from "@evenkeel/test-support/servers";

/** A checkout that has been built, which is what ships, or this one's sources, which need no build. */
export type Code = { builtIn: string } | "sources";

/** The module for `evenkeel worker`. Its handler keeps a journal in the command's folder. */
export const handlers = fileURLToPath(new URL("fixtures/handlers.js", import.meta.url));

export const flagsOf = (flags: object) =>
  Object.entries(flags).flatMap(([name, value]) => [`--${name}`, `${value}`]);

interface Command {
  code: Code;
  args: string[];
  /** The log message that says that it is up. */
  readyText: string;
  folder: string;
}

/** One `evenkeel` command, which can be killed, frozen and started again. */
export class Member {
  /** Of all its lives. */
  output = "";
  #child: ChildProcess | undefined;
  #isEnding = false;
  readonly #crashes: string[] = [];

  constructor(
    readonly name: string,
    private readonly command: Command,
  ) {}

  get pid() {
    return this.#child?.pid;
  }

  /** Starts it, unless it runs. */
  async revive() {
    if (this.#child) return;
    const from = this.output.length;
    this.#isEnding = false;
    this.#child = start(this.command).once("exit", (code, signal) => {
      if (code || !this.#isEnding) this.#crashes.push(`${this.name} crashed (${code ?? signal}).`);
      this.#child = undefined;
    });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        this.output += text;
      });
    }
    const isReady = () => this.output.includes(`"msg":"${this.command.readyText}"`, from);
    await until(() => isReady() || !this.#child, { timeoutMs: 180_000, message: `${this.name} to start` });
    if (!isReady()) throw new Error(`${this.name} did not start:\n${this.output.slice(from)}`);
  }

  async end(signal: "SIGKILL" | "SIGTERM") {
    this.#isEnding = true;
    this.#child?.kill(signal);
    await until(() => !this.#child, { message: `${this.name} to exit on ${signal}` });
  }

  /** Children that it isolates handlers in go on running. */
  async frozen<T>(meanwhile: () => Promise<T>) {
    this.#child.kill("SIGSTOP");
    try {
      return await meanwhile();
    } finally {
      this.#child?.kill("SIGCONT");
    }
  }

  /** Exits that nobody caused, and lines that are no ordinary log of an outage. */
  complaints(): string[] {
    const oddLines = this.output.split("\n").filter((line) => line && !/^\{"level":"(info|warn)"/.test(line));
    return [...this.#crashes, ...oddLines.map((line) => `${this.name} printed: ${line}`)];
  }
}

function start({ code, args, folder }: Command): ChildProcess {
  const env = { ...process.env, FAULTS_FOLDER: folder, FAULTS_WORKER_PACKAGE: "@evenkeel/worker" };
  if (code === "sources") return spawnTs("apps/server/src/main.ts", args, { env });
  env.FAULTS_WORKER_PACKAGE = pathToFileURL(join(code.builtIn, "packages/worker/dist/index.js")).href;
  return spawn(process.execPath, [join(code.builtIn, "apps/server/bin/evenkeel.js"), ...args], { env });
}
