import { onTestFinished } from "vitest";

const afterFile: Array<() => unknown> = [];

/** Runs `cleanup` when the current test ends or, from `beforeAll`, when the file does. Last in, first out. */
export function atTestEnd(cleanup: () => unknown): void {
  try {
    onTestFinished(async () => void (await cleanup()));
  } catch {
    // vitest throws when no test is running.
    afterFile.push(cleanup);
  }
}

export async function cleanUpFile(): Promise<void> {
  for (const cleanup of afterFile.splice(0).reverse()) await cleanup();
}
