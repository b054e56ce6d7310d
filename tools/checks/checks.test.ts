import { appendFileSync, cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { repositoryRoot, temporaryFolder } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { checkProto } from "./commands.js";
import { checkSamples } from "./doc-samples.js";
import { checkImports } from "./imports.js";
import { checkLockfile } from "./lockfile.js";
import { listFiles } from "./workspace.js";

function repositoryWith(files) {
  const root = temporaryFolder();
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  return root;
}

function problemsOf(folder, code, dependencies = { "@evenkeel/core": "*" }, file = "src/a.ts") {
  const manifest = JSON.stringify({ name: folder, dependencies });
  return checkImports(repositoryWith({ [`${folder}/package.json`]: manifest, [`${folder}/${file}`]: code }));
}

test.each([
  ['import { a } from "@evenkeel/store-postgres";', "client may not use @evenkeel/store-postgres"],
  ['export type { A } from "@evenkeel/worker/inner";', "client may not use @evenkeel/worker"],
  ['await import("ioredis");', "only transport-redis may use ioredis"],
  ['import "../../dispatcher/src/index.js";', "is outside its package"],
  ['import { z } from "zod";', "zod is not among its dependencies"],
  ["const url = process.env.URL;", "only apps read the environment"],
  ["const { env } = process;", "only apps read the environment"],
  ['import { env } from "node:process";', "only apps read the environment"],
  ['process.once("SIGTERM", stop);', "only apps handle signals"],
])("the import rules refuse %s in the client", (code, problem) => {
  expect(problemsOf("packages/client", code)).toEqual([expect.stringContaining(problem)]);
});

test("the import rules cover manifests and new packages", () => {
  expect(problemsOf("packages/governor", "", { pg: "*" })).toEqual([
    "packages/governor/package.json: only store-postgres may use pg",
  ]);
  expect(problemsOf("packages/extra", "")).toEqual([expect.stringContaining("has no rule")]);
});

test("an import circle is reported, even one of types", () => {
  const root = repositoryWith({
    "packages/core/package.json": JSON.stringify({ name: "core" }),
    "packages/core/src/a.ts": 'import "./inner/b.js"; import "./c.js";',
    "packages/core/src/inner/b.ts": 'import type { A } from "../a.js"; import "../c.js";',
    "packages/core/src/c.ts": "",
  });
  expect(checkImports(root)).toEqual(["packages/core/src/a.ts: imports itself: a.ts → inner/b.ts → a.ts"]);
});

test("the import rules leave apps, tests and comments alone", () => {
  const code = 'import pg from "pg"; process.on("SIGINT", () => process.env.A);';
  expect(problemsOf("apps/server", code, { pg: "*" })).toEqual([]);
  expect(problemsOf("packages/client", code, {}, "src/a.test.ts")).toEqual([]);
  expect(problemsOf("packages/client", `import "@evenkeel/core/kit"; // ${code}`)).toEqual([]);
});

test("a download address in the lockfile is reported, and one in a notice is not", () => {
  const lines = [
    "  deprecated: see https://example.com",
    "  resolution: {tarball: https://example.com/a.tgz}",
  ];
  const root = repositoryWith({ "pnpm-lock.yaml": lines.join("\n") });
  expect(checkLockfile(root)).toEqual(["pnpm-lock.yaml:2: names a host"]);
});

test("a doc sample that does not compile is reported with its line", () => {
  const block = (...lines) => ["```ts", ...lines, "```", ""].join("\n");
  const page =
    block("// jobs.ts", 'import { defineJob } from "@evenkeel/core";', 'export const job = defineJob("a");') +
    block('import { job } from "./jobs.js";', "const name: number = job.name;");
  expect(checkSamples({ "docs/page.md": page })).toEqual([
    expect.stringMatching(/^docs\/page.md:8: Type 'string'/),
  ]);
});

test("generated code that differs from its .proto file is reported", () => {
  const root = temporaryFolder();
  const [from, to] = [repositoryRoot, root].map((folder) => join(folder, "packages/protocol"));
  cpSync(from, to, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
  symlinkSync(join(from, "node_modules"), join(to, "node_modules"));
  symlinkSync(join(repositoryRoot, "node_modules"), join(root, "node_modules"));
  const [file] = listFiles(to, "src/generated");
  appendFileSync(join(to, file), "// edited\n");
  expect(checkProto(root)).toContainEqual(expect.stringContaining(`${file}: out of date`));
});
