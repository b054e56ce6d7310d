import { buffer } from "node:stream/consumers";
import type { Client } from "@evenkeel/client";
import { type Duration, EvenkeelError, type SubmitResult } from "@evenkeel/core";
import { describeError, jobOptionTable } from "@evenkeel/core/internal";
import { hasCode, messageOf } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { duration, fileContent, flag } from "../cli/flags.js";
import { type JobFlags, jobFlags, jobOptionsOf } from "../cli/job-flags.js";
import { keyWarning, newNameCheck } from "../cli/new-names.js";
import { details, note, plural, print } from "../cli/output.js";
import { startProgress } from "../cli/progress.js";
import { type ClientFlags, clientCommand, pick, withClient } from "../cli/with-client.js";
import { badLine, inBatches, type JobLine, readJobLines } from "../json/job-lines.js";

type Flags = ClientFlags & JobFlags & { tenant?: string; file?: string; wait?: Duration };

export function addSubmitCommand(jobs: Command): void {
  clientCommand(
    jobs,
    "submit [name]",
    "submit one job, or each line of a JSON Lines file",
    [
      flag("--tenant <id>", "whose job it is"),
      flag(
        "--file <path>",
        'one job a line, as for POST /v1/jobs; "-" is standard input; flags are defaults',
      ),
      ...jobFlags(jobOptionTable),
      flag("--wait <duration>", "wait this long for one job's output; fail if it fails", duration),
    ],
    [`jobs submit report.render --tenant acme --input '{"reportId":"r1"}'`, "jobs submit --file jobs.jsonl"],
  ).action((name: string | undefined, flags: Flags) => {
    const given = { ...jobOptionsOf(jobOptionTable, flags), ...pick(flags, "tenant") };
    if (flags.file !== undefined) return submitFile(flags.file, { ...given, name }, flags);
    const { input, tenant, ...options } = given;
    if (name === undefined || tenant === undefined) {
      throw new EvenkeelError("invalid_input", "Give a job's name and --tenant, or --file.");
    }
    return withClient(flags, async (client) => {
      await newNameCheck(client)({ name, tenant, queue: options.queue });
      const warning = keyWarning(options);
      if (warning) note(warning);
      const result = await client.submit(name, input, { ...options, tenant });
      const output =
        flags.wait === undefined ? {} : { output: await outputOf(client, result.id, flags.wait) };
      print(flags, { ...result, ...output }, () => details({ ...result, ...output }));
    });
  });
}

/** When the wait runs out, the error says what holds the job up. */
async function outputOf(client: Client, id: string, timeout: Duration): Promise<unknown> {
  try {
    return await client.result(id, { timeout });
  } catch (error) {
    const job = hasCode(error, "timeout") && (await client.status(id).catch(() => undefined));
    if (!job) throw error;
    const last = job.errors.at(-1);
    const why = job.reason ? ` (${job.reason.code}): ${job.reason.message}` : ".";
    const failure = last ? ` Its last error: ${describeError(last)}` : "";
    throw new EvenkeelError("timeout", `${messageOf(error)} Its state is ${job.state}${why}${failure}`);
  }
}

async function submitFile(file: string, defaults: object, flags: Flags): Promise<void> {
  if (flags.wait !== undefined)
    throw new EvenkeelError("invalid_input", "--wait is for one job, not for --file.");
  const [bytes, source] =
    file === "-" ? [await buffer(process.stdin), "standard input"] : [fileContent(file, "--file"), file];
  const lines = readJobLines(bytes, source, defaults);
  if (lines.length === 0) note(`There are no jobs in ${source}.`);
  const results = await withClient(flags, async (client) => {
    await checkNames(client, lines, source);
    return submitLines(client, lines);
  });
  const count = (outcome: string) => results.filter((result) => result.outcome === outcome).length;
  const outcomes = ["created", "duplicate", "replaced"].map((outcome) => `${count(outcome)} ${outcome}`);
  print(flags, { results }, () => `Submitted ${plural(results.length, "job")}: ${outcomes.join(", ")}.`);
}

async function checkNames(client: Client, lines: JobLine[], source: string): Promise<void> {
  const check = newNameCheck(client);
  let warning: string | undefined;
  for (const { line, job } of lines) {
    await check(job).catch((error) => {
      throw hasCode(error, "invalid_input") ? badLine(source, line, error) : error;
    });
    if (warning) continue;
    warning = keyWarning(job);
    if (warning) note(`${source}, line ${line}: ${warning}`);
  }
}

async function submitLines(client: Client, lines: JobLine[]): Promise<SubmitResult[]> {
  const results: SubmitResult[] = [];
  const progress = startProgress("Submitting", lines.length);
  try {
    for (const batch of inBatches(lines)) {
      const jobs = batch.map(({ job: { name, input, ...options } }) => ({
        job: name,
        input,
        ...options,
      }));
      results.push(...(await client.submitMany(jobs)));
      progress.update(results.length);
    }
    return results;
  } catch (error) {
    const line = lines[results.length]?.line;
    const stored =
      results.length > 0 ? `The jobs before line ${line} were submitted` : "Nothing was submitted";
    const doubt = hasCode(error, "outcome_unknown") ? `, but perhaps one batch from line ${line} on` : "";
    // The server counts within a batch, and the user within the file.
    const message = messageOf(error).replace(
      /^jobs\[(\d+)\]:/,
      (_, index) => `Line ${lines[results.length + Number(index)]?.line}:`,
    );
    throw new Error(`${message} ${stored}${doubt}.`, { cause: error });
  } finally {
    progress.end();
  }
}
