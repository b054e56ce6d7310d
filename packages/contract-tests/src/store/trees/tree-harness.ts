import type { NewJob, NewStep, StepAnswer, StepStore, Wait } from "@evenkeel/core";
import { expect } from "vitest";
import { type Harness, newJob, only, type Started, type StoreTest } from "../harness.js";

export type Trees = ReturnType<typeof withTrees>;

export type TreeTest = (name: string, body: (h: Trees) => Promise<void>) => void;

export const treeTest =
  (test: StoreTest): TreeTest =>
  (name, body) =>
    test(name, (h) => body(withTrees(h)));

export const forever = { succeeded: 1e12, cancelled: 1e12, failed: 1e12, events: 1e12 };

export const discard = { type: "discarded", message: "" } as const;

/** Plays handlers that use steps. */
export function withTrees(h: Harness) {
  const steps = h.store.steps as StepStore;

  async function put(job: Started, step: NewStep): Promise<unknown> {
    return parsed(await steps.put(job, step));
  }

  /** Ends the attempt with a wait for any of the steps, none of which may be able to finish. */
  async function park(job: Started, ...pending: NewStep[]): Promise<void> {
    const answers = await Promise.all(pending.map((step) => steps.put(job, step)));
    expect(await h.finish([job], { type: "waiting", waits: answers.map(waitOf) })).toEqual(["applied"]);
  }

  async function startOne(fields: Partial<NewJob> = {}): Promise<Started> {
    const id = await h.add({ name: "parent", ...fields });
    const job = only(await h.start(1));
    expect(job.jobId).toBe(id);
    return job;
  }

  return {
    ...h,
    steps,
    /** Resolves to the value of a step that must finish. */
    put,
    park,
    startOne,
    /** A new job that has spawned the group "kids" and waits to join it. */
    async family(count: number, child: Partial<NewJob> = {}, parent: Partial<NewJob> = {}): Promise<string> {
      const job = await startOne(parent);
      await put(job, spawnOf(count, child));
      await park(job, join);
      return job.jobId;
    },
    childrenOf: async (id: string, group = "kids") => (await steps.results(id, group, { limit: 1_000 })).jobs,
    /** Runs retention until it has nothing left to do. */
    async retain(retention: Partial<typeof forever>): Promise<void> {
      while ((await h.store.upkeep.retain({ ...forever, ...retention })).more);
    },
  };
}

export const join = { kind: "join", name: "kids" } as const;

export function spawnOf(count: number, child: Partial<NewJob> = {}, part?: string) {
  const children = Array.from({ length: count }, (_, n) =>
    newJob({ name: "child", input: `${n}`, ...child }),
  );
  return { kind: "spawn", name: "kids", part, children } as const;
}

function parsed(answer: StepAnswer): unknown {
  if (answer.type !== "finished") throw new Error(`The step's answer is "${answer.type}".`);
  return answer.step.value === undefined ? undefined : JSON.parse(answer.step.value);
}

export function waitOf(answer: StepAnswer): Wait {
  if (answer.type !== "waiting") throw new Error(`The step's answer is "${answer.type}".`);
  return answer.wait;
}

export const counts = (total: number, succeeded = 0, failed = 0, cancelled = 0) => ({
  total,
  succeeded,
  failed,
  cancelled,
});
