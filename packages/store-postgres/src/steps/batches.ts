import type { AttemptRef, NewStep } from "@evenkeel/core";
import { gather, later } from "@evenkeel/core/internal";
import { isOutage } from "@evenkeel/core/kit";

export type Leased = AttemptRef & { workerId: string };

export interface Put<Kind extends NewStep["kind"]> {
  attempt: Leased;
  step: NewStep & { kind: Kind };
}

const batchBytes = 1024 * 1024;

/** Steps that come together share a statement and its commit. `send` answers them in the order that it is given. */
export function inBatches<Each extends Put<NewStep["kind"]>, Answer>(
  send: (puts: Each[]) => Promise<Answer[]>,
): (put: Each) => Promise<Answer> {
  async function sendFitting(puts: Each[]): Promise<(Answer | typeof later)[]> {
    let bytes = 0;
    const fitting = [...puts.entries()].filter(([, { step }]) => {
      const fits = bytes < batchBytes;
      if (step.kind === "step") bytes += step.value?.length ?? 0;
      return fits;
    });
    // Two batches may lock the same jobs, so both go in one order.
    fitting.sort(([, { attempt: a }], [, { attempt: b }]) => (a.jobId < b.jobId ? -1 : +(a.jobId > b.jobId)));
    const answers = await send(fitting.map(([, put]) => put));
    const inOrder: (Answer | typeof later)[] = puts.map(() => later);
    for (const [at, [index]] of fitting.entries()) inOrder[index] = answers[at] as Answer;
    return inOrder;
  }
  return gather({ send: sendFitting, most: 200, isEveryones: isOutage });
}
