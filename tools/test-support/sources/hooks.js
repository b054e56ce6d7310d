// Module hooks that run this repository's TypeScript. A general loader looks for, reads and converts several hundred
// files at each start, which costs more than most tests do. These load each package as a few bundled files.
import { existsSync, readFileSync } from "node:fs";
import { bundleOf, entries, paths, root } from "./bundles.js";
import { cached, compilerOptions } from "./cache.js";

export async function resolve(specifier, context, next) {
  const url = sourceOf(specifier, context.parentURL);
  const found = url ? { url: url.href, shortCircuit: true } : await next(specifier, context);
  return entries.includes(found.url) ? { url: await bundleOf(found.url), shortCircuit: true } : found;
}

function sourceOf(specifier, parent) {
  if (Object.hasOwn(paths, specifier)) return new URL(paths[specifier][0], root);
  if (!parent?.endsWith("ts") || !/^\..*\.js$/.test(specifier)) return undefined;
  const url = new URL(specifier.replace(/js$/, "ts"), parent);
  return existsSync(url) ? url : undefined;
}

/** Fixtures, and whatever else no package's entry leads to, are compiled one by one. */
export async function load(url, context, next) {
  if (!/^file:[^?]*\.m?ts(\?|$)/.test(url)) return next(url, context);
  const contents = readFileSync(new URL(url), "utf8");
  const folder = await cached(root, contents, (esbuild, draft) =>
    esbuild.build({
      ...compilerOptions,
      stdin: { contents, loader: "ts", sourcefile: url },
      outfile: `${draft}/module.js`,
    }),
  );
  return { format: "module", source: readFileSync(new URL("module.js", folder)), shortCircuit: true };
}
