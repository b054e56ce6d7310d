import type { JobType } from "@evenkeel/core";
import { show, suggest } from "@evenkeel/core/kit";
import type { Command } from "commander";
import { newNameCheck } from "../cli/new-names.js";
import { note, print, table } from "../cli/output.js";
import { type ClientFlags, clientCommand, withClient } from "../cli/with-client.js";

const columns: Record<string, (type: JobType) => unknown> = {
  NAME: (type) => type.name,
  PAUSED: (type) => type.paused,
  RUNNING: (type) => type.running,
};

export function addJobTypeCommands(program: Command): void {
  const types = program.command("job-types").description("list, pause and resume the jobs of one name");

  clientCommand(types, "list", "list the job types that are paused, running or recent").action(
    async (flags: ClientFlags) => {
      const jobTypes = await withClient(flags, (client) => client.jobTypes.list());
      print(flags, { jobTypes }, () => table(jobTypes, columns, "No job types."));
    },
  );

  const descriptions = {
    pause: "start no more jobs of this name, for any tenant; submits go on",
    resume: "bring its jobs back, in their order",
  };
  for (const action of ["pause", "resume"] as const) {
    const example = `job-types ${action} file.extract`;
    clientCommand(types, `${action} <name>`, descriptions[action], [], [example]).action(
      (name: string, flags: ClientFlags) =>
        withClient(flags, async (client) => {
          const known = await client.jobTypes.list();
          const before = known.find((type) => type.name === name);
          if (action === "pause" && !before) await newNameCheck(client)({ name });
          const after = await client.jobTypes[action](name);
          print(flags, after, () => table([after], columns));
          if (after.paused === (before?.paused ?? false))
            note(`Nothing changed: the job type ${after.paused ? "was already" : "was not"} paused.`);
          if (before) return;
          // Pausing a type ahead of its first job is fair use, but more often the name is mistyped.
          const names = known.map((type) => type.name);
          note(`No recent job is named ${show(name)}.${names.length > 0 ? ` ${suggest(name, names)}` : ""}`);
        }),
    );
  }
}
