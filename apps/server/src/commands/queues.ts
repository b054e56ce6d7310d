import type { Queue } from "@evenkeel/core";
import type { Command } from "commander";
import { print, table } from "../cli/output.js";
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
      async (name: string, flags: ClientFlags) => {
        const queue = await withClient(flags, (client) => client.queues[action](name));
        print(flags, queue, () => table([queue], columns));
      },
    );
  }
}
