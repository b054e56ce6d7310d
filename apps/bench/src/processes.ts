import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";

/** What child.ts is asked to do: run a trial, or be one of a trial's other processes. */
export interface Task {
  name: string;
  argument: unknown;
  /** Fill the database for the trial, instead of running it. */
  prepares?: boolean;
}

/** Starts child.ts. The child exits when its parent does. */
export function startChild(file: string, task: Task, execPath = process.execPath): ChildProcess {
  return fork(file, [JSON.stringify(task)], { execPath, execArgv: [] });
}

export async function nextMessage<Message>(child: ChildProcess): Promise<Message> {
  const exit = once(child, "exit").then(([code, signal]) => {
    throw new Error(`A benchmark process ended early (${signal ?? code}).`);
  });
  const [message] = await Promise.race([once(child, "message"), exit]);
  return message;
}
