import type { Client } from "@evenkeel/client";
import { type BulkOptions, EvenkeelError, type JobFilter, type JobStatus, type Page } from "@evenkeel/core";
import { describeError, traceLines } from "@evenkeel/core/internal";
import { jobStates } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { choice, flag, list, type Parser } from "../cli/flags.js";
import { details, harmless, note, noteNextPage, plural, print, table } from "../cli/output.js";
import { type ClientFlags, clientCommand, pageFlags, pick, withClient } from "../cli/with-client.js";
import { addLogsCommand } from "./logs.js";
import { addStepCommands, stepTable } from "./steps.js";
import { addSubmitCommand } from "./submit.js";

const states: Parser = (text, name) => list(text, name).map((state) => choice(jobStates)(state, name));

const filterFlags = () => [
  flag("--tenant <id>", "only this tenant's jobs"),
  flag("--name <name>", "only jobs with this name"),
  flag("--queue <name>", "only jobs in this queue"),
  flag("--state <states>", `any of ${jobStates.join(", ")}`, states),
  flag("--tag <tag>", "only jobs with this tag"),
  flag("--parent <id>", "only this job's children"),
  flag("--worker <id>", "only jobs that this worker runs now"),
  flag("--error <text>", "only jobs with this text in an error"),
  ...["created", "finished"].flatMap((moment) =>
    ["after", "before"].map((side) =>
      flag(`--${moment}-${side} <instant>`, `only jobs ${moment} ${side} this time`),
    ),
  ),
];

function filterOf(flags: JobFilter): JobFilter {
  const times = pick(flags, "createdAfter", "createdBefore", "finishedAfter", "finishedBefore");
  return { ...pick(flags, "tenant", "name", "queue", "state", "tag", "parent", "worker", "error"), ...times };
}

export function addJobCommands(program: Command): void {
  const jobs = program.command("jobs").description("submit, list, inspect, cancel, retry and delete jobs");
  addSubmitCommand(jobs);

  const order = flag("--order <order>", "newest or oldest first", choice(["newest", "oldest"])).default(
    "newest",
  );
  clientCommand(
    jobs,
    "list",
    "list jobs",
    [...filterFlags(), ...pageFlags(), order],
    ["jobs list --tenant acme --state failed"],
  ).action(async (flags: ClientFlags & JobFilter & Page & { order: "newest" | "oldest" }) => {
    const query = { ...filterOf(flags), ...pick(flags, "limit", "after", "order") };
    const page = await withClient(flags, (client) => client.jobs.list(query));
    print(flags, page, () => jobTable(page.jobs));
    noteNextPage(flags, page.next);
  });

  clientCommand(jobs, "count", "count jobs", filterFlags(), ["jobs count --state ready,blocked"]).action(
    async (flags: ClientFlags & JobFilter) => {
      const count = await withClient(flags, (client) => client.jobs.count(filterOf(flags)));
      print(flags, { count }, () => String(count));
    },
  );

  clientCommand(jobs, "show <id>", "show one job: why it waits, its errors, output, steps and children")
    .aliases(["get", "status"])
    .action(async (id: string, flags: ClientFlags) => {
      await withClient(flags, async (client) => {
        const job = await client.status(id);
        const tree = flags.json ? [] : await describeTree(client, job);
        print(flags, job, () => [describeJob(job), ...tree].join("\n\n"));
      });
    });

  addLogsCommand(jobs);
  addStepCommands(jobs);

  clientCommand(jobs, "run-now <id>", "end a job's delay, back-off or snooze").action(
    async (id: string, flags: ClientFlags) => {
      const job = await withClient(flags, async (client) => {
        if ((await client.status(id)).state === "scheduled") return client.runNow(id);
        const unchanged = await client.runNow(id);
        note("Nothing changed: the job was not waiting for a time.");
        return unchanged;
      });
      print(flags, job, () => jobTable([job]));
    },
  );

  addChange(jobs, "cancel", "cancelled", "cancel one job, or all that match a filter", "--tenant acme");
  addChange(
    jobs,
    "retry",
    "retried",
    "reopen one failed or cancelled job, or all that match",
    "--state failed",
  );
  addChange(jobs, "delete", "deleted", "delete one finished job, or all that match", "--state cancelled");
}

