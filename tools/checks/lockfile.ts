import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A download address in the lockfile would tie every install to the registry or mirror that wrote it. */
export function checkLockfile(root: string): string[] {
  return readFileSync(join(root, "pnpm-lock.yaml"), "utf8")
    .split("\n")
    .flatMap((line, index) => {
      const isNotice = line.trimStart().startsWith("deprecated:");
      return /\w:\/\//.test(line) && !isNotice ? [`pnpm-lock.yaml:${index + 1}: names a host`] : [];
    });
}
