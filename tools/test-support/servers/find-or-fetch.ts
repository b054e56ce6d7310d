import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { cacheFolder, fetchFromConda, fetchFromDebian, withFetchLock } from "./fetch.js";

export interface Tool {
  /** Names the folder in `.cache`. */
  name: string;
  /** Programs that must all be in one folder. */
  binaries: readonly string[];
  /** A conda-forge package, such as `nodejs=24`. */
  conda?: string;
  /** Debian packages. `postgresql` stands for the release's current major version. */
  debian?: readonly string[];
  /** Whether an installed copy will do: by default any. A function is given its folder. */
  installed?: boolean | ((folder: string) => boolean);
  /** Where to unpack, in place of `.cache`. Downloads are still kept there. */
  prefix?: string;
}

/** The folder that holds a tool's binaries: an installed copy, or else one fetched into `.cache`. */
export async function findOrFetch(tool: Tool): Promise<string> {
  const { installed = true, prefix = join(cacheFolder, tool.name) } = tool;
  const usable = (folder: string) => (typeof installed === "function" ? installed(folder) : installed);
  const found = [...pathFolders(tool), ...binFolders("/usr")].find((f) => isComplete(f, tool) && usable(f));
  if (found) return found;

  const marker = join(prefix, ".complete");
  const unpacked = () => [prefix, join(prefix, "usr")].flatMap(binFolders).find((f) => isComplete(f, tool));
  const cached = () => (existsSync(marker) ? unpacked() : undefined);
  return cached() ?? withFetchLock(async () => cached() ?? fetchTool());

  async function fetchTool(): Promise<string> {
    const { conda, debian } = tool;
    const sources = [
      conda && { name: "conda-forge", fetch: () => fetchFromConda(conda, prefix) },
      debian && { name: "Debian's packages", fetch: () => fetchFromDebian(debian, prefix) },
    ];
    const failures: string[] = [];
    process.stderr.write(`${tool.name} is not installed. Fetching it into ${prefix}\n`);
    for (const source of sources) {
      if (!source) continue;
      try {
        rmSync(prefix, { recursive: true, force: true });
        mkdirSync(dirname(prefix), { recursive: true });
        await source.fetch();
        const folder = unpacked();
        if (!folder) throw new Error(`it has no ${tool.binaries.join(" and ")}`);
        writeFileSync(marker, "");
        process.stderr.write(`Fetched ${tool.name} from ${source.name}.\n`);
        return folder;
      } catch (error) {
        failures.push(`  ${source.name}: ${(error as Error).message.trim()}`);
      }
    }
    const remedy = debian
      ? `Put ${tool.binaries.join(" and ")} on PATH (on Debian or Ubuntu: apt-get install ${debian.join(" ")})`
      : `Put micromamba on PATH, so that ${conda} can be fetched`;
    throw new Error(`Could not fetch ${tool.name}.\n${failures.join("\n")}\n${remedy}, and run this again.`);
  }
}

const isComplete = (folder: string, tool: Tool) => tool.binaries.every((b) => existsSync(join(folder, b)));

// A link on PATH may stand alone, while its target lies beside the rest of the set.
function pathFolders({ binaries: [first = ""] }: Tool): string[] {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => folder && existsSync(join(folder, first)))
    .flatMap((folder) => [dirname(realpathSync(join(folder, first))), folder]);
}

function binFolders(prefix: string): string[] {
  const postgres = join(prefix, "lib/postgresql");
  const versions = existsSync(postgres) ? readdirSync(postgres).sort((a, b) => Number(b) - Number(a)) : [];
  return [...versions.map((v) => join(postgres, v, "bin")), join(prefix, "bin"), join(prefix, "sbin")];
}
