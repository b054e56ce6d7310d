import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "./repository.js";

/** Installs a manifest's packages outside the workspace, unless they are there already, and returns their folder. */
export function installOutside(name: string, manifest: string): string {
  const folder = join(repositoryRoot, ".cache", name);
  const wanted = readFileSync(manifest, "utf8");
  const installed = join(folder, ".complete");
  if (existsSync(installed) && readFileSync(installed, "utf8") === wanted) return folder;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), wanted);
  execFileSync("npm", ["install", "--no-package-lock", "--ignore-scripts", "--loglevel=error"], {
    cwd: folder,
    stdio: ["ignore", "ignore", "inherit"],
  });
  writeFileSync(installed, wanted);
  return folder;
}
