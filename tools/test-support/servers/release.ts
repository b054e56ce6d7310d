import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, run, withFetchLock } from "./fetch.js";
import { repositoryRoot } from "./repository.js";

/** The commit that 0.1.0 was built from. */
const commit = "7dbd79ff17eccd73d5c90074aec110d1bbb2f18b";

/** The root of the released repository, installed and built. The first call makes it in `.cache`. */
export async function buildRelease(): Promise<string> {
  const root = join(cacheFolder, `release-${commit.slice(0, 7)}`);
  const marker = join(root, ".complete");
  if (existsSync(marker)) return root;
  await withFetchLock(async () => {
    if (existsSync(marker)) return;
    process.stderr.write(`Building the release in ${root}\n`);
    rmSync(root, { recursive: true, force: true });
    mkdirSync(root, { recursive: true });
    const archive = join(root, "release.tar");
    await run("git", ["archive", "--output", archive, commit], repositoryRoot).catch((cause) => {
      const remedy = "In a shallow clone, run: git fetch --unshallow";
      throw new Error(`Could not take the release ${commit} from git's history. ${remedy}`, { cause });
    });
    await run("tar", ["-xf", archive], root);
    rmSync(archive);
    const packages = ["--filter=./packages/*", "--filter=@evenkeel/server..."];
    await run("pnpm", ["install", "--frozen-lockfile", "--prefer-offline"], root);
    // Not through Turborepo, which hashes what git knows of, and git ignores this folder.
    await run("pnpm", [...packages, "run", "build"], root, { BUILD_TYPES: "false" });
    writeFileSync(marker, "");
  });
  return root;
}
