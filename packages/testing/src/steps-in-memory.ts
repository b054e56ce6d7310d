import { type Assignment, type ChildCounts, limits, type StoredStep } from "@evenkeel/core";
import type { StepCall, StepReplies, StepRequest } from "@evenkeel/core/internal";
import { checkChoice, checkName, checkOptions, invalid, jobDefaults, toJson } from "@evenkeel/core/kit";

/** What earlier attempts and other jobs would have left for the attempt. */
export interface StepFixtures {
  /** By name, what a stored step, `call` or `waitFor` gives. A sleep that is named here is over. */
  steps?: Record<string, unknown>;
  /** In the order in which they were sent. */
  notifications?: readonly { name: string; payload?: unknown }[];
  /** By group, how its children ended. It ends the group's join, and is what `job.results` gives. */
  children?: Record<string, readonly ChildFixture[]>;
}

interface ChildFixture {
  /** Default: "succeeded". */
  state?: (typeof endings)[number];
  output?: unknown;
}

/** Each is there only if the handler did such a thing. */
export interface StepRecord {
  /** The steps that were given, and those that it stored. Pass it as `steps` to run the next attempt. */
  steps?: Record<string, unknown>;
  /** Its children, with the options that were set for them. */
  spawned?: ({ group: string; name: string; input: unknown } & Record<string, unknown>)[];
}

const endings = ["succeeded", "failed", "cancelled"] as const;

/** Stands in for the dispatcher and the store in `runJob`. */
export class StepsInMemory {
  /** JSON by name, with the part after a `#`. */
  readonly #values = new Map<string, string | undefined>();
  readonly #notifications: { name: string; json: string }[];
  readonly #children = new Map<string, Required<ChildFixture>[]>();
  readonly #spawned: NonNullable<StepRecord["spawned"]> = [];

  constructor(
    private readonly job: Assignment,
    { steps = {}, notifications = [], children = {} }: StepFixtures,
  ) {
    for (const [name, value] of entriesOf(steps, "steps")) {
      this.#values.set(name, toJson(value, `steps.${name}`, limits.stepBytes));
    }
    this.#notifications = itemsOf(notifications, "notifications").map((each) => {
      const { name, payload } = checkOptions(each, "a notification", ["name", "payload"]);
      const json = toJson(payload, "payload", limits.stepBytes);
      return { name: checkName(name, "name"), json: json === undefined ? "{}" : `{"payload":${json}}` };
    });
    for (const [group, list] of entriesOf(children, "children")) {
      const ended = itemsOf(list, `children.${group}`).map((each) => {
        const { state = "succeeded", output = null } = checkOptions(each, "a child", ["state", "output"]);
        toJson(output, "output", limits.outputBytes);
        return { state: checkChoice(state, "state", endings), output };
      });
      this.#children.set(group, ended);
    }
  }

  get record(): StepRecord {
    const steps = [...this.#values].map(([name, json]) => [name, json && JSON.parse(json)]);
    return {
      ...(steps.length > 0 && { steps: Object.fromEntries(steps) }),
      ...(this.#spawned.length > 0 && { spawned: this.#spawned }),
    };
  }

  answer(text: string): string {
    const call: StepCall = JSON.parse(text);
    if (call.type === "put") return JSON.stringify(this.#put(call.step));
    if (call.type === "results") return JSON.stringify({ jobs: this.#statuses(call.group), next: null });
    // A fixture has no kind, so it is offered as each kind that the handler might ask for.
    const steps = [...this.#values].flatMap(([name, value]) =>
      (["step", "sleep", "waitFor"] as const).map((kind) => this.#stored({ kind, name }, value)),
    );
    return JSON.stringify({ steps, next: null });
  }

  #put(step: StepRequest): StepReplies["put"] {
    const { name } = step;
    if (step.kind === "spawn") {
      for (const { inputJson, ...child } of step.children) {
        this.#spawned.push({ group: name, ...child, input: inputJson && JSON.parse(inputJson) });
      }
      return { step: this.#stored(step, JSON.stringify({ count: step.children.length })) };
    }
    const key = step.kind === "waitFor" && step.part ? `${name}#${step.part}` : name;
    if (step.kind === "join" || !this.#values.has(key)) {
      const ending = this.#ending(step);
      if (!ending && step.kind !== "step") return { wait: { kind: step.kind, name } };
      // The name of a `call` is its output's, and not its join's.
      if (step.kind === "join") return { step: this.#stored(step, ending?.value) };
      this.#values.set(key, ending?.value);
    }
    return { step: this.#stored(step, this.#values.get(key)) };
  }

  /** Undefined for a wait that is not over. */
  #ending(step: Exclude<StepRequest, { kind: "spawn" }>): { value?: string } | undefined {
    switch (step.kind) {
      case "step":
        return step;
      case "sleep":
        return step.delayMs === 0 || (step.untilMs ?? Infinity) <= this.#nowMs ? {} : undefined;
      case "waitFor": {
        const index = this.#notifications.findIndex(({ name }) => name === step.name);
        if (index >= 0 && !step.isBehind) return { value: this.#notifications.splice(index, 1)[0]?.json };
        return step.timeoutMs === 0 ? { value: "null" } : undefined;
      }
      case "join": {
        const ended = this.#children.get(step.name);
        if (!ended && this.#spawned.some(({ group }) => group === step.name)) return undefined;
        const counts: ChildCounts = { total: ended?.length ?? 0, succeeded: 0, failed: 0, cancelled: 0 };
        for (const { state } of ended ?? []) counts[state] += 1;
        return { value: JSON.stringify(counts) };
      }
    }
  }

  #statuses(group: string): Record<string, unknown>[] {
    const spawned = this.#spawned.filter((child) => child.group === group);
    const { jobId: parentId, tenant } = this.job;
    const at = new Date(this.#nowMs);
    return (this.#children.get(group) ?? []).map((ending, index) => {
      const { name = group, input, ...options } = spawned[index] ?? { input: undefined };
      const { queue, size, priority, maxAttempts } = { ...jobDefaults, ...options };
      return {
        ...{
          id: `${parentId}-${group}-${index}`,
          name,
          tenant,
          queue,
          size,
          priority,
          tags: [],
          parentId,
        },
        ...{
          children: null,
          reason: null,
          attempt: 1,
          failures: 0,
          maxAttempts,
          input,
        },
        ...{ errors: [], progress: null, createdAt: at, runAt: at, startedAt: at, finishedAt: at },
        ...{ costMs: 0, cpuMs: 0, ...ending },
      };
    });
  }

  #stored({ kind, name }: Pick<StoredStep, "kind" | "name">, value: string | undefined): StoredStep {
    return {
      kind,
      name,
      value,
      attempt: this.job.attempt,
      createdAtMs: this.#nowMs,
      finishedAtMs: this.#nowMs,
    };
  }

  get #nowMs(): number {
    return this.job.nowMs ?? Date.now();
  }
}

function entriesOf(value: unknown, field: string): [string, unknown][] {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return Object.entries(value);
  throw invalid(field, "an object with a key for each name", value);
}

function itemsOf(value: unknown, field: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw invalid(field, "an array", value);
}
