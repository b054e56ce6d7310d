import { EvenkeelError } from "@evenkeel/core";
import { misreadZone } from "@evenkeel/core/internal";
import { show } from "@evenkeel/core/kit";
import { ticksOf, zoneNamed } from "./ticks.js";

/** Why a timing would fire at other times than its author most likely meant, if it would. */
export function misreadingOf(cron: string, timeZone: string): EvenkeelError | undefined {
  return misreadCron(cron) ?? misreadZone(timeZone);
}

/** The place that an abbreviation stands for, so that whoever reads the schedule sees it. Other names stay as given. */
export function spelledOut(timeZone: string): string {
  const place = /^[a-z]{3}$/i.test(timeZone) ? zoneNamed(timeZone).name : timeZone;
  return place.includes("/") ? place : timeZone;
}

/**
 * Six fields start with seconds here, but on AWS they end with a year. AWS needs a "?" in one of its two day fields,
 * which are the hour and the month here, so that mark gives such an expression away.
 */
function misreadCron(cron: string): EvenkeelError | undefined {
  const fields = cron
    .trim()
    .replace(/^cron\((.*)\)$/, "$1")
    .split(/\s+/);
  const isSix = fields.length === 6;
  const isMonth = (isSix || fields.length === 5) && fields.at(-2) === "?";
  if (!isMonth && !(isSix && fields[2] === "?")) return undefined;

  const starred = fields.map((field) => (field === "?" ? "*" : field));
  const readings = [
    ...(isSix
      ? [{ meaning: "what it means on AWS, where the last field is a year", text: fromAws(starred) }]
      : []),
    { meaning: isSix ? "six fields with seconds first" : "every month", text: starred.join(" ") },
  ];
  const offers = readings
    .filter(({ text }) => isValid(text))
    .map(({ meaning, text }) => `${show(text)} for ${meaning}`);
  const remedy =
    offers.length > 0 ? `Write ${offers.join(", or ")}.` : 'Write five fields, such as "30 2 * * *".';
  const noYear = isSix && /\d{4}/.test(fields[5] ?? "") ? " A schedule cannot be limited to a year." : "";
  const message = `cron ${show(cron)} has "?" as its ${isMonth ? "month" : "hour"}, but "?" stands only for a day. ${remedy}${noYear}`;
  return new EvenkeelError("invalid_input", message, { field: "cron" });
}

const weekdays = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];

/** AWS counts weekdays from 1 for Sunday, and cron from 0, so their numbers become names. */
function fromAws([minute, hour, day, month, weekday = ""]: string[]): string {
  const named = weekday.replace(/(?<![#/])[1-7]/g, (digit) => weekdays[Number(digit) - 1] ?? digit);
  return [minute, hour, day, month, named].join(" ");
}

function isValid(cron: string): boolean {
  try {
    return ticksOf(cron, "UTC").after(0) !== null;
  } catch {
    return false;
  }
}
