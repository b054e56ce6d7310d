import { Forecast } from "./forecast.js";

export const tickMs = 250;

/** How long a level is watched before the next move. */
const stepTicks = 1_000 / tickMs;
/** The longest that a step is stretched for a signal that answers late. */
const maxPatienceTicks = 4_000 / tickMs;
/** How long tasks from before a cut may excuse an overload. */
const drainTicks = 4_000 / tickMs;
/** How long a ceiling is believed before it is tried again. */
const ceilingTicks = 15_000 / tickMs;
/** Two overloaded ticks this close together are overload. One alone may be a garbage collection. */
const confirmTicks = 2_000 / tickMs;
/** The search ends this close to the ceiling. */
const precision = 0.05;

export interface Observation {
  /** The most slots in use at once during the tick. */
  inUse: number;
  /** Each signal's pressure. More than 1 is overload. */
  readings: readonly number[];
}

/**
 * Searches for the highest level that overloads nothing: doubles until it meets a ceiling, bisects, and then
 * stays put. Remembering the ceiling is what spares it the sawtooth of additive increase and multiplicative
 * decrease. It has no clock but its ticks.
 */
export class Scaler {
  readonly #min: number;
  readonly #max: number;
  readonly #forecasts: Forecast[];
  #level: number;
  /** The level to go back to, while a higher one is on trial. */
  #proven: number | undefined;
  /** Whether the level has been calm and full for a whole step. */
  #hasHeld = false;
  #ceiling = Infinity;
  /** The largest next rise, as a part of the level. */
  #stride = 1;
  /** From a cut until the next calm step. */
  #retreating = false;
  /** How long a level on trial is watched. */
  #patienceTicks = stepTicks;
  /** The length so far of an overload that a trial set off. */
  #failedTrialTicks: number | undefined;
  #ticksSinceCut = Infinity;
  #ticksSinceOverload = Infinity;
  #drainedTicks = 0;
  #calmTicks = 0;
  #fullTicks = 0;

  constructor(range: { min: number; max: number; initial: number }, readings: readonly number[]) {
    this.#min = range.min;
    this.#max = range.max;
    this.#level = range.initial;
    this.#forecasts = readings.map((reading) => new Forecast(reading));
  }

  /** The level for the next tick. */
  next({ inUse, readings }: Observation): number {
    for (const [index, forecast] of this.#forecasts.entries()) forecast.add(readings[index] ?? 0, inUse);
    this.#ticksSinceCut += 1;
    this.#ticksSinceOverload += 1;
    if (inUse <= this.#level) this.#drainedTicks += 1;

    const pressure = Math.max(0, ...readings);
    if (pressure > 1) this.#onOverload(inUse, pressure);
    else this.#onCalm(inUse);
    return this.#level;
  }

  #onOverload(inUse: number, pressure: number): void {
    const confirmed = this.#ticksSinceOverload <= confirmTicks;
    this.#ticksSinceOverload = 0;
    this.#calmTicks = 0;
    this.#fullTicks = 0;
    if (this.#failedTrialTicks !== undefined && inUse <= this.#level) this.#failedTrialTicks += 1;
    const lastCutHasActed = this.#drainedTicks >= this.#patienceTicks || this.#ticksSinceCut >= drainTicks;
    if (!confirmed || (this.#retreating && !lastCutHasActed)) return;

    if (!this.#retreating) {
      this.#failedTrialTicks = this.#proven === undefined ? undefined : 0;
      if (this.#proven === undefined) this.#patienceTicks = stepTicks;
    }
    // A signal lags, so only the level at which an overload began is known to be too high. And an overload
    // that came while most slots were empty says nothing of the level.
    if (!this.#retreating && inUse >= this.#level / 2) this.#ceiling = Math.min(this.#level, inUse);
    const needed = pressure === Infinity ? (this.#retreating ? 0.5 : 0.8) : 0.97 / pressure;
    const kept = Math.min(this.#retreating ? 0.7 : 0.95, Math.max(0.5, needed));
    const cut = Math.floor(Math.min(this.#level, inUse) * kept);
    // A level that held for a while and is only just too high needs a trim, not the whole way back.
    const trim = this.#hasHeld && pressure < 1.1;
    this.#level = Math.max(this.#min, trim ? cut : (this.#proven ?? cut));
    this.#proven = undefined;
    this.#hasHeld = false;
    this.#retreating = true;
    this.#ticksSinceCut = 0;
    this.#drainedTicks = 0;
  }

  #onCalm(inUse: number): void {
    this.#calmTicks += 1;
    if (inUse >= this.#level) this.#fullTicks += 1;
    if (this.#calmTicks < (this.#proven === undefined ? stepTicks : this.#patienceTicks)) return;
    if (this.#retreating) this.#endRetreat();
    // A level that was not filled has proved nothing, and nobody needs a higher one.
    if (this.#fullTicks < 2 || inUse < this.#level) return;

    if (this.#level >= this.#ceiling) {
      this.#ceiling = Infinity;
      this.#stride = 2 * precision;
    }
    const room = Math.min(this.#max, ...this.#forecasts.map((forecast) => forecast.room(this.#level)));
    const target = Math.min(room, this.#target());
    this.#hasHeld = target <= this.#level;
    if (target > this.#level) {
      this.#proven = this.#level;
      this.#level = target;
      this.#stride = Math.min(1, this.#stride * 2);
      this.#calmTicks = 0;
      this.#fullTicks = 0;
    } else if (this.#calmTicks >= this.#patienceTicks + maxPatienceTicks) {
      this.#proven = undefined;
    }
  }

  /** A signal that was slow to clear was as slow to speak, so later trials wait that long for it. */
  #endRetreat(): void {
    if (this.#failedTrialTicks !== undefined) {
      this.#patienceTicks = Math.max(stepTicks, Math.min(maxPatienceTicks, this.#failedTrialTicks + 2));
    }
    this.#failedTrialTicks = undefined;
    this.#ticksSinceOverload = Infinity;
    this.#retreating = false;
  }

  #target(): number {
    const gap = this.#ceiling - this.#level;
    if (gap > Math.max(1, this.#level * precision)) {
      return this.#level + Math.min(Math.ceil(this.#level * this.#stride), Math.floor(gap / 2));
    }
    return this.#ticksSinceCut >= ceilingTicks ? this.#ceiling : this.#level;
  }
}
