import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findOrFetch, repositoryRoot } from "@evenkeel/test-support/servers";

export const benchFolder = join(repositoryRoot, "apps/bench");

export const serverCommand = join(repositoryRoot, "apps/server/bin/evenkeel.js");

/** The server takes longest to build, with its dashboard, and few trials need it. */
export function build(withServer: boolean): void {
  const args = ["tools/turbo.js", "run", "build", "--no-types", "--filter=@evenkeel/bench..."];
  if (withServer) args.push("--filter=@evenkeel/server...");
  execFileSync(process.execPath, args, { cwd: repositoryRoot, stdio: ["ignore", process.stderr, "inherit"] });
}

/** Returns the peers' folder. They are installed again only when their versions change. */
export function installPeers(): string {
  const folder = join(repositoryRoot, ".cache/bench-peers");
  const wanted = readFileSync(join(benchFolder, "peers/package.json"), "utf8");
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

/** The peers need Node 22 or later, and every contender gets the same one. */
export async function findNode(): Promise<{ node: string; version: string }> {
  const versionIn = (bin: string) =>
    execFileSync(join(bin, "node"), ["--version"], { encoding: "utf8" }).trim();
  const installed = (bin: string) => versionIn(bin).startsWith("v24.");
  const bin = await findOrFetch({ name: "node-24", binaries: ["node"], conda: "nodejs=24", installed });
  return { node: join(bin, "node"), version: versionIn(bin) };
}
