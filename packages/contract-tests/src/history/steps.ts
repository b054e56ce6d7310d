import { groupBy, type Indexed, type Violation } from "./records.js";

/** Once a step has given a value, it gives no other, and no later attempt runs it. */
export function* checkSteps({ trees }: Indexed): Iterable<Violation> {
  for (const [step, notes] of groupBy(trees?.steps ?? [], ({ jobId, name }) => `"${name}" of job ${jobId}`)) {
    const repeated = (problem: string): Violation => ({
      kind: "repeated_step",
      message: `The step ${step} ${problem}.`,
    });
    const given = notes.filter((note) => note.sign === "gave");
    const values = new Set(given.map(({ value }) => value));
    if (values.size > 1) yield repeated(`gave ${[...values].join(" and ")}`);
    const storedBy = Math.min(...given.map(({ attempt }) => attempt));
    const rerun = notes.find(({ sign, attempt }) => sign === "ran" && attempt > storedBy);
    if (rerun) yield repeated(`was stored by attempt ${storedBy}, and ran again in attempt ${rerun.attempt}`);
  }
}

/** Each notification answers one wait at most, in the order of sending, and each wait has one answer. */
export function* checkNotifications({ trees }: Indexed): Iterable<Violation> {
  if (!trees) return;
  const lineOf = ({ jobId, name }: { jobId: string; name: string }) => `"${name}" of job ${jobId}`;
  const sentTo = groupBy(trees.notifications, lineOf);
  for (const [line, receipts] of groupBy(trees.receipts, lineOf)) {
    const misused = (problem: string): Violation => ({
      kind: "misused_notification",
      message: `For ${line}, ${problem}.`,
    });
    const sent = sentTo.get(line) ?? [];
    const used: string[] = [];
    for (const [turn, answers] of [...groupBy(receipts, (receipt) => receipt.turn)].sort(
      ([a], [b]) => a - b,
    )) {
      const tokens = [...new Set(answers.map(({ token }) => token))];
      if (tokens.length > 1) yield misused(`wait ${turn} gave ${tokens.map(String).join(" and ")}`);
      for (const token of tokens.filter((each) => each !== null)) {
        const index = sent.findIndex((each) => each.token === token && each.outcome !== "refused");
        if (used.includes(token)) yield misused(`${token} was used twice`);
        if (index === -1) yield misused(`${token} was used, and was never sent or was refused`);
        // One whose outcome is unknown may have been stored late, or not at all.
        const passed = sent
          .slice(0, Math.max(0, index))
          .find((each) => each.outcome === "acknowledged" && !used.includes(each.token));
        if (passed) yield misused(`${token} was used before ${passed.token}`);
        used.push(token);
      }
    }
  }
}
