import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { atTestEnd, freePort, repositoryRoot, startRedis, until } from "@evenkeel/test-support";
import { beforeAll, describe, expect, test } from "vitest";
import { installProject, packAll, published, run, userEnv, withDependencies } from "./tarballs.js";

let tarballs: Record<string, string>;
beforeAll(async () => {
  tarballs = await packAll();
});

const fromTarballs = (...names) =>
  installProject(withDependencies(names.map((name) => `@evenkeel/${name}`)).map((name) => tarballs[name]));

// The clone's build may reuse this checkout's, which comes from the same hashed sources.
userEnv.TURBO_CACHE_DIR = join(repositoryRoot, ".turbo/cache");

// npm clones, so this installs the last commit and not the working tree.
const fromGit = () => installProject([`git+${pathToFileURL(repositoryRoot).href.replace(/\/$/, "")}`]);

const libraries = published
  .filter(({ folder }) => folder.startsWith("packages/"))
  .map(({ manifest }) => manifest);

const command = (project) => join(project, "node_modules/.bin/evenkeel");

function installedNames(project) {
  const { packages } = JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8"));
  return Object.keys(packages).map((path) => path.split("node_modules/").at(-1));
}

function start(project, ...args) {
  const child = spawn(command(project), args, {
    cwd: project,
    env: userEnv,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(child, "exit");
  atTestEnd(() => child.kill("SIGKILL") && exited);
}

async function serve(project) {
  const [grpcPort, httpPort] = [await freePort(), await freePort()];
  start(
    project,
    "serve",
    "--grpc-port",
    String(grpcPort),
    "--http-port",
    String(httpPort),
    "--log-level",
    "warn",
  );
  const http = `http://127.0.0.1:${httpPort}`;
  await until(async () => (await fetch(`${http}/readyz`)).ok, { timeoutMs: 90_000 });
  return { http, grpc: `grpc://127.0.0.1:${grpcPort}` };
}

describe.each([
  { source: "the tarballs", install: () => fromTarballs("server", "testing"), scope: "@evenkeel" },
  { source: "git", install: fromGit, scope: "evenkeel" },
])("installed from $source", ({ install, scope }) => {
  let project: string;
  let server: { http: string; grpc: string };
  beforeAll(async () => {
    project = await install();
    server = await serve(project);
  });

  test("evenkeel demo passes", async () => {
    expect(JSON.parse(await run(project, command(project), "demo", "--json"))).toMatchObject({ ok: true });
  });

  test("the dashboard is served, with its script", async () => {
    const page = await fetch(server.http);
    expect([page.status, page.headers.get("content-type")]).toEqual([
      200,
      expect.stringContaining("text/html"),
    ]);
    const [, source] = (await page.text()).match(/<script[^>]* src="([^"]+)"/);
    const script = await fetch(new URL(source, server.http));
    expect([script.status, script.headers.get("content-type")]).toEqual([
      200,
      expect.stringContaining("javascript"),
    ]);
  });

  test("evenkeel worker runs the project's own TypeScript handlers", async () => {
    const code = readFileSync(join(project, "handlers.js"), "utf8").replace("@evenkeel", scope);
    writeFileSync(join(project, "typed.ts"), `${code}\nexport type Input = number;\n`);
    start(project, "worker", "typed.ts", "--url", server.grpc, "--log-level", "warn");
    const body = JSON.stringify({ name: "double", input: 4, tenant: "acme" });
    const headers = { "content-type": "application/json" };
    const { id } = await (await fetch(`${server.http}/v1/jobs`, { method: "POST", headers, body })).json();
    const output = async () => (await (await fetch(`${server.http}/v1/jobs/${id}`)).json()).output;
    expect(await until(output, { timeoutMs: 60_000 })).toBe(8);
  });

  test("a handler's own tsconfig is used from a monorepo's root, and --watch follows its aliases", async () => {
    const source = join(project, "apps/jobs/src");
    mkdirSync(source, { recursive: true });
    writeFileSync(
      join(source, "../tsconfig.json"),
      '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    );
    writeFileSync(
      join(source, "h.ts"),
      `import { handle } from "${scope}/worker"; import { word } from "@/word"; export default [handle("say", () => word)];`,
    );
    const say = (word) => writeFileSync(join(source, "word.ts"), `export const word = "${word}";`);
    for (const isolation of ["process", "none"]) {
      say("before");
      const where = ["--url", server.grpc, "--log-level", "warn"];
      start(
        project,
        "worker",
        "apps/jobs/src/h.ts",
        "--watch",
        "--isolation",
        isolation,
        "--queues",
        isolation,
        ...where,
      );
      const submit = [
        "jobs",
        "submit",
        "say",
        "--tenant",
        "acme",
        "--queue",
        isolation,
        "--wait",
        "2m",
        "--json",
      ];
      const said = async () =>
        JSON.parse(await run(project, command(project), ...submit, "--url", server.grpc)).output;
      expect(await said()).toBe("before");
      say("after");
      await until(async () => (await said()) === "after", { timeoutMs: 120_000 });
    }
  });

  test("the test kit runs a job", async () => {
    const code = readFileSync(join(project, "test-kit.js"), "utf8").replaceAll("@evenkeel", scope);
    writeFileSync(join(project, "own-test.js"), code);
    expect(await run(project, process.execPath, "own-test.js")).toBe("42\n");
  });

  test("every entry of every library loads, and has its types", async () => {
    const extra =
      scope === "evenkeel"
        ? []
        : withDependencies(libraries.map(({ name }) => name)).map((name) => tarballs[name]);
    // The contract suites use the project's own Vitest, which is unpacked apart so that npm builds no clone again.
    const withVitest = await installProject(["vitest@4", ...extra]);
    if (scope === "evenkeel")
      cpSync(join(project, "node_modules/evenkeel"), join(withVitest, "node_modules/evenkeel"), {
        recursive: true,
        verbatimSymlinks: true,
      });
    const entries = libraries
      .flatMap(({ name, exports }) => Object.keys(exports).map((subpath) => posix.join(name, subpath)))
      .filter((entry) => !/\/(package\.json|internal|proto\/\*)$/.test(entry))
      .map((entry) => entry.replace("@evenkeel", scope));
    const found = JSON.parse(await run(withVitest, process.execPath, "every-entry.js", ...entries));
    expect(found).toEqual(entries.map((entry) => ({ entry, hasExports: true, hasTypes: true })));
    expect(entries).toEqual(expect.arrayContaining([`${scope}/testing`, `${scope}/contract-tests/store`]));
  });

  if (scope === "evenkeel") return;

  test("a project with the client and the worker has neither pg nor ioredis, and runs a job", async () => {
    const application = await fromTarballs("client", "worker");
    expect(installedNames(application)).toContain("@grpc/grpc-js");
    expect(installedNames(application).filter((name) => /^(pg|ioredis)$|pglite/.test(name))).toEqual([]);
    expect(await run(application, process.execPath, "client-and-worker.js", server.grpc)).toBe("42\n");
  });
});

test("the governor runs alone", async () => {
  const project = await fromTarballs("governor");
  expect(installedNames(project).filter(Boolean)).toEqual(["@evenkeel/core", "@evenkeel/governor"]);
  expect(await run(project, process.execPath, "governor-alone.js")).toBe("15\n");
});

test("the transport runs alone", async () => {
  const [project, redis] = await Promise.all([fromTarballs("transport-redis"), startRedis()]);
  atTestEnd(redis.stop);
  expect(installedNames(project).filter((name) => /^pg$|grpc/.test(name))).toEqual([]);
  expect(await run(project, process.execPath, "transport-alone.js", redis.url)).toBe('{"to":"acme"}\n');
});
