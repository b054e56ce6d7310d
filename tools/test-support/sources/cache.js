import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const compilerOptions = {
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "silent",
  // Given here, or esbuild would follow the root's map of paths and bundle one package into another.
  tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
};

/**
 * The folder that `compile` has filled for this key. It lies in the owner's `node_modules`, so that Node finds the
 * owner's dependencies from there.
 */
export async function cached(owner, key, compile) {
  const hash = createHash("sha1")
    .update(JSON.stringify([compilerOptions, key]))
    .digest("hex");
  const folder = new URL(`node_modules/.cache/compiled/${hash}/`, owner);
  if (existsSync(folder)) return folder;

  // Processes start side by side. Each fills a folder of its own, and the first to finish gives it the real name.
  const draft = fileURLToPath(new URL(`../${hash}-${process.pid}`, folder));
  try {
    mkdirSync(draft, { recursive: true });
    writeFileSync(`${draft}/package.json`, '{ "type": "module" }');
    await compile(await import("esbuild"), draft);
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
  return folder;
}
