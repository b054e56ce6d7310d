import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { findOrFetch, installOutside, repositoryRoot } from "@evenkeel/test-support/servers";

export const benchFolder = join(repositoryRoot, "apps/bench");

export const serverCommand = join(repositoryRoot, "apps/server/bin/evenkeel.js");

/** The server takes longest to build, with its dashboard, and few trials need it. */
export function build(withServer: boolean): void {
  const args = ["tools/turbo.js", "run", "build", "--no-types", "--filter=@evenkeel/bench..."];
  if (withServer) args.push("--filter=@evenkeel/server...");
  execFileSync(process.execPath, args, { cwd: repositoryRoot, stdio: ["ignore", process.stderr, "inherit"] });
}

export const installPeers = () => installOutside("bench-peers", join(benchFolder, "peers/package.json"));

/** The peers need Node 22 or later, and every contender gets the same one. */
export async function findNode(): Promise<{ node: string; version: string }> {
  const versionIn = (bin: string) =>
    execFileSync(join(bin, "node"), ["--version"], { encoding: "utf8" }).trim();
  const installed = (bin: string) => versionIn(bin).startsWith("v24.");
  const bin = await findOrFetch({ name: "node-24", binaries: ["node"], conda: "nodejs=24", installed });
  return { node: join(bin, "node"), version: versionIn(bin) };
}
