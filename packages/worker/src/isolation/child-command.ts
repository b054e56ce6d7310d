import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MB } from "./memory.js";

/** The file and the Node.js flags that start a child. */
export function childCommand(
  memoryBytes: number,
  execArgv: readonly string[] = loaderFlags(process.execArgv),
): { entry: string; execArgv: string[] } {
  // The build bundles this file into dist/, and keeps the entry in its folder.
  const isSource = import.meta.url.endsWith(".ts");
  const entry = new URL(isSource ? "./child-entry.ts" : "./isolation/child-entry.js", import.meta.url);
  const needsLoader = isSource && !execArgv.some((flag) => /\btsx\b/.test(flag));
  return {
    entry: fileURLToPath(entry),
    execArgv: [
      // V8's own limit would stop a large job early, and collect a small job's garbage too late.
      `--max-old-space-size=${Math.ceil(memoryBytes / MB)}`,
      ...(needsLoader ? ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href] : []),
      ...execArgv,
    ],
  };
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
