import { misreadZone } from "../checks/misleading-zones.js";
import { invalid } from "../checks/values.js";
import type { UsagePeriod } from "./usage.js";

export const minuteMs = 60_000;
/** Every zone in use is a whole number of these from UTC, and changes its clocks on one. */
export const quarterMs = 15 * minuteMs;
export const hourMs = 60 * minuteMs;
export const dayMs = 24 * hourMs;

export const floorTo = (ms: number, unitMs: number) => Math.floor(ms / unitMs) * unitMs;
export const ceilTo = (ms: number, unitMs: number) => Math.ceil(ms / unitMs) * unitMs;

export interface Period {
  label: string;
  fromMs: number;
  toMs: number;
}

/** The calendar of one zone, to a quarter of an hour. */
export class TimeZone {
  readonly #format: Intl.DateTimeFormat;
  readonly #offsetsByDay = new Map<number, number>();

  constructor(name: unknown) {
    try {
      if (typeof name !== "string") throw new TypeError("not text");
      this.#format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
    } catch {
      throw invalid("timeZone", 'an IANA time zone, such as "Europe/Paris"', name);
    }
    const misreading = misreadZone(name);
    if (misreading) throw misreading;
    if (this.#lookUp(Date.now()) % quarterMs !== 0)
      throw invalid("timeZone", "a whole number of quarter hours from UTC", name);
  }

  /** When the day that UTC begins at `dateMs` begins here. Where the clocks skip midnight, that is when they land. */
  startOfDay(dateMs: number): number {
    let atMs = dateMs - 16 * hourMs;
    while (atMs + this.#offsetMs(atMs) < dateMs) atMs += quarterMs;
    return atMs;
  }

  startOfMonth(atMs: number): number {
    return this.startOfDay(Date.parse(`${this.#label("month", atMs)}-01T00:00:00Z`));
  }

  /** Cuts a range of whole quarters into periods. The first and the last may be parts of one. */
  *periods(unit: UsagePeriod, fromMs: number, toMs: number): Generator<Period> {
    for (let startMs = fromMs; startMs < toMs; ) {
      const key = this.#key(unit, startMs);
      let endMs = startMs + quarterMs;
      while (endMs < toMs && this.#key(unit, endMs) === key) endMs += quarterMs;
      yield { label: this.#label(unit, startMs), fromMs: startMs, toMs: endMs };
      startMs = endMs;
    }
  }

  /** It differs between neighbouring periods, also between an hour and its repeat when the clocks go back. */
  #key(unit: UsagePeriod, atMs: number): number {
    const offsetMs = this.#offsetMs(atMs);
    if (unit === "hour") return floorTo(atMs + offsetMs, hourMs) + offsetMs / quarterMs;
    return unit === "day" ? floorTo(atMs + offsetMs, dayMs) : new Date(atMs + offsetMs).getUTCMonth();
  }

  #label(unit: UsagePeriod, atMs: number): string {
    const offsetMs = this.#offsetMs(atMs);
    const local = new Date(atMs + offsetMs).toISOString();
    if (unit !== "hour") return local.slice(0, unit === "day" ? 10 : 7);
    const offset = (offsetMs < 0 ? "-" : "+") + new Date(Math.abs(offsetMs)).toISOString().slice(11, 16);
    return `${local.slice(0, 13)}:00:00${offsetMs === 0 ? "Z" : offset}`;
  }

  /** A look-up is slow, so one is made for each day, and more only on a day when the clocks change. */
  #offsetMs(atMs: number): number {
    const dateMs = floorTo(atMs, dayMs);
    const offsetMs = this.#offsetOn(dateMs);
    return offsetMs === this.#offsetOn(dateMs + dayMs) ? offsetMs : this.#lookUp(atMs);
  }

  #offsetOn(dateMs: number): number {
    const offsetMs = this.#offsetsByDay.get(dateMs) ?? this.#lookUp(dateMs);
    this.#offsetsByDay.set(dateMs, offsetMs);
    return offsetMs;
  }

  #lookUp(atMs: number): number {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(this.#format.format(atMs)) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * hourMs + Number(minutes) * minuteMs);
  }
}
