import { statSync } from "node:fs";

/** Text that changes whenever the file or folder does, also when an editor saves by replacing it. */
export function stampOf(path: string): string {
  try {
    const { mtimeMs, size, ino } = statSync(path);
    return `${mtimeMs} ${size} ${ino}`;
  } catch {
    return "missing";
  }
}
