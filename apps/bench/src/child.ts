import type { Task } from "./processes.js";
import { remotes } from "./trials/remote.js";
import { preparations, trials } from "./trials/trials.js";

const { name, argument, prepares }: Task = JSON.parse(process.argv[2] ?? "{}");
const tasks: Record<string, (argument: never) => Promise<object>> = prepares
  ? preparations
  : { ...trials, ...remotes };
const task = tasks[name];
if (!task) throw new Error(`There is no trial "${name}".`);

for (const event of ["disconnect", "SIGTERM"]) process.on(event, () => process.exit());
process.send?.(await task(argument as never));
