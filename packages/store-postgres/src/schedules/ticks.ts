import { EvenkeelError } from "@evenkeel/core";
import { invalid, messageOf, show } from "@evenkeel/core/kit";
import { Cron } from "croner";

/** The instants of a cron expression in a time zone, in milliseconds since the epoch. */
export interface Ticks {
  /** The first one after `ms`, or null when there is none. */
  after(ms: number): number | null;
  /** The last one up to `ms`, given one that is. */
  latest(knownMs: number, ms: number): number;
}

const mostCached = 200;
const cache = new Map<string, Ticks>();

/** Refuses a bad `cron` or `timeZone` with `invalid_input`. */
export function ticksOf(cron: string, timeZone: string): Ticks {
  const name = `${timeZone.length} ${timeZone} ${cron}`;
  let ticks = cache.get(name);
  if (!ticks) {
    ticks = build(cron, timeZone);
    if (cache.size >= mostCached) cache.clear();
    cache.set(name, ticks);
  }
  return ticks;
}

function build(cron: string, timeZone: string): Ticks {
  const zone = zoneNamed(timeZone);
  const plain = parse(cron, { utcOffset: 0 });
  const zoned = zone.name === "UTC" ? plain : parse(cron, { timezone: zone.name });
  const timeFields = cron.trim().split(/\s+/).slice(0, -3).join(" ");
  const isFixed = zoned !== plain && !/[*?/]/.test(timeFields) && !/@hourly/i.test(cron);

  function after(ms: number): number | null {
    const from = Math.floor(ms / 1000) * 1000;
    const next = zoned(from);
    if (next === null || !isFixed) return next;
    // croner drops a fixed time whose gap ends at midnight, as Greenland's does. It is due when the gap ends.
    const wanted = plain(zone.wallMs(from));
    if (wanted === null || wanted >= zone.wallMs(next)) return next;
    const reached = firstSecond(from, next, (at) => zone.wallMs(at) >= wanted);
    return zone.wallMs(reached) > wanted && zone.wallMs(reached - 1000) < wanted ? reached : next;
  }

  return {
    after,
    latest(knownMs, ms) {
      const isLast = (at: number) => (after(at) ?? Infinity) > ms;
      return isLast(knownMs) ? knownMs : firstSecond(knownMs, Math.floor(ms / 1000) * 1000, isLast);
    },
  };
}

/** By bisection: `holds` is false at `low`, and true at `high` and from its first second on. */
function firstSecond(low: number, high: number, holds: (ms: number) => boolean): number {
  while (high - low > 1000) {
    const middle = low + Math.floor((high - low) / 2000) * 1000;
    if (holds(middle)) high = middle;
    else low = middle;
  }
  return high;
}

function parse(
  cron: string,
  where: { timezone: string } | { utcOffset: number },
): (ms: number) => number | null {
  try {
    // croner would take it for a date, to run once.
    if (cron.includes(":")) throw new Error("it holds a colon");
    // "no-wildcard": each time in "30 2,14 * * *" is a fixed time too, and fires once a day.
    const job = new Cron(cron, {
      ...where,
      mode: "5-or-6-parts",
      fixedTimeRule: "no-wildcard",
      sloppyRanges: true,
    });
    return (ms) => job.nextRun(new Date(ms))?.getTime() ?? null;
  } catch (error) {
    const why = messageOf(error)
      .replace("CronPattern: ", "")
      // It counts a seventh field, the year, which we do not take.
      .replace(/^.*five, six, or seven.*$/s, "it has another number of fields")
      .replace(/\s+/g, " ")
      .replace(/\.$/, "")
      .slice(0, 200);
    const message = `cron must be an expression of five or six fields, such as "30 2 * * *", but got ${show(cron)}: ${why}.`;
    throw new EvenkeelError("invalid_input", message, { field: "cron" });
  }
}

const zones = new Map<string, { name: string; wallMs(ms: number): number }>();

export function zoneNamed(timeZone: string) {
  const known = zones.get(timeZone.toLowerCase());
  if (known) return known;
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch {
    throw invalid("timeZone", 'an IANA time zone such as "Europe/Paris"', timeZone);
  }
  const zone = {
    name: format.resolvedOptions().timeZone,
    /** What the zone's clocks show, as though it were UTC. */
    wallMs(ms: number) {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(ms)) ?? [];
      return ms + (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
    },
  };
  zones.set(timeZone.toLowerCase(), zone);
  return zone;
}
