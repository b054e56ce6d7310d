// Makes the repository's root an installable package, for `npm install git+<this repository>`.
// npm cannot read `workspace:` ranges, so pnpm builds, and dist gets the server and every library, with all that they need.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { posix } from "node:path";

const byNpm = process.env.npm_config_user_agent?.startsWith("npm/");
// npm runs this twice in its clone: after installing there, with this variable set, and again before packing.
const isFirstRun = "_PACOTE_NO_PREPARE_" in process.env;
if (byNpm && !isFirstRun) assemble();

function assemble() {
  const { packageManager } = readJson("package.json");
  // The outer install's options, such as --global and --omit=dev, are not meant for this one.
  const outer = /^(NODE_ENV|npm_config_(global|location|prefix|local_prefix|omit|production|user_agent))$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !outer.test(name)));
  const pnpm = (args) => execSync(`npx --yes ${packageManager} ${args}`, { env, stdio: ["ignore", 2, 2] });

  if (!existsSync("node_modules/.modules.yaml")) remove("node_modules");
  pnpm("install --frozen-lockfile");
  pnpm('run build --filter=@evenkeel/server... --filter="./packages/*"');
  remove("dist");
  pnpm("run bundle @evenkeel/server dist/server");
  // Copied, not moved: pnpm hard-links equal files, and npm can neither pack nor unpack those.
  cpSync("dist/server/node_modules", "dist/node_modules", { recursive: true, verbatimSymlinks: true });
  remove("dist/server/node_modules");
  cpSync("dist/server", "dist/node_modules/@evenkeel/server", { recursive: true });
  remove("dist/server");

  for (const name of readdirSync("packages")) addLibrary(name);
}

/** A project that installed this way imports "evenkeel/worker" in place of "@evenkeel/worker", and so on. */
function addLibrary(name) {
  const { exports, files } = readJson(`packages/${name}/package.json`);
  const home = `dist/node_modules/@evenkeel/${name}`;
  // The server does not bring the libraries for tests, but it has all that they depend on.
  if (!existsSync(home)) {
    for (const file of ["package.json", ...files])
      cpSync(`packages/${name}/${file}`, `${home}/${file}`, { recursive: true });
  }
  for (const [subpath, { types }] of Object.entries(exports)) {
    // An entry with no types is a file, such as package.json or a .proto, and cannot be exported again.
    if (!types || subpath === "./internal") continue;
    const entry = posix.join(name, subpath);
    mkdirSync(posix.dirname(`dist/${entry}`), { recursive: true });
    for (const end of ["js", "d.ts"])
      writeFileSync(`dist/${entry}.${end}`, `export * from "@evenkeel/${entry}";\n`);
  }
}

function readJson(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

function remove(folder) {
  rmSync(folder, { recursive: true, force: true });
}
