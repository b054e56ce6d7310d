import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { EvenkeelError } from "@evenkeel/core";
import { MB } from "./memory.js";

/** The file and the Node.js flags that start a child. */
export function childCommand(
  memoryBytes: number,
  execArgv: readonly string[] = loaderFlags(process.execArgv),
): { entry: string; execArgv: string[] } {
  const entry = findEntry();
  const needsLoader = entry.endsWith(".ts") && !execArgv.some((flag) => /\btsx\b/.test(flag));
  return {
    entry,
    execArgv: [
      // V8's own limit would stop a large job early, and collect a small job's garbage too late.
      `--max-old-space-size=${Math.ceil(memoryBytes / MB)}`,
      ...(needsLoader ? ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href] : []),
      ...execArgv,
    ],
  };
}

function findEntry(): string {
  // An application's bundle has another URL, or none at all when it is CommonJS, and no entry beside it.
  const here: string | undefined = import.meta.url;
  // Our own build bundles this file into dist/, and keeps the entry in its folder.
  const relative = here?.endsWith(".ts") ? "./child-entry.ts" : "./isolation/child-entry.js";
  const entry = here?.startsWith("file:") ? fileURLToPath(new URL(relative, here)) : undefined;
  if (entry !== undefined && existsSync(entry)) return entry;
  throw new EvenkeelError(
    "invalid_config",
    'Process isolation starts a file of @evenkeel/worker, which seems to have been bundled. Keep that package out of the bundle (with esbuild: --external:@evenkeel/worker), or set isolation: "none".',
    { field: "isolation" },
  );
}

const withValue = /^(-r|-C|--require|--import|--loader|--experimental-loader|--conditions)(=|$)/;
const withoutValue =
  /^--(enable-source-maps|preserve-symlinks|no-warnings|experimental-(strip|transform)-types)$/;

/** Those that decide how modules load. Others, such as --inspect or --eval, would break a child. */
export function loaderFlags(flags: readonly string[]): string[] {
  return flags.filter((flag, index) => {
    const followsItsFlag = withValue.exec(flags[index - 1] ?? "")?.[2] === "";
    return followsItsFlag || withValue.test(flag) || withoutValue.test(flag);
  });
}
