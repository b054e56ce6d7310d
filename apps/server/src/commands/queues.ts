import type { Client } from "@evenkeel/client";
import type { Queue } from "@evenkeel/core";
import { show, suggest } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { newNameCheck } from "../cli/new-names.js";
import { note, print, table } from "../cli/output.js";
import { type ClientFlags, clientCommand, withClient } from "../cli/with-client.js";

const columns: Record<string, (queue: Queue) => unknown> = {
  NAME: (queue) => queue.name,
  PAUSED: (queue) => queue.paused,
  SCHEDULED: (queue) => queue.scheduled,
  READY: (queue) => queue.ready,
  BLOCKED: (queue) => queue.blocked,
  RUNNING: (queue) => queue.running,
};

export function addQueueCommands(program: Command): void {
  const queues = program.command("queues").description("list, pause and resume queues");

  clientCommand(queues, "list", "list queues with their unfinished jobs").action(
    async (flags: ClientFlags) => {
      const found = await withClient(flags, (client) => client.queues.list());
      print(flags, { queues: found }, () => table(found, columns, "No queues."));
    },
  );

  const descriptions = { pause: "start no more of its jobs; submits go on", resume: "end its pause" };
  for (const action of ["pause", "resume"] as const) {
    clientCommand(queues, `${action} <name>`, descriptions[action], [], [`queues ${action} mail`]).action(
      (name: string, flags: ClientFlags) =>
        withClient(flags, async (client) => {
          if (action === "pause") await newNameCheck(client)({ queue: name });
          const before = await client.queues.list();
          const queue = await client.queues[action](name);
          print(flags, queue, () => table([queue], columns));
          const wasPaused = before.some((each) => each.name === name && each.paused);
          if (wasPaused === queue.paused)
            note(`Nothing changed: the queue ${wasPaused ? "was already" : "was not"} paused.`);
          if (!(await hasBeenUsed(client, name, before))) note(await explainUnused(client, queue, before));
        }),
    );
  }
}

async function hasBeenUsed(client: Client, name: string, before: Queue[]): Promise<boolean> {
  // A pause alone puts a queue on the list, so only a listing without one shows that jobs have used it.
  const isListed = (queues: Queue[]) => queues.some((queue) => queue.name === name && !queue.paused);
  if (isListed(before) || isListed(await client.queues.list())) return true;
  return (await client.jobs.list({ queue: name, limit: 1 })).jobs.length > 0;
}

/** Pausing a queue ahead of its first job is fair use, but more often the name is a job's, or is mistyped. */
async function explainUnused(client: Client, { name, paused }: Queue, known: Queue[]): Promise<string> {
  const effect = paused ? ", so the pause holds back nothing until a job is submitted to it" : "";
  const unused = `No queue named ${show(name)} has been used${effect}.`;
  const { jobs } = await client.jobs.list({ name });
  const homes = [...new Set(jobs.map((job) => show(job.queue)))];
  if (homes.length > 0) {
    const home = `It is the name of a job, which runs in the queue${homes.length > 1 ? "s" : ""} ${homes.join(", ")}.`;
    const action = paused ? "pause" : "resume";
    return `${unused} ${home} To ${action} the jobs of that name, use "evenkeel job-types ${action}".`;
  }
  const others = known.map((queue) => queue.name).filter((other) => other !== name);
  return others.length > 0 ? `${unused} ${suggest(name, others)}` : unused;
}
