import type { JobOptions } from "@evenkeel/core";
import type { Payload } from "../contenders/contender.js";
import { type Evenkeel, openEvenkeel, toRequest } from "../contenders/evenkeel.js";
import { drain } from "./drain.js";
import { scaled, submitAll, type Trial } from "./trial.js";

const many = 100_000;

/** The drain of "drain/Evenkeel", beside keys and under one. */
export const keys: Record<string, Trial> = {
  async "keys/100,000 waiting on a closed key"(setting) {
    const evenkeel = await openEvenkeel(setting);
    const rateLimits = [{ key: "closed", limit: 1, per: "1d", scope: "global" }] as const;
    await submitAll(
      withOptions(evenkeel, () => ({ rateLimits })),
      scaled(setting, many) + 1,
      10,
      10_000,
    );
    await runAllThatMay(evenkeel);
    return drain(setting, evenkeel);
  },
  async "keys/100,000 in use"(setting) {
    const evenkeel = await openEvenkeel(setting);
    const ownKey = ({ index }: Payload) => ({
      rateLimits: [{ key: `key-${index}`, limit: 10, per: "1d" as const }],
    });
    await submitAll(withOptions(evenkeel, ownKey), scaled(setting, many), 10, 10_000);
    await runAllThatMay(evenkeel);
    return drain(setting, evenkeel);
  },
  async "keys/a generous rate limit"(setting) {
    const rateLimits = [{ key: "generous", limit: 10_000_000, per: "1m", scope: "global" }] as const;
    return drain(
      setting,
      withOptions(await openEvenkeel(setting), () => ({ rateLimits })),
    );
  },
};

function withOptions(evenkeel: Evenkeel, optionsOf: (input: Payload) => JobOptions): Evenkeel {
  const requestOf = (input: Payload) => ({ ...toRequest(input), ...optionsOf(input) });
  return { ...evenkeel, submitMany: (inputs) => evenkeel.client.submitMany(inputs.map(requestOf)) };
}

/** Starts and ends every job that its key lets through, which leaves their units in the windows. */
async function runAllThatMay({ store }: Evenkeel): Promise<void> {
  const [workerId, leaseMs] = ["before", 3_600_000];
  const credits = [{ workerId, session: 1, size: "sm", queues: ["default"], count: 1_000 }] as const;
  const outcome = { type: "succeeded" } as const;
  for (
    let round = await store.rounds.run({ leaseMs, credits });
    round.more || round.assignments.length > 0;
  ) {
    const reports = round.assignments.map(({ job: { jobId, attempt } }) => ({
      workerId,
      jobId,
      attempt,
      slotMs: 1,
      outcome,
    }));
    round = await store.rounds.run({ leaseMs, credits, reports });
  }
}
