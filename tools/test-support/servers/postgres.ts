import { execFile, execFileSync, spawnSync } from "node:child_process";
import { chownSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { libraryEnv } from "./fetch.js";
import { findOrFetch, type Tool } from "./find-or-fetch.js";
import { freePort } from "./free-port.js";
import { repositoryRoot } from "./repository.js";
import { createThrowaway } from "./throwaway.js";

export interface PostgresOptions {
  /** Off by default, for speed. */
  fsync?: boolean;
  settings?: Record<string, string | number>;
  /** `newest` is conda-forge's latest release. */
  build?: "installed" | "newest";
  /** The URL of a server to copy, and to follow as a streaming standby. */
  standbyOf?: string;
}

export interface PostgresServer {
  url: string;
  port: number;
  /** The folder with this build's binaries. */
  bin: string;
  /** Takes the server down and keeps its data. `immediate` skips the checkpoint, as a crash does. */
  halt(options?: { immediate?: boolean }): Promise<void>;
  /** Brings it back after `halt`. */
  start(): Promise<void>;
  restart(options?: { immediate?: boolean }): Promise<void>;
  /** Ends the server and removes its data. */
  stop(): Promise<void>;
}

type Owner = { uid?: number; gid?: number };

/** A private PostgreSQL server on a free loopback port. */
export async function startPostgres(options: PostgresOptions = {}): Promise<PostgresServer> {
  const throwaway = createThrowaway("postgres", "SIGQUIT");
  const { folder } = throwaway;
  try {
    const owner = serverOwner();
    if (owner.uid && owner.gid) chownSync(folder, owner.uid, owner.gid);
    const bin = await findPostgres(options.build === "newest", owner, folder);
    const data = join(folder, "data");
    const run = { ...owner, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C", ...libraryEnv(bin) } };
    const init = ["-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"];
    const copy = ["-D", data, "-d", `${options.standbyOf}`, "-R", "-c", "fast", "--no-sync"];
    if (options.standbyOf) await promisify(execFile)(join(bin, "pg_basebackup"), copy, run);
    else await promisify(execFile)(join(bin, "initdb"), init, run);

    const port = await freePort();
    const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
    const settings = Object.entries({
      port,
      listen_addresses: "127.0.0.1",
      unix_socket_directories: "",
      max_connections: 300,
      fsync: options.fsync ? "on" : "off",
      ...options.settings,
    }).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    const start = () =>
      throwaway.start(join(bin, "postgres"), ["-D", data, ...settings], run, () => answers(url));
    const halt: PostgresServer["halt"] = (how) => throwaway.halt(how?.immediate ? "SIGQUIT" : "SIGINT");
    await start();
    return { url, port, bin, start, halt, restart: (how) => halt(how).then(start), stop: throwaway.remove };
  } catch (error) {
    await throwaway.remove();
    throw error;
  }
}

function findPostgres(newest: boolean, owner: Owner, temporary: string): Promise<string> {
  const binaries = ["postgres", "initdb"];
  const installed = (folder: string) => {
    const { stdout } = spawnSync(join(folder, "postgres"), ["--version"], { ...owner, encoding: "utf8" });
    return Number(stdout?.match(/\d+/)?.[0]) >= 14;
  };
  const tool: Tool = newest
    ? { name: "postgresql-newest", binaries, conda: "postgresql", installed: false }
    : { name: "postgresql", binaries, conda: "postgresql", debian: ["postgresql"], installed };
  // A checkout under /root is closed to the server's user, and so is its .cache.
  const isOpen = spawnSync("/bin/sh", ["-c", 'cd "$0"', repositoryRoot], owner).status === 0;
  return findOrFetch(isOpen ? tool : { ...tool, prefix: join(temporary, "build") });
}

// PostgreSQL refuses to run as root.
export function serverOwner(): Owner {
  if (process.getuid?.() !== 0) return {};
  const user = spawnSync("id", ["postgres"]).status === 0 ? "postgres" : "nobody";
  const id = (flag: string) => Number(execFileSync("id", [flag, user], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

export async function answers(connectionString: string): Promise<boolean> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 5000 });
  await client.on("error", () => {}).connect();
  await client.end();
  return true;
}
