import { readdirSync, readFileSync, statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { cached, compilerOptions } from "./cache.js";

export const root = new URL("../../../", import.meta.url);
export const { paths } = JSON.parse(readFileSync(new URL("tsconfig.json", root), "utf8")).compilerOptions;

/** The source files that the real build starts from. */
export const entries = [
  ...Object.values(paths).flatMap(([file]) => (file.startsWith("./packages/") ? file : [])),
  "packages/worker/src/isolation/child-entry.ts",
  "apps/server/src/main.ts",
].map((file) => new URL(file, root).href);

const folders = new Map();

/** The URL of an entry's bundle. A package's entries share their code, so a process has one copy of each module. */
export async function bundleOf(entry) {
  const sources = entry.slice(0, entry.lastIndexOf("/src/") + "/src/".length);
  if (!folders.has(sources)) folders.set(sources, bundle(sources));
  return new URL(entry.slice(sources.length).replace(/ts$/, "js"), await folders.get(sources)).href;
}

function bundle(sources) {
  const outbase = fileURLToPath(sources);
  const entryPoints = entries.filter((entry) => entry.startsWith(sources)).map((url) => fileURLToPath(url));
  const versions = readdirSync(outbase, { recursive: true })
    .filter((file) => file.includes(".") && !file.endsWith(".test.ts"))
    .map((file) => [file, statSync(outbase + file).ctimeMs]);
  return cached(new URL("..", sources), [entryPoints, versions], (esbuild, outdir) =>
    esbuild.build({
      ...compilerOptions,
      entryPoints,
      outbase,
      outdir,
      bundle: true,
      splitting: true,
      packages: "external",
      plugins: [keepLocations],
    }),
  );
}

/** A module that looks for a file beside itself still looks beside its source. */
const keepLocations = {
  name: "keep-locations",
  setup: (build) =>
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
    })),
};
