import { execFile } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { repositoryRoot, temporaryFolder } from "@evenkeel/test-support";
import { readWorkspace, runtimeDependencies } from "../../tools/checks/workspace.js";

export const published = readWorkspace(repositoryRoot).filter(({ manifest }) => !manifest.private);

/** A user's environment: without what pnpm and vitest add, which could make a broken package work. */
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(NODE_PATH|NODE_ENV|EVENKEEL_|VITEST|npm_(package|lifecycle|command|execpath)|npm_config_(verify|_|npm_|user_agent))/.test(
        name,
      ),
  ),
);

/** Gives the standard output. A failure shows both streams. */
export async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  try {
    const options = { cwd, env: userEnv, timeout: 540_000, maxBuffer: 2 ** 26 };
    return (await promisify(execFile)(command, args, options)).stdout;
  } catch (error) {
    const { message, stdout } = error as Error & { stdout?: string };
    throw new Error(`${message}\n${stdout}`);
  }
}

/** Packs every published package as a release does, and gives each tarball's path by package name. */
export async function packAll(): Promise<Record<string, string>> {
  const destination = temporaryFolder();
  const tarballs: Record<string, string> = {};
  for (const { folder, manifest } of published) {
    tarballs[manifest.name] = join(
      destination,
      `${manifest.name.slice(1).replace("/", "-")}-${manifest.version}.tgz`,
    );
    await run(join(repositoryRoot, folder), "pnpm", "pack", "--pack-destination", destination);
  }
  return tarballs;
}

/** The packages, with those of ours that they need. npm is given them all, so it asks no registry for one. */
export function withDependencies(names: readonly string[]): string[] {
  const all = new Set(names);
  for (const name of all) {
    const found = published.find(({ manifest }) => manifest.name === name);
    for (const needed of found ? runtimeDependencies(found.manifest) : []) {
      if (needed.startsWith("@evenkeel/")) all.add(needed);
    }
  }
  return [...all];
}

/** A new project outside the checkout, with the programs of `fixtures`, after `npm install <specs>`. */
export async function installProject(specs: readonly string[]): Promise<string> {
  const project = temporaryFolder();
  writeFileSync(
    join(project, "package.json"),
    JSON.stringify({ name: "user", private: true, type: "module" }),
  );
  cpSync(new URL("fixtures", import.meta.url), project, { recursive: true });
  await run(project, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...specs);
  return project;
}
