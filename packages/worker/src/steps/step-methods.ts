import { types } from "node:util";
import { type ChildCounts, type JobStatus, limits } from "@evenkeel/core";
import type { StepRequest } from "@evenkeel/core/internal";
import {
  checkBoolean,
  checkName,
  checkOptions,
  invalid,
  parseDuration,
  parseInstant,
  toJson,
} from "@evenkeel/core/kit";
import { isJobVerdict } from "../handlers/verdict.js";
import { childFailed, childRequests, readStatus, type TraceSource } from "./children.js";
import { about, checked, labelOf } from "./final-errors.js";
import { StepNames } from "./step-names.js";
import type { Operation, StepRunner } from "./step-runner.js";
import type { StepKey } from "./stored-steps.js";

/** The calls that `JobSteps` describes, with their arguments as unchecked as a program may give them. */
export class StepMethods {
  readonly #names = new StepNames();
  /** By group, the end of its latest spawn. Parts go one after another, and a join goes after them all. */
  readonly #spawns = new Map<string, Promise<unknown>>();

  constructor(
    readonly runner: StepRunner,
    private readonly trace: TraceSource,
  ) {}

  step(given: unknown, run: unknown): Promise<unknown> {
    return this.#operation("step", given, async (operation, name) => {
      if (typeof run !== "function") throw about(operation.label, invalid("run", "a function", run));
      const release = checked(operation.label, () => this.#names.claim("step", name));
      return this.#stored(operation, { kind: "step", name }, async () => {
        let result: unknown;
        try {
          result = await this.runner.begin(operation, () => run());
        } catch (error) {
          // Nothing is stored, so the handler may try the step again.
          release();
          throw error;
        }
        // A verdict is for the handler to return, and the step is still to be done.
        return isJobVerdict(result) ? result : this.#putValue(operation, name, result);
      });
    });
  }

  sleep(given: unknown, until: unknown): Promise<unknown> {
    return this.#wait("sleep", given, (name) => {
      const time = types.isDate(until)
        ? { untilMs: parseInstant(until, "until") }
        : { delayMs: timeLeft(until, "until") };
      this.#names.claim("sleep", name);
      return { kind: "sleep", name, ...time };
    });
  }

  waitFor(given: unknown, options: unknown = {}): Promise<unknown> {
    return this.#wait("waitFor", given, (name) => {
      const { timeout } = checkOptions(options, "options", ["timeout"]);
      const timeoutMs = timeout === undefined ? undefined : timeLeft(timeout, "timeout");
      return { kind: "waitFor", name, part: this.#names.nextNotification(name), timeoutMs };
    });
  }

  spawn(given: unknown, children: unknown, options: unknown = {}): Promise<unknown> {
    return this.#operation("spawn", given, async (operation, name) => {
      const part = checked(operation.label, () => checkPart(checkOptions(options, "options", ["part"]).part));
      const release = checked(operation.label, () => this.#names.claimPart(name, part));
      operation.isSpawn = true;
      const before = this.#spawns.get(name);
      const spawn = (async () => {
        await before;
        return this.#spawn(operation, { kind: "spawn", name, part }, children);
      })();
      this.#spawns.set(name, spawn.catch(release));
      return spawn;
    });
  }

  join(given: unknown, options: unknown = {}): Promise<unknown> {
    return this.#wait("join", given, (name) => {
      const { failFast = false } = checkOptions(options, "options", ["failFast"]);
      const step = { kind: "join", name, failFast: checkBoolean(failFast, "failFast") } as const;
      this.#names.claimJoin(name);
      return step;
    });
  }

  /** It stores nothing, so it may be used inside a step. */
  async *results(given: unknown): AsyncGenerator<JobStatus> {
    const label = labelOf("results", given);
    const group = checked(label, () => checkName(given, "group"));
    let after: string | undefined;
    do {
      const page = await this.runner.ask({ label }, { type: "results", group, after });
      for (const job of page.jobs) yield readStatus(job);
      after = page.next ?? undefined;
    } while (after !== undefined);
  }

  /** The output is stored as a step, so that a rerun reads no child. */
  call(given: unknown, job: unknown, input: unknown, options: unknown = {}): Promise<unknown> {
    return this.#operation("call", given, async (operation, name) => {
      const { label } = operation;
      if (typeof options !== "object") throw about(label, invalid("options", "an object", options));
      checked(label, () => this.#names.claim("call", name));
      return this.#stored(operation, { kind: "step", name }, async () => {
        await this.#spawn(operation, { kind: "spawn", name }, [{ ...options, job, input }]);
        const counts = (await this.#waited(operation, { kind: "join", name })) as ChildCounts;
        const [found] = (await this.runner.ask(operation, { type: "results", group: name })).jobs;
        const child = found && readStatus(found);
        if (counts.succeeded === 0 || !child) throw childFailed(label, counts, child);
        return this.#putValue(operation, name, child.output);
      });
    });
  }

  #operation<Value>(
    method: string,
    given: unknown,
    work: (operation: Operation, name: string) => Promise<Value>,
  ): Promise<Value> {
    const label = labelOf(method, given);
    return this.runner.operation(label, (operation) =>
      work(
        operation,
        checked(label, () => checkName(given, "name")),
      ),
    );
  }

  #wait(method: string, given: unknown, describe: (name: string) => StepRequest): Promise<unknown> {
    return this.#operation(method, given, async (operation, name) => {
      const step = checked(operation.label, () => describe(name));
      if (step.kind === "join") await this.#spawns.get(name);
      return this.#waited(operation, step);
    });
  }

  #waited(operation: Operation, step: StepRequest): Promise<unknown> {
    return this.#stored(operation, step, async () => {
      const request = checked(operation.label, () => withoutOverdue(step, this.runner.hasBegun(step)));
      return parse(await this.runner.wait(operation, request));
    });
  }

  #spawn(operation: Operation, key: StepKey & { kind: "spawn" }, given: unknown): Promise<unknown> {
    return this.#stored(operation, key, async () => {
      const children = await this.runner.begin(operation, async () =>
        childRequests(operation.label, typeof given === "function" ? await given() : given, this.trace),
      );
      return parse(await this.runner.put(operation, { ...key, children }));
    });
  }

  async #putValue(operation: Operation, name: string, result: unknown): Promise<unknown> {
    const value = checked(operation.label, () => toJson(result, "value", limits.stepBytes));
    return parse(await this.runner.put(operation, { kind: "step", name, value }));
  }

  async #stored(operation: Operation, key: StepKey, fresh: () => Promise<unknown>): Promise<unknown> {
    const found = await this.runner.find(operation, key);
    return found ? parse(await found.value) : fresh();
  }
}

const parse = (json: string | undefined): unknown => (json === undefined ? undefined : JSON.parse(json));

/** `deadline - Date.now()` is negative on the rerun that the deadline brings about, so the sign is checked later. */
function timeLeft(given: unknown, field: string): number {
  return typeof given === "number" && given < 0 ? given : parseDuration(given, field);
}

/** A wait that `hasBegun` keeps its first time, so a negative one does no harm. For a new wait it is an error. */
function withoutOverdue(step: StepRequest, hasBegun: boolean): StepRequest {
  const mend = (ms: number, field: string) => (hasBegun ? Math.max(0, ms) : parseDuration(ms, field));
  if (step.kind === "sleep" && step.delayMs) return { ...step, delayMs: mend(step.delayMs, "until") };
  if (step.kind === "waitFor" && step.timeoutMs)
    return { ...step, timeoutMs: mend(step.timeoutMs, "timeout") };
  return step;
}

function checkPart(part: unknown): string | undefined {
  if (part === undefined) return undefined;
  if (typeof part === "string" || Number.isFinite(part)) return checkName(String(part), "part");
  throw invalid("part", "a string or a number", part);
}
