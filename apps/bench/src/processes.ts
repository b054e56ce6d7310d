import { type ChildProcess, fork } from "node:child_process";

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

export function nextMessage<Message>(child: ChildProcess): Promise<Message> {
  return new Promise((resolve, reject) => {
    const fail = (code: number | null, signal: string | null) =>
      reject(new Error(`A benchmark process ended early (${signal ?? code}).`));
    child.once("exit", fail).once("message", (message) => {
      child.off("exit", fail);
      resolve(message as Message);
    });
  });
}
