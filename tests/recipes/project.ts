import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { atTestEnd, repositoryRoot } from "@evenkeel/test-support";
import { installOutside } from "@evenkeel/test-support/servers";
import { run, userEnv } from "../packaging/tarballs.js";

const used = ["client", "worker"];

export type Project = Awaited<ReturnType<typeof createProject>>;

/** The files of docs/recipes.md, beside the real libraries and our built packages. */
export async function createProject() {
  const peers = installOutside("recipe-peers", join(repositoryRoot, "tests/recipes/peers/package.json"));
  const folder = join(peers, "project");
  rmSync(folder, { recursive: true, force: true });
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  const page = readFileSync(join(repositoryRoot, "docs/recipes.md"), "utf8");
  for (const [, code, path] of page.matchAll(/^```\w+\n((?:\/\/|--) (\S+)\n.*?)^```/gms)) write(path, code);
  write("package.json", '{ "type": "module" }');

  const filters = used.map((name) => `--filter=@evenkeel/${name}...`);
  await run(repositoryRoot, process.execPath, "tools/turbo.js", "run", "build", "--no-types", ...filters);
  mkdirSync(join(folder, "node_modules/@evenkeel"), { recursive: true });
  for (const name of used) {
    symlinkSync(join(repositoryRoot, "packages", name), join(folder, "node_modules/@evenkeel", name));
  }

  function tsc(name: string, config: object) {
    write(name, JSON.stringify(config));
    return run(folder, process.execPath, join(repositoryRoot, "node_modules/typescript/bin/tsc"), "-p", name);
  }

  /** Runs a program until the test ends. `output` has what it has printed. */
  function start(args: string[], env: object) {
    const child = spawn(process.execPath, args, { cwd: folder, env: { ...userEnv, ...env } });
    const program = { child, output: "", exited: once(child, "exit") };
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        program.output += text;
      });
    }
    atTestEnd(() => child.kill() && program.exited);
    return program;
  }
  return { folder, write, tsc, start, read: (path: string) => readFileSync(join(folder, path), "utf8") };
}
