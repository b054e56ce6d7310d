import type { Logger } from "@evenkeel/core";
import type { Shift } from "./shift.js";

/** Lets jobs finish for `graceMs`, then stops the rest. A later call with less grace hurries an earlier one. */
export async function windDown(shift: Shift, graceMs: number): Promise<void> {
  const { attempts, link } = shift;
  shift.drain();
  await shift.until(() => attempts.size === 0, graceMs);
  for (const attempt of attempts.all) attempts.stop(attempt, "shutdown");
  await shift.until(() => attempts.all.every((attempt) => attempt.isStuck));
  // Results are work that is done, so they get longer for as long as they move, up to a lease or another grace.
  const deadline = performance.now() + Math.max(graceMs, 6 * shift.heartbeatMs);
  let movement: number;
  do {
    movement = link.movement;
    await shift.until(() => link.isSettled, patienceMs(shift));
  } while (!link.isSettled && link.movement > movement && performance.now() < deadline);
}

/**
 * Closes the link. A stuck handler's job cannot go back while it still runs, so the link then stays open
 * behind the caller's back, until that handler ends or its lease is lost.
 */
export function closeShift(shift: Shift, logger: Logger): void {
  const { attempts, link, slots } = shift;
  const close = () => {
    const results = link.close();
    slots.close();
    attempts.close();
    if (results > 0)
      logger.warn({ results }, "The worker stopped with results that no dispatcher acknowledged");
  };
  if (attempts.size === 0) {
    close();
    return;
  }
  void shift
    .until(() => attempts.all.every((attempt) => attempt.hasLostLease))
    .then(() => shift.until(() => link.isSettled, patienceMs(shift)))
    .then(close);
}

const patienceMs = (shift: Shift) => Math.min(Math.max(shift.heartbeatMs, 2_000), 10_000);
