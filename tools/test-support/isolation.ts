import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listFiles } from "../checks/workspace.js";

// A mock or a reset reaches the modules that later files use, and OpenTelemetry can be set up once in a process.
// A count of fake timers would take in one that an earlier file's last callback sets.
const harmful =
  /\b(vi\.(mock|doMock|resetModules|getTimerCount)|governorContract)\(|"@opentelemetry\/|^\/\/ @isolated\b/m;

/** The test files that cannot share a process. One that has another reason says so in a line of `// @isolated`. */
export function filesThatNeedIsolation(root: string, folders: readonly string[]): string[] {
  return folders
    .flatMap((folder) => listFiles(root, folder))
    .filter((file) => file.endsWith(".test.ts") && harmful.test(readFileSync(join(root, file), "utf8")));
}
