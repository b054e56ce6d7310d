import { hasCode, messageOf } from "@evenkeel/core/kit";
import { Command, CommanderError } from "commander";
import { addDatabaseCommands } from "../commands/database.js";
import { addDemoCommand } from "../commands/demo.js";
import { addJobTypeCommands } from "../commands/job-types.js";
import { addJobCommands } from "../commands/jobs.js";
import { addKeyCommands } from "../commands/keys.js";
import { addQueueCommands } from "../commands/queues.js";
import { addScheduleCommands } from "../commands/schedules.js";
import { addServeCommand } from "../commands/serve.js";
import { addTenantCommands } from "../commands/tenants.js";
import { addUsageCommands } from "../commands/usage.js";
import { addWorkerCommand } from "../commands/worker.js";
import { version } from "../version.js";
import { readVariables } from "./flags.js";
import { note } from "./output.js";

/** Runs one command, and gives its exit code: 1 when it failed, and 2 when it was asked wrongly. */
export async function runProgram(args: string[]): Promise<number> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    note(messageOf(error));
    return hasCode(error, "invalid_input", "invalid_config", "too_large") ? 2 : 1;
  }
}

// Each command imports what it needs when it runs, so that help and administration start quickly.
function createProgram(): Command {
  const program = new Command("evenkeel")
    .description("Fair background jobs for multi-tenant applications, on PostgreSQL")
    .version(version)
    .exitOverride()
    .hook("preAction", (_program, command) => readVariables(command, process.env))
    .addHelpText("afterAll", "\nEach flag is also a variable: --database-url is EVENKEEL_DATABASE_URL.");
  addServeCommand(program);
  addWorkerCommand(program);
  addDemoCommand(program);
  addDatabaseCommands(program);
  addJobCommands(program);
  addTenantCommands(program);
  addQueueCommands(program);
  addJobTypeCommands(program);
  addKeyCommands(program);
  addScheduleCommands(program);
  addUsageCommands(program);
  return program;
}
