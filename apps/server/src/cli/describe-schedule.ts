import type { Schedule } from "@evenkeel/core";

/** What a schedule's timing means in words, and its next runs, so that a mistake shows before the first tick. */
export async function describeTiming({ cron, timeZone, nextRuns }: Schedule): Promise<string[]> {
  const meaning = await inWords(cron);
  return [
    ...(meaning === undefined ? [] : [`${meaning} (${timeZone}).`]),
    "Next runs:",
    ...nextRuns.map((at) => `  ${at.toISOString()}  ${onLocalClocks(at, timeZone)}`.trimEnd()),
  ];
}

async function inWords(cron: string): Promise<string | undefined> {
  const { default: cronstrue } = await import("cronstrue");
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true, verbose: true });
  } catch {
    // The scheduler takes a few forms that this library has no words for. The next runs still show what they mean.
    return undefined;
  }
}

function onLocalClocks(at: Date, timeZone: string): string {
  try {
    return at.toLocaleString("en-GB", { timeZone, dateStyle: "full", timeStyle: "long" });
  } catch {
    // The server's runtime may know a zone that this one does not.
    return "";
  }
}
