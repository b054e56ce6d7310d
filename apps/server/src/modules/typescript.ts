import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { EvenkeelError, type Logger } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { createFilesMatcher, getTsconfig, parseTsconfig, type TsConfigResult } from "get-tsconfig";

/** The URL of the loader that a module needs, if it is TypeScript. It will use the module's own tsconfig. */
export function prepareLoader(module: string, logger: Logger): string | undefined {
  if (!isTypeScript(module)) return undefined;
  const tsconfig = tsconfigFor(module);
  // The loader reads this variable in child processes too. Without it, it would look from the working directory.
  if (tsconfig) process.env.TSX_TSCONFIG_PATH = tsconfig.path;
  if (tsconfig?.config.compilerOptions?.emitDecoratorMetadata) {
    logger.warn(
      { tsconfig: tsconfig.path },
      "emitDecoratorMetadata has no effect here, so decorators that read types will fail. Compile with tsc, and give the JavaScript module",
    );
  }
  return pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
}

/** Lets this process import TypeScript, with the tsconfig that `prepareLoader` chose. */
export async function registerLoader(): Promise<void> {
  const [esm, commonJs] = await Promise.all([import("tsx/esm/api"), import("tsx/cjs/api")]);
  commonJs.register();
  // Import hooks run on a thread that may have started before the variable was set, and would not see it.
  esm.register({ tsconfig: process.env.TSX_TSCONFIG_PATH || undefined });
}

export const isTypeScript = (module: string) => /\.[cm]?tsx?$/.test(module);

/** The tsconfig that a TypeScript module is loaded with. TSX_TSCONFIG_PATH overrides the search. */
export function tsconfigFor(
  module: string,
  chosen = process.env.TSX_TSCONFIG_PATH,
): TsConfigResult | undefined {
  if (chosen) return read(resolve(chosen));
  const file = resolve(module);
  const [own, here] = [dirname(file), process.cwd()].map((folder) => nearest(folder, file));
  // Some monorepos keep their aliases in the root's tsconfig alone, which the packages' own do not extend.
  // The root's then serves, unless the package's own says something about how to load it.
  return sets(here, aliasOptions) && !sets(own, [...aliasOptions, ...emitOptions]) ? here : own;
}

const aliasOptions = ["paths", "baseUrl"];
const emitOptions = ["experimentalDecorators", "emitDecoratorMetadata", "useDefineForClassFields", "jsx"];

function sets(tsconfig: TsConfigResult | undefined, options: string[]): boolean {
  return options.some((option) => option in (tsconfig?.config.compilerOptions ?? {}));
}

/** A tsconfig may hold nothing but references, as Vite's and Nx's do. The one that includes the file then counts. */
function nearest(folder: string, file: string): TsConfigResult | undefined {
  try {
    const found = getTsconfig(folder) ?? undefined;
    if (!found || createFilesMatcher(found)(file)) return found;
    const referenced = (found.config.references ?? []).map(({ path }) => {
      const target = resolve(dirname(found.path), path);
      return read(target.endsWith(".json") ? target : join(target, "tsconfig.json"));
    });
    return referenced.find((each) => createFilesMatcher(each)(file)) ?? found;
  } catch {
    // A production image often lacks the base that a tsconfig extends, and its module may load well without it.
    return undefined;
  }
}

function read(path: string): TsConfigResult {
  try {
    return { path, config: parseTsconfig(path) };
  } catch (error) {
    throw new EvenkeelError("invalid_config", `Cannot read the tsconfig ${path}: ${messageOf(error)}`);
  }
}
