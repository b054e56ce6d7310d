import { spawnTs, type TsProcess, until } from "@evenkeel/test-support/servers";

/** One `evenkeel` command, which can be killed, frozen and started again. */
export class Member {
  readonly #lives: TsProcess[] = [];
  readonly #ended = new Set<TsProcess>();

  constructor(
    readonly name: string,
    private readonly args: string[],
    private readonly readyText: string,
    private readonly env = {},
  ) {}

  get pid() {
    return this.#lives.at(-1)?.pid;
  }

  get output() {
    return this.#lives.map(({ output }) => output).join("");
  }

  /** Starts it, unless it runs. */
  async revive() {
    const last = this.#lives.at(-1);
    if (last && !this.#ended.has(last)) return;
    const child = spawnTs("apps/server/src/main.ts", this.args, { env: this.env });
    this.#lives.push(child);
    const isReady = () => child.output.includes(`"msg":"${this.readyText}"`);
    await until(() => isReady() || hasExited(child), {
      timeoutMs: 180_000,
      message: `${this.name} to start`,
    });
    if (!isReady()) throw new Error(`${this.name} did not start:\n${child.output}`);
  }

  async end(signal: "SIGKILL" | "SIGTERM") {
    const child = this.#lives.at(-1);
    if (!child || hasExited(child)) return;
    this.#ended.add(child);
    child.kill(signal);
    await until(() => hasExited(child), { message: `${this.name} to exit on ${signal}` });
  }

  /** Children that it isolates handlers in go on running. */
  async frozen<T>(meanwhile: () => Promise<T>) {
    const child = this.#lives.at(-1);
    child.kill("SIGSTOP");
    try {
      return await meanwhile();
    } finally {
      child.kill("SIGCONT");
    }
  }

  /** Exits that nobody caused, and lines that are no ordinary log of an outage. */
  complaints(): string[] {
    const crashes = this.#lives
      .filter((child) => (this.#ended.has(child) ? child.exitCode : hasExited(child)))
      .map(
        (child) =>
          `${this.name} crashed (${child.exitCode ?? child.signalCode}): ${child.output.slice(-500)}`,
      );
    const oddLines = this.output.split("\n").filter((line) => line && !/^\{"level":"(info|warn)"/.test(line));
    return [...crashes, ...oddLines.map((line) => `${this.name} printed: ${line}`)];
  }
}

const hasExited = (child: TsProcess) => child.exitCode !== null || child.signalCode !== null;
