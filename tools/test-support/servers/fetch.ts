import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { repositoryRoot } from "./repository.js";
import { until } from "./until.js";

export const cacheFolder = join(repositoryRoot, ".cache");

export async function fetchFromConda(spec: string, prefix: string): Promise<void> {
  const root = ["--root-prefix", join(cacheFolder, "micromamba")];
  await run("micromamba", ["create", "-qy", ...root, "-p", prefix, "-c", "conda-forge", spec]);
}

/** Unpacks the packages, with what they need and this machine lacks. Installs nothing, and needs no root. */
export async function fetchFromDebian(packages: readonly string[], prefix: string): Promise<void> {
  const state = join(cacheFolder, "apt");
  mkdirSync(join(state, "lists/partial"), { recursive: true });
  const apt = [`Dir::State::Lists=${state}/lists`, `Dir::Cache=${state}`, "Debug::NoLocking=1"].flatMap(
    (setting) => ["-o", setting],
  );
  await run("apt-get", [...apt, "update"]);
  const plan = await run("apt-get", [
    ...apt,
    "install",
    "-s",
    "--reinstall",
    "--no-install-recommends",
    ...packages,
  ]);
  const names = [...plan.matchAll(/^Inst (\S+)/gm)].map(([, name]) => name as string);
  const debs = join(prefix, "debs");
  mkdirSync(debs, { recursive: true });
  await run("apt-get", [...apt, "download", ...names], debs);
  for (const deb of readdirSync(debs)) await run("dpkg", ["-x", join(debs, deb), prefix]);
  rmSync(debs, { recursive: true });
}

/** The variables that let binaries from `fetchFromDebian` find the libraries unpacked beside them. */
export function libraryEnv(binFolder: string): NodeJS.ProcessEnv {
  const prefix = binFolder.slice(0, Math.max(0, binFolder.lastIndexOf("/usr/")));
  if (!prefix || !existsSync(join(prefix, ".complete"))) return {};
  const folders = [join(prefix, "usr/lib"), join(prefix, "lib")]
    .filter((lib) => existsSync(lib))
    .flatMap((lib) =>
      readdirSync(lib).flatMap((name) => (name.includes("-linux-") ? [join(lib, name)] : [])),
    );
  return folders.length > 0 ? { LD_LIBRARY_PATH: folders.join(":") } : {};
}

/** Test files run in parallel processes, and two may want the same tool. */
export async function withFetchLock<T>(work: () => Promise<T>): Promise<T> {
  const lock = join(cacheFolder, "fetch.lock");
  mkdirSync(cacheFolder, { recursive: true });
  const take = () => {
    const holder = existsSync(lock) ? Number(readFileSync(lock, "utf8")) : 0;
    if (holder && !isAlive(holder)) rmSync(lock, { force: true });
    writeFileSync(lock, String(process.pid), { flag: "wx" });
    return true;
  };
  await until(take, { timeoutMs: 600_000, message: `another process holds ${lock}` });
  try {
    return await work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export async function run(command: string, args: string[], cwd?: string, variables = {}): Promise<string> {
  try {
    const env = { ...process.env, LC_ALL: "C", ...variables };
    return (await promisify(execFile)(command, args, { cwd, env, timeout: 300_000 })).stdout;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") throw new Error(`${command} is not on PATH`);
    throw error;
  }
}