function addChange(
  jobs: Command,
  action: "cancel" | "retry" | "delete",
  done: string,
  description: string,
  example: string,
): void {
  const bulkFlags = [
    flag("--dry-run", "count what would change"),
    flag("--all", "confirm that no filter is meant"),
  ];
  const examples = [`jobs ${action} ${example} --dry-run`];
  clientCommand(jobs, `${action} [id]`, description, [...filterFlags(), ...bulkFlags], examples).action(
    (id: string | undefined, flags: ClientFlags & JobFilter & BulkOptions) => {
      const filter = filterOf(flags);
      const options = pick(flags, "dryRun", "all");
      const isFiltered = Object.keys(filter).length > 0 || flags.all === true;
      if (id === undefined ? !isFiltered : isFiltered || flags.dryRun) {
        throw new EvenkeelError("invalid_input", "Give a job's id alone, or else a filter or --all.");
      }
      return withClient(flags, async (client) => {
        if (id === undefined) {
          const result = await client.jobs[action](filter, options);
          print(
            flags,
            result,
            () => `${plural(result.count, "job")} ${result.dryRun ? "would be " : ""}${done}.`,
          );
        } else if (action === "delete") {
          await client.delete(id);
          print(flags, { deleted: id }, () => "1 job deleted.");
        } else {
          const job = action === "cancel" ? await cancelOne(client, id) : await client.retry(id);
          print(flags, job, () => jobTable([job]));
        }
      });
    },
  );
}

async function cancelOne(client: Client, id: string): Promise<JobStatus> {
  // The reply alone cannot tell a job that this call cancelled from one that was cancelled before.
  const wasCancelled = (await client.status(id)).state === "cancelled";
  const job = await client.cancel(id);
  if (job.state === "running") note("The job is running, and has been asked to stop.");
  else if (job.state !== "cancelled") note(`Nothing changed: the job had already ${job.state}.`);
  else if (wasCancelled) note("Nothing changed: the job was already cancelled.");
  return job;
}

function jobTable(jobs: JobStatus[]): string {
  return table(
    jobs,
    {
      ID: (job) => job.id,
      TENANT: (job) => job.tenant,
      NAME: (job) => job.name,
      QUEUE: (job) => job.queue,
      STATE: (job) => job.state,
      ATTEMPT: (job) => job.attempt,
      FAILURES: (job) => `${job.failures}/${job.maxAttempts}`,
      CREATED: (job) => job.createdAt,
      REASON: (job) => job.reason?.code,
      ...(jobs.some(lastError) && { ERROR: lastError }),
    },
    "No jobs.",
  );
}

/** The start of what went wrong last, unless the job has since succeeded. */
function lastError({ state, reason, errors }: JobStatus): string | undefined {
  const last = state === "succeeded" ? undefined : errors.at(-1);
  const text = reason?.code === "discarded" ? reason.message : last && describeError(last);
  return text && text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

const rowsShown = 20;

/** The first of a job's steps and children, with the commands that list the rest. */
async function describeTree(client: Client, { id, attempt, children }: JobStatus): Promise<string[]> {
  // The status of a server or a store that has no steps lacks `children` altogether.
  if (attempt === 0 || children === undefined) return [];
  const blocks: string[] = [];
  const more = (next: string | null, command: string) =>
    next === null ? "" : `\nThere are more: evenkeel jobs ${command} ${harmless(id)}`;
  const { steps, next } = await client.steps(id, { limit: rowsShown });
  if (steps.length > 0) blocks.push(stepTable(steps) + more(next, "steps"));
  if (children) {
    const page = await client.jobs.list({ parent: id, limit: rowsShown });
    blocks.push(`Children:\n${jobTable(page.jobs)}${more(page.next, "list --parent")}`);
  }
  return blocks;
}

function describeJob({ errors, reason, maxAttempts, ...job }: JobStatus): string {
  const failures = errors.flatMap((error) => [
    "",
    `Attempt ${error.attempt}, ${error.at.toISOString()}, ${error.kind}: ${error.name}: ${error.message}`,
    ...traceLines(error),
  ]);
  return [
    details({
      ...job,
      // maxAttempts limits failures. Beside `attempt`, which snoozes and deploys raise too, it would seem broken.
      failures: `${job.failures} of ${maxAttempts} (maxAttempts)`,
      children:
        job.children &&
        `${job.children.total}: ${job.children.succeeded} succeeded, ${job.children.failed} failed, ${job.children.cancelled} cancelled`,
      costMs: Math.round(job.costMs),
      cpuMs: Math.round(job.cpuMs),
      reason: reason && `${reason.code}: ${reason.message}`,
    }),
    ...failures.map(harmless),
  ].join("\n");
}
