import { Budget } from "./budget/budget.js";
import { type ManagedGovernor, manageBudget } from "./budget/managed-governor.js";
import { checkGovernorOptions, type GovernorOptions } from "./governor-options.js";
import { Scaler, tickMs } from "./scaling/scaler.js";
import { Sampler } from "./signals/sampler.js";

/** A budget that grows while it is all in use, and shrinks when a signal reports overload. */
export function createGovernor(options: GovernorOptions = {}): ManagedGovernor {
  const { range, rates, signals, logger } = checkGovernorOptions(options);
  const budget = new Budget(range.initial, rates);

  return manageBudget(budget, () => {
    const sampler = new Sampler(signals, logger);
    const scaler = new Scaler({ ...range, initial: budget.size }, sampler.read(budget.running));
    const timer = setInterval(() => {
      const inUse = budget.takePeak();
      const readings = sampler.read(inUse);
      const from = budget.size;
      const to = scaler.next({ inUse, readings });
      if (to === from) return;
      budget.resize(to);
      const pressures = Object.fromEntries(signals.map(({ name }, index) => [name, readings[index]]));
      logger.debug({ from, to, pressures }, "concurrency changed");
    }, tickMs).unref();
    return () => {
      clearInterval(timer);
      sampler.stop();
    };
  });
}
