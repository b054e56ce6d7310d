import { parseArgs } from "node:util";
import { targetSets, trialsOf } from "../report/targets.js";
import { trials } from "../trials/trials.js";

export type Command = ReturnType<typeof readCommand>;

const names = Object.keys(trials);
/** Minutes each, or a table of their own, so they run only when asked for. */
const onRequest = /^(dashboard|history|usage|filters|tenants|memory|trees|neighbours)\//;

const usage = `Usage: bench [trial or part of its name ...] [options]

  --targets <which>     The trials of a set of targets (${Object.keys(targetSets).join(", ")}), or of those whose label holds this text
  --all                 Every trial
  --runs <3>            Interleaved runs of each trial
  --scale <1>           Multiplies the numbers of jobs, for a quick look
  --memory-seconds <600>  How long the memory trial's workers run
  --no-build            Measure the packages as they were last built
  --chart <file.svg>    Draw the quiet tenant's wait

Trials:
${names.join("\n")}`;

/** Ends the process with the usage when the arguments make no sense. */
export function readCommand(args: string[]) {
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: {
        targets: { type: "string", multiple: true, default: [] },
        all: { type: "boolean" },
        runs: { type: "string", default: "3" },
        scale: { type: "string", default: "1" },
        "memory-seconds": { type: "string", default: "600" },
        "no-build": { type: "boolean" },
        chart: { type: "string" },
      },
    });
    const asked = [...positionals.flatMap(trialsNamed), ...values.targets.flatMap(trialsForTargets)];
    const isChosen = (name: string) =>
      values.all ||
      (values.chart !== undefined && name.startsWith("quiet/")) ||
      (asked.length > 0 ? asked.includes(name) : !onRequest.test(name));
    const positive = (flag: "runs" | "scale" | "memory-seconds") => {
      if (Number(values[flag]) > 0) return Number(values[flag]);
      throw new Error(`--${flag} must be a number above zero, but is "${values[flag]}".`);
    };
    return {
      chosen: names.filter(isChosen),
      runs: Math.ceil(positive("runs")),
      scale: positive("scale"),
      memorySeconds: positive("memory-seconds"),
      builds: !values["no-build"],
      chart: values.chart,
    };
  } catch (error) {
    console.error(`${usage}\n\n${(error as Error).message}`);
    process.exit(2);
  }
}

function trialsNamed(part: string): string[] {
  const found = names.includes(part) ? [part] : names.filter((name) => name.includes(part));
  if (found.length === 0) throw new Error(`No trial's name holds "${part}".`);
  return found;
}

function trialsForTargets(which: string): string[] {
  const sets = Object.entries(targetSets);
  const found = sets.flatMap(([set, targets]) =>
    targets.filter(({ label }) => (which in targetSets ? set === which : label.includes(which))),
  );
  if (found.length === 0) throw new Error(`No set of targets is named "${which}", and no label holds it.`);
  return found.flatMap(trialsOf);
}
