/** Registers what undoes the step just taken. */
export type Teardown = (undo: () => unknown) => void;

/** Runs a start-up, and gives its result a `stop` that undoes its steps, last first. A failure undoes them too. */
export async function withTeardown<T extends object>(
  start: (atStop: Teardown) => Promise<T>,
): Promise<T & { stop(): Promise<void> }> {
  const steps: (() => unknown)[] = [];
  async function stop(): Promise<void> {
    const undo = steps.pop();
    if (!undo) return;
    try {
      await undo();
    } finally {
      await stop();
    }
  }
  try {
    return { ...(await start((undo) => steps.push(undo))), stop };
  } catch (error) {
    // The first failure is the one worth reporting.
    await stop().catch(() => {});
    throw error;
  }
}
